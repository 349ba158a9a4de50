# The public functions go into the archive of parallel/, which is installed as libnqueens.a.
target_sources(nqueens_parallel PRIVATE nqueens.cpp solutions.cpp)
add_library(nqueens::nqueens ALIAS nqueens_parallel)

if(NQUEENS_BUILD_C)
  add_subdirectory(c)
endif()
