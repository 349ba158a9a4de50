find_package(hwy REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(nqueens_core STATIC ${sources})
target_include_directories(nqueens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(nqueens_core PRIVATE hwy::hwy)
# Highway 1.0 keeps Compress's tables in local constants. Without this, GCC copies them to the stack
# at every call, which makes the bitboard kernel 30 times slower.
target_compile_options(nqueens_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fmerge-all-constants>)
