add_vyre_tool(vyre-jit SHARED_MLIR
  SOURCES Faults.cpp Interpretation.cpp vyre-jit.cpp
  LINK VyreToolSupport MLIRExecutionEngineShared)
target_compile_definitions(vyre-jit PRIVATE
  "VYRE_RUNNER_UTILS=\"$<TARGET_FILE:mlir_runner_utils>\""
  "VYRE_C_RUNNER_UTILS=\"$<TARGET_FILE:mlir_c_runner_utils>\"")
