# find_package(nqueens) gives nqueens::nqueens. The library is static, so whoever links it links
# its dependencies too.
include(CMakeFindDependencyMacro)
find_dependency(hwy)
find_dependency(TBB)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/nqueens-targets.cmake)
