add_executable(vyre-arrays-tests ArraysTest.cpp)
target_link_libraries(vyre-arrays-tests PRIVATE Vyre::Arrays GTest::gmock GTest::gtest_main)
# Optimising the tests themselves would only slow the build.
target_compile_options(vyre-arrays-tests PRIVATE -O0)
add_device_tests(arrays vyre-arrays-tests)
