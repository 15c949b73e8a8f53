find_library(VYRE_VULKAN_LIBRARY vulkan HINTS "$ENV{VULKAN_SDK}/lib" REQUIRED)

add_executable(vyre-runtime-tests
  Application.cpp
  BundleTest.cpp
  CompatibilityTest.cpp
  DeviceTest.cpp
  DiskCacheTest.cpp
  ExpressionsTest.cpp
  FaultTest.cpp
  FaultyDriver.cpp
  InteropTest.cpp
  MemoryTest.cpp
  PlanBuilder.cpp
  PlanTest.cpp
  Testing.cpp)
target_include_directories(vyre-runtime-tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime/lib")
target_link_libraries(vyre-runtime-tests PRIVATE
  VyreRuntime VyreSchema GTest::gmock "${VYRE_VULKAN_LIBRARY}")
target_precompile_headers(vyre-runtime-tests PRIVATE
  <filesystem> <flatbuffers/flatbuffers.h> <gmock/gmock.h>)
# Optimising the tests themselves would only slow the build.
target_compile_options(vyre-runtime-tests PRIVATE -O0)
set_target_properties(vyre-runtime-tests PROPERTIES UNITY_BUILD ${VYRE_UNITY_BUILD})

set(VYRE_TEST_BUNDLE "" CACHE FILEPATH "Inputs/Kernels.mlir as a bundle, for a build without the compiler")
set(bundle "${VYRE_TEST_BUNDLE}")
if(VYRE_BUILD_COMPILER)
  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/Kernels.vyre")
  add_custom_command(OUTPUT "${bundle}"
    COMMAND vyre-translate "${CMAKE_CURRENT_SOURCE_DIR}/Inputs/Kernels.mlir" --vyre-to-bundle
            --target portable --target portable+check_loops -o "${bundle}"
    DEPENDS vyre-translate Inputs/Kernels.mlir
    VERBATIM)
  add_custom_target(vyre-runtime-test-kernels ALL DEPENDS "${bundle}")
  add_dependencies(vyre-test-depends vyre-runtime-test-kernels)
endif()
if(bundle)
  target_sources(vyre-runtime-tests PRIVATE
    FaultSweepTest.cpp KernelTest.cpp QueueTest.cpp RecordingTest.cpp StressTest.cpp SubgroupTest.cpp)
  target_compile_definitions(vyre-runtime-tests PRIVATE "VYRE_TEST_BUNDLE=\"${bundle}\"")
endif()

# Only scripts/test-slow builds this, with -fsanitize=fuzzer-no-link throughout.
add_executable(vyre-bundle-fuzzer EXCLUDE_FROM_ALL BundleFuzzer.cpp PlanBuilder.cpp)
target_include_directories(vyre-bundle-fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/runtime/lib")
target_link_libraries(vyre-bundle-fuzzer PRIVATE VyreRuntime VyreSchema GTest::gmock)
target_link_options(vyre-bundle-fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(vyre-runtime-c-test CAPITest.c)
set_target_properties(vyre-runtime-c-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(vyre-runtime-c-test PRIVATE -Wpedantic -Wstrict-prototypes)
target_link_libraries(vyre-runtime-c-test PRIVATE VyreRuntime)

add_device_tests(runtime vyre-runtime-tests)
add_device_tests(runtime-c vyre-runtime-c-test)
