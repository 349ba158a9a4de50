add_executable(mpi_tests mpi_test.cpp)
target_compile_definitions(mpi_tests PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}"
                           NQUEENS_MPI_COMMAND="$<TARGET_FILE:nqueens_mpi_command>")
target_link_libraries(mpi_tests PRIVATE nqueens_parallel nqueens_test_process GTest::gtest_main)
add_dependencies(mpi_tests nqueens_mpi_command)
gtest_discover_tests(mpi_tests DISCOVERY_MODE PRE_TEST)
