//===- InvokeOps.td - Calls from host code -----------------*- tablegen -*-===//

include "vyre/Dialect/InvokeBase.td"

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
    the run fails, the host code ends with an error. An op's `status` is a result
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
