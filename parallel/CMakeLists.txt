require_package(TBB libtbb-dev tbb-devel)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp checkpoint/*.cpp schedule/*.cpp machine/*.cpp
     verify/*.cpp)
add_library(nqueens_parallel STATIC ${sources})
target_include_directories(nqueens_parallel
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_compile_features(nqueens_parallel PUBLIC cxx_std_20)
target_link_libraries(nqueens_parallel PUBLIC nqueens_core PRIVATE TBB::tbb Threads::Threads)
target_compile_definitions(nqueens_parallel PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}")
add_subdirectory(gpu)

set(commit_header ${CMAKE_CURRENT_BINARY_DIR}/commit.hpp)
set(write_commit ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${commit_header}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/machine/commit.cmake)
execute_process(COMMAND ${write_commit})  # Now as well, for tools that read without building.
add_custom_target(nqueens_commit COMMAND ${write_commit} BYPRODUCTS ${commit_header}
                  COMMENT "Looking up the commit" VERBATIM)
add_dependencies(nqueens_parallel nqueens_commit)
set_property(SOURCE machine/build.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

option(NQUEENS_MPI "Build nqueens-mpi, if MPI is found" ${PROJECT_IS_TOP_LEVEL})
if(NQUEENS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)  # Only the C interface is used.
  find_package(MPI COMPONENTS CXX)
  if(MPI_FOUND)
    add_subdirectory(mpi)
  endif()
endif()
