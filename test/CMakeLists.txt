add_custom_target(vyre-test-depends)

find_package(GTest REQUIRED)

# Runs a program on the default device, and on each CPU driver under the
# validation layer.
function(add_device_tests name program)
  add_dependencies(vyre-test-depends ${program})
  foreach(driver default swiftshader system_lavapipe mesa_lavapipe)
    string(TOUPPER "VYRE_${driver}_ICD" manifest)
    set(environment "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache" GALLIVM_PERF=nopt)
    if(${manifest})
      list(APPEND environment
        "VK_DRIVER_FILES=${${manifest}}"
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
    elseif(NOT driver STREQUAL "default")
      continue()
    endif()
    add_test(NAME ${name}-${driver} COMMAND ${program})
    set_tests_properties(${name}-${driver} PROPERTIES
      ENVIRONMENT "${environment}"
      FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)"
      TIMEOUT 600)
  endforeach()
endfunction()

add_subdirectory(runtime)

set(run_lit "")
if(VYRE_BUILD_COMPILER)
  add_subdirectory(Arrays)
  add_subdirectory(Builder)
  add_subdirectory(CAPI)
  add_subdirectory(Engine)
  add_subdirectory(examples)
  if(VYRE_BUILD_PYTHON)
    add_subdirectory(Python)
  endif()
  add_vyre_tool(vyre-library-tests INTERNAL
    SOURCES stdlib/PortableTest.cpp
    LINK VyreCompiler GTest::gtest_main)
  add_test(NAME library COMMAND vyre-library-tests)
  add_vyre_tool(vyre-radeon-tests INTERNAL
    SOURCES stdlib/RadeonTest.cpp
    LINK VyreEngine VyreRuntime VyreSchema GTest::gtest_main "${VYRE_VULKAN_LIBRARY}")
  target_include_directories(vyre-radeon-tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime/lib")
  find_file(VYRE_RADV_ICD NAMES radeon_icd.${CMAKE_SYSTEM_PROCESSOR}.json radeon_icd.json
    PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
  if(VYRE_RADV_ICD)
    foreach(family RDNA GCN)
      add_test(NAME radeon-${family} COMMAND vyre-radeon-tests --gtest_filter=${family}/*)
      set_tests_properties(radeon-${family} PROPERTIES
        ENVIRONMENT "VK_DRIVER_FILES=${VYRE_RADV_ICD};MESA_SHADER_CACHE_DISABLE=true")
    endforeach()
    set_tests_properties(radeon-GCN PROPERTIES LABELS slow)
  endif()
  # Only scripts/test-slow builds this, with -fsanitize=fuzzer-no-link throughout.
  add_executable(vyre-wgsl-fuzzer EXCLUDE_FROM_ALL WGSL/Fuzzer.cpp)
  target_link_libraries(vyre-wgsl-fuzzer PRIVATE VyreWGSL VyreStaticMLIR)
  target_link_options(vyre-wgsl-fuzzer PRIVATE -fsanitize=fuzzer)
  configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
  get_property(programs GLOBAL PROPERTY VYRE_PROGRAMS)
  add_dependencies(vyre-test-depends vyre-reference VyrePlugin VyreRuntimeShared ${programs})
  find_program(VYRE_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
  set(run_lit COMMAND "${VYRE_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}")
endif()

add_custom_target(check-vyre
  COMMAND "${CMAKE_CTEST_COMMAND}" --output-on-failure --parallel 2 --label-exclude slow
  ${run_lit}
  DEPENDS vyre-test-depends
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  USES_TERMINAL)
