enable_language(C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-pedantic-errors)

add_executable(c_tests interface_test.c)
target_compile_definitions(c_tests PRIVATE NQUEENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(c_tests PRIVATE nqueens::c)
add_test(NAME C.FromC99 COMMAND c_tests)

test_examples(c c nqueens::c)

# An ordinary Python cannot load a library that was built with a sanitizer.
find_program(NQUEENS_PYTHON python3 HINTS /usr/bin)
if(NQUEENS_PYTHON AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_test(NAME C.FromCtypes COMMAND ${NQUEENS_PYTHON} -B -m unittest ctypes_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(C.FromCtypes PROPERTIES ENVIRONMENT
                       "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:nqueens_c>:$ENV{LD_LIBRARY_PATH}")
endif()
