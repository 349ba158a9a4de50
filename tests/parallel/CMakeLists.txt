find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(parallel_tests ${sources})
target_compile_definitions(parallel_tests
                           PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/checkpoint/fixtures")
target_link_libraries(parallel_tests PRIVATE nqueens_parallel TBB::tbb GTest::gtest_main)
gtest_discover_tests(parallel_tests DISCOVERY_MODE PRE_TEST)
if(NQUEENS_PYTHON)
  add_python_tests(parallel ${NQUEENS_PYTHON} CMAKE=${CMAKE_COMMAND})
endif()

# For scripts/test-threads. The loop's tests use no real engine, so only the loop itself has to be
# compiled again for ThreadSanitizer. These objects take the place of the library's.
set(parallel ${PROJECT_SOURCE_DIR}/parallel)
file(GLOB loop CONFIGURE_DEPENDS ${parallel}/schedule/*.cpp)
add_executable(loop_race_tests EXCLUDE_FROM_ALL schedule/loop_test.cpp schedule/dealing_test.cpp
               ${loop} ${parallel}/count.cpp ${parallel}/ledger.cpp ${parallel}/machine/threads.cpp)
target_compile_options(loop_race_tests PRIVATE -O1 -g1 -fsanitize=thread)
target_link_options(loop_race_tests PRIVATE -fsanitize=thread)
target_link_libraries(loop_race_tests PRIVATE nqueens_parallel TBB::tbb GTest::gtest_main)
