//===- Ops.td - Ops on arrays of any type ------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_MapOp : Vyre_LibraryOp<"map", "arrays::expandMap"> {
  let summary = "Applies a region to each element";
  let description = [{
    The region is given element `i` of each input, and yields element `i` of
    each result. The results are as long as the shortest input.

    The region is kernel code that does not depend on the invocation: it has no
    ids, barriers, subgroup ops or workgroup arrays. It may use the program's
    scalars, read its buffers, and call helpers.

    ```mlir
    %sums = vyre.map %xs, %ys : !vyre.buffer<f32>, !vyre.buffer<f32>
        -> !vyre.buffer<f32> {
    ^bb0(%x: f32, %y: f32):
      %scaled = arith.mulf %a, %x : f32
      %sum = arith.addf %scaled, %y : f32
      vyre.yield %sum : f32
    }
    ```
  }];
  let arguments = (ins Variadic<Vyre_BufferValue>:$inputs);
  let results = (outs Variadic<Vyre_BufferValue>:$results);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    $inputs `:` qualified(type($inputs)) `->` qualified(type($results))
    $body attr-dict
  }];
  let hasRegionVerifier = 1;
}
