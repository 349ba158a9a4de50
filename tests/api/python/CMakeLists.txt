# These test the package in the build folder. scripts/test-package runs them on an installed one.
find_package(Python REQUIRED COMPONENTS Interpreter)
add_python_tests(python ${Python_EXECUTABLE} PYTHONPATH=${PROJECT_BINARY_DIR}/python
                 POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/gpu/pocl-cache)
