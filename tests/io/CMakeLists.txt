file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(io_tests ${sources})
target_link_libraries(io_tests PRIVATE nqueens_io GTest::gtest_main)
gtest_discover_tests(io_tests DISCOVERY_MODE PRE_TEST)
