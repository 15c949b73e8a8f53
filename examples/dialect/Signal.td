//===- Signal.td - A small dialect that lowers to vyre -----*- tablegen -*-===//

#ifndef VYRE_EXAMPLES_DIALECT_SIGNAL_TD
#define VYRE_EXAMPLES_DIALECT_SIGNAL_TD

include "mlir/IR/OpBase.td"

def Signal_Dialect : Dialect {
  let name = "signal";
  let cppNamespace = "::samples";
}

def Signal_Samples : MemRefRankOf<[F32], [1]>;

def Signal_ClipOp : Op<Signal_Dialect, "clip"> {
  let summary = "Lowers each sample that is above a limit to it";
  let arguments = (ins Signal_Samples:$samples, F32:$limit);
  let assemblyFormat = "$samples `to` $limit attr-dict `:` type($samples)";
}

def Signal_MedianOp : Op<Signal_Dialect, "median"> {
  let summary = "The middle one of some samples, or the greater of two";
  let arguments = (ins Signal_Samples:$samples);
  let results = (outs F32:$median);
  let assemblyFormat = "$samples attr-dict `:` type($samples)";
}

#endif // VYRE_EXAMPLES_DIALECT_SIGNAL_TD
