# These test the package in the build folder. scripts/test-package runs them on an installed one.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
find_package(Python REQUIRED COMPONENTS Interpreter)
foreach(module IN LISTS modules)
  add_test(NAME python.${module} COMMAND ${Python_EXECUTABLE} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${module} PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/gpu/pocl-cache")
endforeach()
