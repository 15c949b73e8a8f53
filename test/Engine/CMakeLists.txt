add_vyre_tool(vyre-engine-tests INTERNAL
  SOURCES EngineTest.cpp
  LINK VyreEngine VyreRuntime GTest::gmock GTest::gtest_main)
# Optimising the tests themselves would only slow the build.
target_compile_options(vyre-engine-tests PRIVATE -O0)

add_executable(vyre-engine-c-test EngineTest.c)
target_link_libraries(vyre-engine-c-test PRIVATE Vyre::Engine)
add_dependencies(vyre-test-depends vyre-engine-c-test)

# One device is enough: vyre-run's tests take the engine to every driver.
add_test(NAME engine COMMAND vyre-engine-tests)
add_test(NAME engine-c COMMAND vyre-engine-c-test)
set_tests_properties(engine engine-c PROPERTIES
  ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test/cache" TIMEOUT 600)
