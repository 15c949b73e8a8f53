add_custom_target(vyre-test-depends)

add_subdirectory(runtime)

set(run_lit "")
if(VYRE_BUILD_COMPILER)
  configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
  get_property(programs GLOBAL PROPERTY VYRE_PROGRAMS)
  add_dependencies(vyre-test-depends ${programs})
  find_program(VYRE_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
  set(run_lit COMMAND "${VYRE_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}")
endif()

add_custom_target(check-vyre
  COMMAND "${CMAKE_CTEST_COMMAND}" --output-on-failure --parallel 2
  ${run_lit}
  DEPENDS vyre-test-depends
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  USES_TERMINAL)
