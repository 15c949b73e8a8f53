//===- Passes.td - Passes that only make code faster -------*- tablegen -*-===//

#ifndef VYRE_OPTIMIZER_PASSES_TD
#define VYRE_OPTIMIZER_PASSES_TD

include "mlir/Pass/PassBase.td"

def FuseMapsPass : Pass<"vyre-fuse-maps", "::mlir::ModuleOp"> {
  let summary = "Keeps the results of element-wise ops out of memory";
  let description = [{
    Merges an op that has `ElementwiseOpInterface` with one that consumes it,
    and drops its unused results. It then marks those that can run inside the
    loads or the stores of another library op, as `into_consumer` or
    `into_producer`. A remark of the category `fusion` says why a pair was left
    apart. It precedes `vyre-expand-library`.
  }];
}

def RemoveDeadOutputsPass
    : Pass<"vyre-remove-dead-outputs", "::mlir::ModuleOp"> {
  let summary = "Stops a kernel computing what its program never uses";
  let description = [{
    If a private kernel has one dispatch, it loses the buffers that it only
    writes and that nothing reads later, and then the arguments that it no
    longer needs. It follows `vyre-promote-variables` and precedes
    `vyre-resolve-lengths`.
  }];
}

def UnrollLoopsPass : Pass<"vyre-unroll-loops", "::vyre::KernelOp"> {
  let summary = "Unrolls short loops with a constant number of trips";
  let description = "It follows `vyre-promote-variables`.";
  let options = [
    Option<"maxTrips", "max-trips", "unsigned", "8", "The most trips">,
    Option<"maxOps", "max-ops", "unsigned", "256",
           "The most ops in all trips together">
  ];
}

def RemoveZeroingPass : Pass<"vyre-remove-zeroing", "::mlir::ModuleOp"> {
  let summary = "Marks memory `uninit` if its zeros cannot be seen";
  let description = [{
    That is an array whose every element is stored before any is read, and an
    allocation of which a dispatch stores one element in each invocation, over a
    grid that is its capacity divided and rounded up. It follows
    `vyre-resolve-lengths` and `vyre-simplify`.
  }];
}

def WidenAccessesPass : Pass<"vyre-widen-accesses", "::vyre::KernelOp"> {
  let summary = "Makes 128-bit accesses of a kernel's scalar ones";
  let description = [{
    If a kernel's invocations do not cooperate, each one takes on the work of
    some neighbours, and their accesses at `vyre.global_id x` become runs. The
    runtime then launches that many times fewer workgroups. A remark of the
    category `widening` says why a kernel was left alone. It follows
    `vyre-simplify`.
  }];
}

def RemoveGuardsPass : Pass<"vyre-remove-guards", "::mlir::gpu::GPUModuleOp"> {
  let summary = "Removes the guards that cannot fire";
  let description = [{
    Infers the ranges of integers with `InferIntRangeInterface`, narrows them by
    the conditions of the branches and loops around them, and folds the
    comparisons, selects and masks that those decide. It follows
    `vyre-expand-arithmetic`, and `vyre-simplify` removes the dead branches.
  }];
}

#endif // VYRE_OPTIMIZER_PASSES_TD
