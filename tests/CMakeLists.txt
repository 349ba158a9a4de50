find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(core)
add_subdirectory(parallel)
add_subdirectory(cli)
add_subdirectory(fuzz)
