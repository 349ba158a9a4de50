# The python3 on the PATH may be one that does not see the system's packages, so both are tried.
foreach(python IN ITEMS python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import matplotlib, scipy, tabulate"
                  RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0)
    set(tools_python ${python})
    break()
  endif()
endforeach()
if(NOT tools_python)
  message(WARNING "No Python with matplotlib, scipy and tabulate: bench/tools will not be tested")
  return()
endif()

add_python_tests(bench ${tools_python} PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/tools)
