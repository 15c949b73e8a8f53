//===- Passes.td - Passes between levels -------------------*- tablegen -*-===//

#ifndef VYRE_CONVERSION_PASSES_TD
#define VYRE_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertVyreToGPUPass : Pass<"convert-vyre-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Turns each kernel into a gpu.module that follows the kernel ABI";
  let description = [{
    Buffers and arrays become memrefs of words, and each access becomes a bounds
    check around the widest accesses that its alignment allows. Lengths, scalars
    and the grid become `i32` arguments, in the order of the push constants. A
    kernel that exceeds the target is refused.

    Kernels must hold no calls, variables or early exits.
  }];
  let dependentDialects = [
    "::mlir::gpu::GPUDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::spirv::SPIRVDialect",
    "::vyre::VyreDialect"
  ];
}

def ConvertVyreGPUToSPIRVPass
    : Pass<"convert-vyre-gpu-to-spirv", "::mlir::ModuleOp"> {
  let summary = "Turns each kernel's gpu.module into a spirv.module";
  let description = [{
    It takes what the `vyre-to-gpu` pipeline leaves, and gives SPIR-V 1.3 that
    declares exactly the capabilities that it uses.
  }];
  let dependentDialects = ["::mlir::spirv::SPIRVDialect"];
}

#endif // VYRE_CONVERSION_PASSES_TD
