# The same stranger's project, with no C++ compiler.
cmake_minimum_required(VERSION 3.22)
project(stranger LANGUAGES C)

find_package(nqueens 1.1 REQUIRED)
add_executable(stranger main.c)
target_link_libraries(stranger PRIVATE nqueens::c)
