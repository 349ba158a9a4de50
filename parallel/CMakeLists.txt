require_package(TBB libtbb-dev tbb-devel)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp checkpoint/*.cpp schedule/*.cpp machine/*.cpp)
add_library(nqueens_parallel STATIC ${sources})
target_include_directories(nqueens_parallel
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/api/include>)
target_compile_features(nqueens_parallel PUBLIC cxx_std_20)
target_link_libraries(nqueens_parallel PUBLIC nqueens_core PRIVATE TBB::tbb Threads::Threads)
target_compile_definitions(nqueens_parallel PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}")
add_subdirectory(gpu)

option(NQUEENS_MPI "Build nqueens-mpi, if MPI is found" ${PROJECT_IS_TOP_LEVEL})
if(NQUEENS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)  # Only the C interface is used.
  find_package(MPI COMPONENTS CXX)
  if(MPI_FOUND)
    add_subdirectory(mpi)
  endif()
endif()
