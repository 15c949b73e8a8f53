//===- Ops.td - Ops on arrays of any type ------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_MapOp : Vyre_LibraryOp<"map", "arrays::expandMap",
                                [Vyre_ElementwiseOpInterface]> {
  let summary = "Applies a region to each element";
  let description = [{
    The region is given element `i` of each input, and yields element `i` of
    each result. The results are as long as the shortest input.

    The region is kernel code that does not depend on the invocation: it has no
    ids, barriers, subgroup ops or workgroup arrays. It may use the program's
    scalars, read its buffers, and call helpers. The op is one kernel, so its
    buffers count toward the target's limit, which is 8 on `portable`. The
    region is inlined up to 16 times, each with its own private arrays.

    `vyre-fuse-maps` sets `into_consumer` and `into_producer`.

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
  let arguments = (ins Variadic<Vyre_BufferValue>:$inputs,
                       UnitAttr:$into_consumer, UnitAttr:$into_producer);
  let results = (outs Variadic<Vyre_BufferValue>:$results);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = [{
    $inputs `:` qualified(type($inputs)) `->` qualified(type($results))
    $body attr-dict
  }];
  let hasRegionVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Scans and reductions
//===----------------------------------------------------------------------===//

def Vyre_Starts : Vyre_Input<"offsets", Vyre_Index,
                            "Where segments start, in any order", true>;
def Vyre_Bounds : Vyre_BatchInput<"The n + 1 bounds of n segments">;

def Vyre_ScanOp : Vyre_MonoidOp<
    "scan", "arrays::expandScan",
    [Vyre_FusingInput<"values", Vyre_T, "What to combine">,
     Vyre_Starts],
    [Vyre_Flag<"exclusive", "Leave each element out of its own result">],
    [Vyre_FusingOutput<"result", Vyre_T, "The combination up to each element">]> {
  let summary = "Combines the elements up to each one";
  let description = [{
    Element `i` of the result combines elements 0 to `i` in order, or 0 to
    `i - 1` with `exclusive`. The regions are as that of `vyre.map`. The
    combiner must be associative, and need not commute. With floats, every run
    on one device associates the same way, and so gives the same bits.

    With `offsets` the scan is segmented: it starts afresh at each element that
    they name. That takes a bit of scratch for each element.

    Each element is read and written once. Scratch is under 2% of the input,
    beside one tile's state. `portable` has room for elements of 240 bytes.

    ```mlir
    %highest = vyre.scan %values : !vyre.buffer<i32> identity {
      %zero = arith.constant 0 : i32
      vyre.yield %zero : i32
    } combine {
    ^bb0(%earlier: i32, %later: i32):
      %greater = arith.maxui %earlier, %later : i32
      vyre.yield %greater : i32
    }
    ```
  }];
}

def Vyre_ReduceOp : Vyre_MonoidOp<
    "reduce", "arrays::expandReduce",
    [Vyre_FusingInput<"values", Vyre_T, "What to combine">,
     Vyre_Bounds], [],
    [Vyre_Output<"result", Vyre_T, "One element, or one for each segment">]> {
  let summary = "Combines all the elements";
  let description = [{
    The result is one element, which is the identity if there are none. The
    regions are as those of `vyre.scan`. Scratch is at most 8,192 elements.

    With `offsets` it is segmented, and element `i` of the result combines those
    from `offsets[i]` up to `offsets[i + 1]`. Offsets are clamped, and a
    descending pair is an empty segment. Segments of any lengths are spread over
    the device, with an element of scratch for each 8,192.

    ```mlir
    %product = vyre.reduce %values : !vyre.buffer<f32> identity {
      %one = arith.constant 1.0 : f32
      vyre.yield %one : f32
    } combine {
    ^bb0(%earlier: f32, %later: f32):
      %both = arith.mulf %earlier, %later : f32
      vyre.yield %both : f32
    }
    ```
  }];
}

let role = "Checked" in
def Vyre_Checked : Vyre_Flag<"checked", "Fail the run if a sum of integers does not fit"> {
  let remark = "; vyre-run sets it unless given `wrap`";
}

class Vyre_SummingOp<string mnemonic, string expansion, Vyre_Input offsets,
                     list<Vyre_Flag> flags, Vyre_Output output>
    : Vyre_PortedOp<mnemonic, expansion,
                    [Vyre_FusingInput<"values", Vyre_T, "The numbers to add up">, offsets],
                    flags # [Vyre_IsSigned, Vyre_Widen<"Give sums of integers in 64 bits">,
                             Vyre_Checked], [output],
                    Vyre_AllNumbers, [DeclareOpInterfaceMethods<InferTypeOpInterface>]>;

def Vyre_PrefixSumOp : Vyre_SummingOp<
    "scan.prefix_sum", "arrays::expandPrefixSum", Vyre_Starts,
    [Vyre_Flag<"exclusive", "Leave each element out of its own sum">],
    Vyre_FusingOutput<"sums", Vyre_SumOfT, "The sum up to each element">> {
  let summary = "The running sum of some numbers";
  let description = [{
    `vyre.scan` with addition. Integers are as for `vyre.reduce.sum`. A sum of
    floats that are all -0 is -0, though an exclusive one starts from +0.

    ```mlir
    %offsets = vyre.scan.prefix_sum %counts {exclusive} : !vyre.buffer<i32>
    ```
  }];
  let useCustomPropertiesEncoding = 1;
}

def Vyre_SumOp : Vyre_SummingOp<
    "reduce.sum", "arrays::expandSum", Vyre_Bounds, [],
    Vyre_Output<"sum", Vyre_SumOfT, "One element, or one for each segment">> {
  let summary = "The sum of some numbers";
  let description = [{
    `vyre.reduce` with addition. In IR a sum of integers wraps. With `widen` it is
    an `i64`, which no sum of narrower integers overflows, and with `checked` one
    that does not fit fails the run. Both heed `is_signed`, and floats ignore all
    three. No map is fused with an op that is `checked`. `f16` and `bf16` are added
    in `f32`, and only the result is rounded to their type.

    ```mlir
    %total = vyre.reduce.sum %weights : !vyre.buffer<f32>
    %totals = vyre.reduce.sum %weights offsets(%rows) : !vyre.buffer<f32>
    %balance = vyre.reduce.sum %changes {is_signed, widen} : !vyre.buffer<i32>
    ```
  }];
}

def Vyre_AnyNumbers : Vyre_FusingInput<"values", Vyre_T, "The numbers">;
let needsElement = true in
def Vyre_SomeNumbers : Vyre_FusingInput<
    "values", Vyre_T, "The numbers; vyre-run needs at least one">;

class Vyre_ReductionOp<string name, string expansion, Vyre_Element result,
                       string output, list<Vyre_Flag> flags, string text,
                       Vyre_Input values = Vyre_SomeNumbers>
    : Vyre_PortedOp<"reduce." # name, "arrays::" # expansion, [values], flags,
                    [Vyre_Output<output, result, "One element">],
                    Vyre_AllNumbers> {
  let description = text # "\n\n```mlir\n%" # output # " = vyre.reduce." # name
      # " %values : !vyre.buffer<f32>\n```";
}

let summary = "The least of some numbers" in
def Vyre_MinOp : Vyre_ReductionOp<
    "min", "expandMin", Vyre_T, "min", [Vyre_IsSigned],
    "A NaN loses to a number. With no values, it is the greatest integer or NaN.">;

let summary = "The greatest of some numbers" in
def Vyre_MaxOp : Vyre_ReductionOp<
    "max", "expandMax", Vyre_T, "max", [Vyre_IsSigned],
    "A NaN loses to a number. With no values, it is the least integer or NaN.">;

defvar Vyre_IndexRules = "Of equal numbers, -0 and +0 too, the first wins, and "
    "a NaN loses to a number. With no values, it is 2^32 - 1.";

let summary = "The index of the least of some numbers" in
def Vyre_ArgMinOp : Vyre_ReductionOp<
    "argmin", "expandArgMin", Vyre_I32, "index", [Vyre_IsSigned], Vyre_IndexRules>;

let summary = "The index of the greatest of some numbers" in
def Vyre_ArgMaxOp : Vyre_ReductionOp<
    "argmax", "expandArgMax", Vyre_I32, "index", [Vyre_IsSigned], Vyre_IndexRules>;

let summary = "Counts the elements that are not 0" in
def Vyre_CountOp : Vyre_ReductionOp<
    "count", "expandCount", Vyre_I32, "count", [],
    "To count by a predicate, put a `vyre.map` before it: that is fused.",
    Vyre_AnyNumbers>;

let summary = "Whether any element is not 0" in
def Vyre_AnyOp : Vyre_ReductionOp<
    "any", "expandAny", Vyre_I32, "any", [], "It is 1 or 0, and 0 with no values.",
    Vyre_AnyNumbers>;

let summary = "Whether no element is 0" in
def Vyre_AllOp : Vyre_ReductionOp<
    "all", "expandAll", Vyre_I32, "all", [], "It is 1 or 0, and 1 with no values.",
    Vyre_AnyNumbers>;

//===----------------------------------------------------------------------===//
// Sorting
//===----------------------------------------------------------------------===//

def Vyre_RadixSortOp : Vyre_PortedOp<
    "sort.radix", "arrays::expandRadixSort",
    [Vyre_Input<"keys", Vyre_T, "What to sort by">,
     Vyre_Input<"values", Vyre_Word<"Payload">, "One for each key, to move with it",
                /*optional=*/true>],
    [Vyre_Flag<"descending", "Put the greatest key first">,
     Vyre_IsSigned],
    [Vyre_Output<"sorted_keys", Vyre_T, "The keys in order">,
     Vyre_Output<"sorted_values", Vyre_Word<"Payload">,
                 "Their values; none if none were given">],
    Vyre_AllNumbers> {
  let summary = "A stable sort of keys, or of keys with values";
  let description = [{
    Narrow keys are sorted as 32 bits. Equal ones keep their order, also with `descending`.
    Floats are in IEEE 754's total order: -0 is below +0, and a NaN is beyond the
    infinity of its sign. `values` must have the capacity of `keys`; any past its
    length are 0.

    Scratch is one more copy of the results, and 2 KiB for each tile. For 32-bit
    keys alone, that is a twentieth of their size with 48 KiB of workgroup memory,
    and a seventh on `portable`.

    ```mlir
    %keys, %none = vyre.sort.radix %scores {descending} : !vyre.buffer<f32>
    %ids, %rows = vyre.sort.radix %column values(%numbers) : !vyre.buffer<i64>
    ```
  }];
}

def Vyre_UniqueOp : Vyre_PortedOp<
    "sort.unique", "arrays::expandUnique",
    [Vyre_Input<"keys", Vyre_T, "In any order">], [Vyre_IsSigned],
    [Vyre_Output<"unique", Vyre_T, "Each key once, in order">], Vyre_AllNumbers> {
  let summary = "The distinct keys, sorted";
  let description = [{
    The order is that of `vyre.sort.radix`, so floats are the same only if their
    bits are. Scratch is that of the sort and its result.

    ```mlir
    %distinct = vyre.sort.unique %keys : !vyre.buffer<i32>
    ```
  }];
}
