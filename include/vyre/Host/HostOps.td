//===- HostOps.td - Library ops in host code ---------------*- tablegen -*-===//

#ifndef VYRE_HOST_HOSTOPS_TD
#define VYRE_HOST_HOSTOPS_TD

include "vyre/Dialect/InvokeBase.td"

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
