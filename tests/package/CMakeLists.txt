# A stranger's project, which scripts/test-package copies out of the checkout and builds.
cmake_minimum_required(VERSION 3.22)
project(stranger LANGUAGES CXX)

if(NQUEENS_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(nqueens GIT_REPOSITORY ${NQUEENS_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(nqueens)
else()
  find_package(nqueens 1.0 REQUIRED)
endif()

add_executable(stranger main.cpp)
target_link_libraries(stranger PRIVATE nqueens::nqueens)
