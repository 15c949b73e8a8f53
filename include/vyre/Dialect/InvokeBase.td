//===- InvokeBase.td - What calls from host code share -----*- tablegen -*-===//

#ifndef VYRE_INVOKEBASE_TD
#define VYRE_INVOKEBASE_TD

include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "vyre/Dialect/VyreTypes.td"

// The op waits for the device. Its results count what it wrote to each of
// `outs`.
class Vyre_InvokeBase<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [AttrSizedOperandSegments, InferTypeOpAdaptor]> {
  dag operandLists = (ins
    Arg<Variadic<AnyTypeOf<[AnyStridedMemRef, Vyre_Scalar]>>, "",
        [MemRead, MemWrite]>:$arguments,
    Arg<Variadic<AnyStridedMemRef>, "", [MemWrite]>:$outs
  );
  let results = (outs Variadic<Index>:$lengths);
}

#endif // VYRE_INVOKEBASE_TD
