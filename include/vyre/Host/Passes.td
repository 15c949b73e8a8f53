//===- Passes.td - Lowering host code ----------------------*- tablegen -*-===//

#ifndef VYRE_HOST_PASSES_TD
#define VYRE_HOST_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertVyreHostToRuntimePass
    : Pass<"convert-vyre-host-to-runtime", "::mlir::ModuleOp"> {
  let summary = "Embeds a bundle, and has the host code call the runtime";
  let description = [{
    What the host code invokes is compiled for the module's target, or for each
    of its `vyre.variants`, and becomes a global of bytes. `vyre.invoke`,
    `vyre.invoke_op`, `cf.assert`, and the `gpu` dialect's ops on memory become
    calls to `vyre/runtime_host.h`. Memory spaces and tokens are dropped. A
    declaration of `fillResource1DFloat`, of `mgpuMemGetDeviceMemRef1dFloat` or
    of their kin gets a body.

    It follows `convert-gpu-to-vyre`. The rest of the host code is left for
    upstream's conversions to LLVM, with their default 64-bit `index`.
  }];
  let options = [
    Option<"optimize", "optimize", "bool", "true", "Optimise the kernels">
  ];
}

def BufferizeHostPass : Pass<"vyre-bufferize-host", "::mlir::ModuleOp"> {
  let summary = "Gives memory to the tensors that are left in host code";
  let description = [{
    It follows `convert-linalg-to-vyre`, which leaves the host only tensors to
    make, view and read. It runs upstream's one-shot bufferization, and frees
    what that allocates. The host code's own memrefs are still its own to free.
  }];
}

def InlineAsyncPass : Pass<"vyre-inline-async"> {
  let summary = "Runs each `async.execute` at once";
  let description = [{
    The runtime does one thing at a time, so tasks would gain nothing from
    threads. Each body is inlined, and each `async.await` goes.
  }];
}

def ExpandCollapsesPass : Pass<"vyre-expand-collapses"> {
  let summary = "Expands `memref.collapse_shape` of a strided memref";
  let description = [{
    It goes before `expand-strided-metadata`, which takes the stride of a group's
    innermost dynamic dimension even if that has one element.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def CheckHostLoweredPass : Pass<"vyre-check-host-lowered", "::mlir::ModuleOp"> {
  let summary = "Refuses host code that is not in the LLVM dialect";
  let description = "It ends the `vyre-to-llvm` pipeline.";
}

#endif // VYRE_HOST_PASSES_TD
