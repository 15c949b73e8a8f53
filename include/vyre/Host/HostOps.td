//===- HostOps.td - Calls from host code -------------------*- tablegen -*-===//

#ifndef VYRE_HOST_HOSTOPS_TD
#define VYRE_HOST_HOSTOPS_TD

include "mlir/IR/SymbolInterfaces.td"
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

def Vyre_InvokeOp : Vyre_InvokeBase<"invoke", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a program or a kernel on memrefs";
  let description = [{
    A memref stands for a buffer of its elements in row-major order. It may be
    on the host or from `gpu.alloc`. A state, or a kernel's `read_write` buffer,
    is updated in place, and may not overlap another operand. A buffer of
    vectors also takes a memref of their scalars, and one of structs any memref
    that has their bytes.

    Each of a program's results goes to the start of a memref in `outs`, whose
    other elements become unspecified. That memref may also be an input. The op
    gives the number of elements that it wrote to each. If they do not fit, or
    the run fails, the process ends with an error. An op's `status` is a result
    like any other, so read it.

    A kernel takes a `grid`, in workgroups. With `min_subgroup_size`, the run
    fails on a device whose subgroups are smaller.

    ```mlir
    %n:2 = vyre.invoke @decode(%text : memref<?xi8>)
        outs(%bytes, %status : memref<?xi8>, memref<2xi32>)
    vyre.invoke @fill grid(%groups) (%out, %value : memref<?xi32>, i32)
    ```
  }];
  let arguments = !con(
      (ins FlatSymbolRefAttr:$callee, Variadic<Index>:$grid), operandLists,
      (ins OptionalAttr<I32Attr>:$min_subgroup_size));
  let assemblyFormat = [{
    $callee (`grid` `(` $grid^ `)` ` `)? `(` ($arguments^ `:` type($arguments))? `)`
    (`outs` `(` $outs^ `:` type($outs) `)`)? attr-dict
  }];
}

def Vyre_InvokeLibraryOp : Vyre_InvokeBase<"invoke_op"> {
  let summary = "Runs one library op on memrefs";
  let description = [{
    As `vyre.invoke`, of a program that holds only that op. Operands and flags
    are named after its ports. Any output but a `status` may be left out. An op
    that takes a region needs a program.

    ```mlir
    %n = vyre.invoke_op "sort.radix"(keys = %keys : memref<?xf32>)
        outs(sorted_keys = %keys : memref<?xf32>) flags {descending}
    ```
  }];
  let arguments = !con((ins StrAttr:$op_name), operandLists, (ins
    StrArrayAttr:$argument_names,
    DefaultValuedAttr<StrArrayAttr, "{}">:$out_names,
    OptionalAttr<DictionaryAttr>:$flags));
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name,
                   "::llvm::ArrayRef<NamedValue>":$arguments,
                   "::llvm::ArrayRef<NamedValue>":$outs,
                   CArg<"::llvm::ArrayRef<::mlir::NamedAttribute>", "{}">:$flags)>
  ];
  let assemblyFormat = [{
    $op_name `` custom<Ports>($argument_names, $arguments, type($arguments))
    `outs` `` custom<Ports>($out_names, $outs, type($outs))
    (`flags` $flags^)? attr-dict
  }];
  let extraClassDeclaration = [{
    /// Builds the program that the op stands for, with its parameters and its
    /// results in the order of the operands.
    ProgramOp buildProgram(::mlir::OpBuilder &builder);
  }];
  let hasVerifier = 1;
}

#endif // VYRE_HOST_HOSTOPS_TD
