# Like the public functions themselves, their tests are linked with those of parallel/.
target_sources(parallel_tests PRIVATE library_test.cpp)

include(examples.cmake)
test_examples(library cpp nqueens::nqueens)

if(NQUEENS_BUILD_C)
  add_subdirectory(c)
endif()
if(NQUEENS_BUILD_PYTHON)
  add_subdirectory(python)
endif()
