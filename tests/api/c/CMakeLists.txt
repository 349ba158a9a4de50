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
if(NQUEENS_PYTHON AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_python_tests(C ${NQUEENS_PYTHON}
                   "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:nqueens_c>:$ENV{LD_LIBRARY_PATH}")
endif()
