# Debian's interpreter first: another on the PATH would not see Debian's matplotlib.
find_program(NQUEENS_PYTHON python3 HINTS /usr/bin)
if(NQUEENS_PYTHON)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
  foreach(module IN LISTS modules)
    add_test(NAME bench.${module} COMMAND ${NQUEENS_PYTHON} -B -m unittest --buffer ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(bench.${module} PROPERTIES ENVIRONMENT
      "PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/tools;NQUEENS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endforeach()
else()
  message(STATUS "No python3: the benchmark tools will not be tested")
endif()
