//===- Passes.td - From tensors to vyre --------------------*- tablegen -*-===//

#ifndef VYRE_LINALG_PASSES_TD
#define VYRE_LINALG_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLinalgToVyrePass : Pass<"convert-linalg-to-vyre", "::mlir::ModuleOp"> {
  let summary = "Turns functions on tensors into programs";
  let description = [{
    A public `func.func` on tensors becomes a `vyre.program` of the same name,
    with fused kernels. In host code, each stretch of ops on tensors, and each
    `linalg` op on memrefs, becomes a `vyre.invoke` of a program of its own.
    TOSA is first lowered by upstream's passes. [Tensors](../tensors.md) says
    what a function may hold, and what is fused.
  }];
  let dependentDialects = ["::vyre::VyreDialect"];
}

#endif // VYRE_LINALG_PASSES_TD
