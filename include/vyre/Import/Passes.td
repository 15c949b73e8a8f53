//===- Passes.td - From upstream's dialects to vyre --------*- tablegen -*-===//

#ifndef VYRE_IMPORT_PASSES_TD
#define VYRE_IMPORT_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertGPUToVyrePass : Pass<"convert-gpu-to-vyre", "::mlir::ModuleOp"> {
  let summary = "Imports upstream's kernels and launches";
  let description = [{
    Each `gpu.launch` and `gpu.launch_func` becomes a `vyre.invoke` of a
    `vyre.kernel` that is made for its block size. A memref becomes a buffer and
    those of its sizes and strides that the kernel uses. Where memrefs may
    overlap, the kernel also gets an aliased copy, which reaches them through
    one buffer.

    An `index` becomes an `i64`, or an `i32` where that gives the same result.
    Subgroup ops that are wider than the target's subgroups go through workgroup
    memory, so set the target first.

    In a module with no launch, every kernel that states its block size is
    imported under its own name. [The integration guide](../integration.md)
    lists what a kernel may hold.
  }];
  let options = [
    Option<"dropsHostCode", "drop-host-code", "bool", "false",
           "Leave only what runs on the device">
  ];
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::gpu::GPUDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::ub::UBDialect",
    "::vyre::VyreDialect"
  ];
}

#endif // VYRE_IMPORT_PASSES_TD
