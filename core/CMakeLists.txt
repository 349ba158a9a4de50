# The kernels use Xor3, which came with 1.0.3.
find_package(hwy 1.0.3 QUIET)
if(NOT hwy_FOUND)
  message(SEND_ERROR "nqueens needs Highway 1.0.3 or later (libhwy-dev), with its CMake package. "
                     "Debian 12 and Ubuntu 24.04 have it; Ubuntu 22.04 has only 0.16. "
                     "docs/install.md says how to use a newer one than the system's.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(nqueens_core STATIC ${sources})
target_include_directories(nqueens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(nqueens_core PRIVATE hwy::hwy)
# Highway 1.0 keeps Compress's tables in local constants. Without this, GCC copies them to the stack
# at every call, which makes the bitboard kernel 30 times slower.
target_compile_options(nqueens_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fmerge-all-constants>)
# GCC 12 can rewrite a loop's stores as offsets from address 0, take them for a null dereference, and
# drop every call of the function. Tuned for a Neoverse V1, it has done so to one of the kernels.
target_compile_options(nqueens_core PRIVATE
                       $<$<CXX_COMPILER_ID:GNU>:-fno-delete-null-pointer-checks>)
