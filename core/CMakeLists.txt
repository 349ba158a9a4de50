find_package(hwy REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(nqueens_core STATIC ${sources})
target_include_directories(nqueens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(nqueens_core PRIVATE hwy::hwy)
