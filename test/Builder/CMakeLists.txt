add_vyre_tool(vyre-builder-tests INTERNAL
  SOURCES BuilderTest.cpp ../runtime/Testing.cpp
  LINK VyreCompiler VyreRuntime GTest::gmock)
target_include_directories(vyre-builder-tests PRIVATE ../runtime)
# Optimising the tests themselves would only slow the build.
target_compile_options(vyre-builder-tests PRIVATE -O0)
set_source_files_properties(BuilderTest.cpp ../runtime/Testing.cpp
  PROPERTIES COMPILE_OPTIONS -fexceptions)
add_device_tests(builder vyre-builder-tests)
