# What the manual states as programs, tables and examples is checked against the source.
add_executable(print_split_units print_split_units.cpp)
target_link_libraries(print_split_units PRIVATE nqueens_parallel)

if(NQUEENS_PYTHON)
  add_python_tests(docs ${NQUEENS_PYTHON})
else()
  message(STATUS "No python3: the manual will not be tested")
endif()
