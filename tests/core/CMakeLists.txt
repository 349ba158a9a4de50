file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(core_tests ${sources})
target_link_libraries(core_tests PRIVATE nqueens_core GTest::gtest_main)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST)
