add_library(nqueens_test_process STATIC process.cpp)
target_include_directories(nqueens_test_process PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(nqueens_test_process
  PUBLIC NQUEENS_COMMAND="$<TARGET_FILE:nqueens_command>")
target_link_libraries(nqueens_test_process PUBLIC GTest::gtest PRIVATE util)
add_dependencies(nqueens_test_process nqueens_command)

file(GLOB sources CONFIGURE_DEPENDS commands/*_test.cpp args/*_test.cpp)
add_executable(cli_tests ${sources})
target_link_libraries(cli_tests PRIVATE nqueens_cli nqueens_test_process GTest::gtest_main)
set_property(SOURCE commands/slurm_test.cpp PROPERTY COMPILE_DEFINITIONS
             SLURM_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/slurm-count")
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST)

if(TARGET nqueens_mpi_command AND MPIEXEC_EXECUTABLE)
  add_subdirectory(mpi)
endif()
