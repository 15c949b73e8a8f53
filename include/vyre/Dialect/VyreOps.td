//===- VyreOps.td - The core ops ---------------------------*- tablegen -*-===//

#ifndef VYRE_OPS_TD
#define VYRE_OPS_TD

include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "vyre/Dialect/Laws.td"
include "vyre/Dialect/VyreAttrs.td"
include "vyre/Dialect/VyreTypes.td"

include "vyre/Dialect/ControlFlowOps.td"
include "vyre/Dialect/FunctionOps.td"
include "vyre/Dialect/InvocationOps.td"
include "vyre/Dialect/InvokeOps.td"
include "vyre/Dialect/MatrixOps.td"
include "vyre/Dialect/MemoryOps.td"
include "vyre/Dialect/ProgramOps.td"
include "vyre/Dialect/ValueOps.td"

#endif // VYRE_OPS_TD
