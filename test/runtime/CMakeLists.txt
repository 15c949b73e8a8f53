find_package(GTest REQUIRED)
find_library(VYRE_VULKAN_LIBRARY vulkan HINTS "$ENV{VULKAN_SDK}/lib" REQUIRED)

add_executable(vyre-runtime-tests
  Application.cpp
  BundleTest.cpp
  CompatibilityTest.cpp
  DeviceTest.cpp
  DiskCacheTest.cpp
  ExpressionsTest.cpp
  FaultTest.cpp
  InteropTest.cpp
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

if(VYRE_BUILD_COMPILER)
  set(bundle "${CMAKE_CURRENT_BINARY_DIR}/Kernels.vyre")
  add_custom_command(OUTPUT "${bundle}"
    COMMAND vyre-translate "${CMAKE_CURRENT_SOURCE_DIR}/Inputs/Kernels.mlir" --vyre-to-bundle
            --target portable --target portable+check_loops -o "${bundle}"
    DEPENDS vyre-translate Inputs/Kernels.mlir
    VERBATIM)
  add_custom_target(vyre-runtime-test-kernels ALL DEPENDS "${bundle}")
  add_dependencies(vyre-test-depends vyre-runtime-test-kernels)
  target_sources(vyre-runtime-tests PRIVATE KernelTest.cpp)
  target_compile_definitions(vyre-runtime-tests PRIVATE "VYRE_TEST_BUNDLE=\"${bundle}\"")
endif()

add_executable(vyre-runtime-c-test CAPITest.c)
set_target_properties(vyre-runtime-c-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(vyre-runtime-c-test PRIVATE -Wpedantic -Wstrict-prototypes)
target_link_libraries(vyre-runtime-c-test PRIVATE VyreRuntime)

add_dependencies(vyre-test-depends vyre-runtime-tests vyre-runtime-c-test)

# add_runtime_test(<name> <program> [<manifest>])
#
# With a manifest, the test runs on that driver under the validation layer.
function(add_runtime_test name program)
  set(environment "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  if(ARGN)
    list(APPEND environment
      "VK_DRIVER_FILES=${ARGN}"
      VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
      VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
  endif()
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)"
    TIMEOUT 600)
endfunction()

add_runtime_test(runtime-c vyre-runtime-c-test)
add_runtime_test(runtime-default-device vyre-runtime-tests)
if(VYRE_SWIFTSHADER_ICD)
  add_runtime_test(runtime-swiftshader vyre-runtime-tests "${VYRE_SWIFTSHADER_ICD}")
endif()
if(VYRE_SYSTEM_LAVAPIPE_ICD)
  add_runtime_test(runtime-system-lavapipe vyre-runtime-tests "${VYRE_SYSTEM_LAVAPIPE_ICD}")
endif()
if(VYRE_MESA_LAVAPIPE_ICD)
  add_runtime_test(runtime-mesa-lavapipe vyre-runtime-tests "${VYRE_MESA_LAVAPIPE_ICD}")
endif()
