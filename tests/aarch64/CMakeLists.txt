# core/ and its tests alone, for scripts/test-aarch64: the rest needs libraries that it has not got.
cmake_minimum_required(VERSION 3.22)
project(nqueens_core_alone LANGUAGES CXX)

cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(${PROJECT_SOURCE_DIR}/core core)
add_subdirectory(${PROJECT_SOURCE_DIR}/tests/core tests)
