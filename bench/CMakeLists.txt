find_package(benchmark REQUIRED)

add_library(nqueens_cases STATIC case.cpp split_parts.cpp)
target_link_libraries(nqueens_cases PUBLIC nqueens_parallel)

add_executable(nqueens-gate gate_main.cpp pieces.cpp turns.cpp)
target_link_libraries(nqueens-gate PRIVATE nqueens_cases)
get_target_property(has_opencl nqueens_parallel NQUEENS_HAS_OPENCL)
if(has_opencl)
  target_compile_definitions(nqueens-gate PRIVATE NQUEENS_HAS_OPENCL)
  target_include_directories(nqueens-gate SYSTEM PRIVATE ${NQUEENS_OPENCL_HPP_DIR})
  target_link_libraries(nqueens-gate PRIVATE OpenCL::OpenCL)
  add_subdirectory(gpu)
endif()

add_executable(nqueens-joins joins_main.cpp)
target_link_libraries(nqueens-joins PRIVATE nqueens_core)

# The rest of score/ needs the command's libraries, which the suite can do without.
add_executable(nqueens-bench device_cases.cpp suite.cpp suite_main.cpp ../score/work.cpp)
target_link_libraries(nqueens-bench PRIVATE nqueens_cases benchmark::benchmark)
# Google Benchmark wants a time's unit from 1.8 on, and refuses it before.
target_compile_definitions(nqueens-bench PRIVATE
  NQUEENS_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
