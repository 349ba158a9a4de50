# The tests that need an OpenCL device. CTest runs the quick ones in one process, so that each
# variant of the kernel is built once. scripts/test-gpu runs those named Thorough too.
add_library(faulty_driver MODULE faulty_driver.cpp)
target_include_directories(faulty_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(faulty_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(gpu_tests main.cpp command_test.cpp exit_test.cpp kernel_test.cpp sparse_test.cpp)
add_dependencies(gpu_tests faulty_driver)
target_compile_definitions(gpu_tests PRIVATE FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
target_include_directories(gpu_tests SYSTEM PRIVATE ${NQUEENS_OPENCL_HPP_DIR})
target_link_libraries(gpu_tests PRIVATE nqueens_parallel nqueens_test_process OpenCL::OpenCL)
if(TARGET nqueens_mpi_command AND MPIEXEC_EXECUTABLE)
  target_sources(gpu_tests PRIVATE mpi_test.cpp)
  target_compile_definitions(gpu_tests PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}"
                             NQUEENS_MPI_COMMAND="$<TARGET_FILE:nqueens_mpi_command>")
  add_dependencies(gpu_tests nqueens_mpi_command)
endif()

add_test(NAME Gpu.Quick COMMAND gpu_tests --gtest_filter=-*Thorough*)
set_tests_properties(Gpu.Quick PROPERTIES
  SKIP_RETURN_CODE 77 COST 1000 ENVIRONMENT POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache)

add_library(disguised_driver MODULE disguised_driver.cpp)
target_link_libraries(disguised_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_dependencies(gpu_tests disguised_driver)
target_sources(gpu_tests PRIVATE drivers_test.cpp)
target_compile_definitions(gpu_tests PRIVATE DISGUISED_DRIVER="$<TARGET_FILE:disguised_driver>")
