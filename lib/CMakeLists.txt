# Parsing MLIR's headers is most of the cost of a file, so it is done once.
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(VyrePrecompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/Precompiled.cpp")
target_link_libraries(VyrePrecompiled PRIVATE VyreHeaders)
target_compile_options(VyrePrecompiled PRIVATE ${VYRE_COMPILER_FLAGS})
target_precompile_headers(VyrePrecompiled PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/Pass.h>
  <mlir/Transforms/DialectConversion.h>
  <llvm/ADT/TypeSwitch.h>)

# From the lowest layer up.
add_subdirectory(Dialect)
add_subdirectory(Analysis)
add_subdirectory(Emitter)
add_subdirectory(Interpreter)
add_subdirectory(Target)
add_subdirectory(Builder)
add_subdirectory(Transforms)
add_subdirectory(Optimizer)
add_subdirectory(Conversion)
add_subdirectory(Import)
add_subdirectory(Linalg)
add_subdirectory(WGSL)
add_subdirectory(Pipelines)
add_subdirectory(Host)
add_subdirectory(Registration)
add_subdirectory(Engine)
add_subdirectory(CAPI)
add_subdirectory(Arrays)

# What other projects link, with MLIR's shared library.
add_library(VyreForCompilers INTERFACE)
target_link_libraries(VyreForCompilers INTERFACE VyreCompiler VyreInterpreter MLIR LLVM)
vyre_export(LIBRARIES VyreForCompilers Compiler)

add_library(VyreForKernels INTERFACE)
target_link_libraries(VyreForKernels INTERFACE VyreCompiler MLIR LLVM)
vyre_export(LIBRARIES VyreForKernels Builder)

# That library leaves out MLIR's C API, whose own target would bring in a second
# copy of the rest.
add_library(VyreForC INTERFACE)
target_link_libraries(VyreForC INTERFACE
  VyreCAPI "${LLVM_LIBRARY_DIR}/libMLIRCAPIIR.a" MLIR LLVM)
vyre_export(LIBRARIES VyreForC CAPI)

# The shared runtime finds the package's SwiftShader wherever the program is.
add_library(VyreForApplications INTERFACE)
target_link_libraries(VyreForApplications INTERFACE VyreEngineCAPI VyreRuntimeShared MLIR LLVM)
vyre_export(LIBRARIES VyreForApplications Engine)
