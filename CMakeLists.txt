cmake_minimum_required(VERSION 3.22)
project(nqueens VERSION 1.2.0 DESCRIPTION "Counts N-Queens solutions exactly" LANGUAGES CXX)

# Inside another project, only the library is built, and it needs only oneTBB and Highway.
option(NQUEENS_BUILD_COMMAND "Build the nqueens command" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_INSTALL "Add the install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_BUILD_C "Build the shared library, with the C interface" ${PROJECT_IS_TOP_LEVEL})
option(NQUEENS_BUILD_PYTHON "Build the Python package, and the command for it" OFF)
option(NQUEENS_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A parent project with no build type would otherwise get an unoptimised counter.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${NQUEENS_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 wrongly flags "x" + std::string.
endif()
if(PROJECT_IS_TOP_LEVEL OR NQUEENS_BUILD_C OR NQUEENS_BUILD_PYTHON)
  # The same objects serve the command and the shared libraries. Those export none of their
  # symbols, so the compiler may inline as it would in a program.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-fno-semantic-interposition)
endif()

# Goes on after a failure, so that one attempt names every package that is missing.
macro(require_package name debian_name conda_name)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    message(SEND_ERROR "nqueens needs ${name}, with its CMake package. Install ${debian_name} on "
                       "Debian or Ubuntu, or ${conda_name} from conda-forge.")
  endif()
endmacro()

add_subdirectory(core)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*address")
  # GCC makes globals of Highway's local lookup tables but still poisons them at the end of their
  # scope, so one thread's return looks like another's use after scope.
  target_compile_options(nqueens_core PRIVATE -fno-sanitize-address-use-after-scope)
endif()
add_subdirectory(parallel)
add_subdirectory(api)
if(NQUEENS_BUILD_COMMAND OR NQUEENS_BUILD_TESTS OR NQUEENS_BUILD_PYTHON)
  add_subdirectory(io)
  add_subdirectory(report)
  add_subdirectory(score)
  add_subdirectory(cli)
endif()
if(NQUEENS_BUILD_PYTHON)
  add_subdirectory(api/python)
endif()
if(NQUEENS_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(NQUEENS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(NQUEENS_INSTALL)
  add_subdirectory(packaging)
endif()
