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

defvar Vyre_SumFlags = [Vyre_IsSigned, Vyre_Widen<"Give sums of integers in 64 bits">,
                        Vyre_Checked];

class Vyre_SummingOp<string mnemonic, string expansion, Vyre_Input offsets,
                     list<Vyre_Flag> flags, Vyre_Output output>
    : Vyre_PortedOp<mnemonic, expansion,
                    [Vyre_FusingInput<"values", Vyre_T, "The numbers to add up">, offsets],
                    flags # Vyre_SumFlags, [output],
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

defvar Vyre_Keyed = [
    Vyre_FusingInput<"keys", Vyre_U, "Equal neighbours make a run">,
    Vyre_FusingInput<"values", Vyre_T, "One for each key">];
def Vyre_RunKeys : Vyre_Output<"unique_keys", Vyre_U, "The key of each run">;

def Vyre_ScanByKeyOp : Vyre_MonoidOp<
    "scan_by_key", "arrays::expandScanByKey", Vyre_Keyed,
    [Vyre_Flag<"exclusive", "Leave each element out of its own result">],
    [Vyre_FusingOutput<"result", Vyre_T, "The combination up to each element">]> {
  let summary = "A scan that starts afresh at each run of equal keys";
  let description = [{
    The regions are as those of `vyre.scan`, and the keys as those of
    `vyre.reduce_by_key`. It makes one pass.

    ```mlir
    %peaks = vyre.scan_by_key %days, %prices : !vyre.buffer<i16>, !vyre.buffer<i32> identity {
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

def Vyre_ReduceByKeyOp : Vyre_MonoidOp<
    "reduce_by_key", "arrays::expandReduceByKey", Vyre_Keyed, [],
    [Vyre_RunKeys, Vyre_Output<"result", Vyre_T, "The combination of each run">]> {
  let summary = "Combines the values of each run of equal keys";
  let description = [{
    The regions are as those of `vyre.scan`. Keys may be of any type, and are equal
    if their bits are. Only neighbours are compared, so to group by key, sort first.
    `values` must have the capacity of `keys`, and the shorter length counts.

    It makes one pass, however long the runs are, and their number stays on the
    device.

    ```mlir
    %each, %peaks = vyre.reduce_by_key %days, %prices
        : !vyre.buffer<i16>, !vyre.buffer<i32> identity {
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

def Vyre_SumByKeyOp : Vyre_PortedOp<
    "reduce.sum_by_key", "arrays::expandSumByKey", Vyre_Keyed, Vyre_SumFlags,
    [Vyre_RunKeys, Vyre_Output<"sums", Vyre_SumOfT, "The sum of each run">],
    Vyre_AllNumbers, [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let summary = "The sum of the values of each run of equal keys";
  let description = [{
    `vyre.reduce_by_key` with addition. The flags are those of `vyre.reduce.sum`, and
    like `--param type=` they concern the values.

    ```mlir
    %each, %totals = vyre.reduce.sum_by_key %days, %prices {widen}
        : !vyre.buffer<i16>, !vyre.buffer<i32>
    ```
  }];
}

def Vyre_RunLengthOp : Vyre_PortedOp<
    "data.run_length", "arrays::expandRunLength",
    [Vyre_FusingInput<"values", Vyre_T, "What to encode">], [],
    [Vyre_Output<"unique_values", Vyre_T, "The value of each run">,
     Vyre_Output<"counts", Vyre_Index, "The length of each run">], Vyre_AllNumbers> {
  let summary = "The value and the length of each run of equal values";
  let description = [{
    Values are equal if their bits are, so nothing is lost. It makes one pass.

    ```mlir
    %colours, %counts = vyre.data.run_length %pixels : !vyre.buffer<i8>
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

def Vyre_SortKeys : Vyre_Input<"keys", Vyre_T, "What to sort by">;
def Vyre_SortValues : Vyre_Input<"values", Vyre_U, "One for each key, to move with it",
                                 /*optional=*/true> {
  let format = "(`values` `(` $values^ `` custom<ValuesType>(type($values)) `)`)?";
}
def Vyre_Descending : Vyre_Flag<"descending", "Put the greatest key first">;

class Vyre_PairSortOp<string name, string expansion, list<Vyre_OperandPort> others = []>
    : Vyre_PortedOp<
          "sort." # name, "arrays::" # expansion,
          !listconcat(!listconcat([!cast<Vyre_OperandPort>(Vyre_SortKeys)], others),
                      [!cast<Vyre_OperandPort>(Vyre_SortValues)]),
          [Vyre_Descending, Vyre_IsSigned],
          [Vyre_Output<"sorted_keys", Vyre_T, "The keys in order">,
           Vyre_Output<"sorted_values", Vyre_U, "Their values; none if none were given">],
          Vyre_AllNumbers, [DeclareOpInterfaceMethods<InferTypeOpInterface>]>;

def Vyre_RadixSortOp : Vyre_PairSortOp<"radix", "expandRadixSort"> {
  let summary = "A stable sort of keys, or of keys with values";
  let description = [{
    Narrow keys are sorted as 32 bits. Equal ones keep their order, also with `descending`.
    Floats are in IEEE 754's total order: -0 is below +0, and a NaN is beyond the
    infinity of its sign. `values` must have the capacity of `keys`; any past its
    length are 0. They may be of any type, structs included, which is stated unless
    it is `i32`. Those of other than four bytes are moved once, after their indices
    have been sorted.

    Keys are sorted a byte at a time. With millions of them, the bytes above the lowest
    that all share are skipped, but for one if that would leave an odd number of passes.
    Scratch is one more copy of the results, and 2 KiB for each tile of a few
    thousand keys.

    If the capacity is small, one workgroup does the whole sort in one dispatch. For
    32-bit keys, with or without values, that is up to 4,608 with 48 KiB of workgroup
    memory.

    ```mlir
    %keys, %none = vyre.sort.radix %scores {descending} : !vyre.buffer<f32>
    %ids, %rows = vyre.sort.radix %column values(%numbers) : !vyre.buffer<i64>
    %days, %paid = vyre.sort.radix %dates values(%prices : !vyre.buffer<f64>) : !vyre.buffer<i16>
    ```
  }];
}

def Vyre_ArgSortOp : Vyre_PortedOp<
    "sort.argsort", "arrays::expandArgSort", [Vyre_SortKeys],
    [Vyre_Descending, Vyre_IsSigned],
    [Vyre_Output<"indices", Vyre_Index, "Where each key of the sorted order is">],
    Vyre_AllNumbers> {
  let summary = "The indices that would sort some keys";
  let description = [{
    It is `vyre.sort.radix` with the keys' indices as its values, so it is stable
    and has the same order.

    ```mlir
    %indices = vyre.sort.argsort %scores {descending} : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_SegmentedSortOp : Vyre_PairSortOp<
    "segmented", "expandSegmentedSort",
    [Vyre_Input<"offsets", Vyre_Index, "The n + 1 bounds of n segments, ascending">]> {
  let summary = "Sorts each segment of some keys, or of keys with values";
  let description = [{
    Each segment is sorted as by `vyre.sort.radix`. Elements before the first offset,
    or from the last on, stay where they are. The run fails if an offset is below the
    one before it, or past the end of the keys.

    A workgroup merges neighbouring short segments in its own memory. The long ones
    share the passes of one radix sort, so the work is even however uneven they are.

    ```mlir
    %keys, %none = vyre.sort.segmented %scores, %rows : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_TopKOp : Vyre_PortedOp<
    "sort.top_k", "arrays::expandTopK",
    [Vyre_FusingInput<"keys", Vyre_T, "What to choose from">,
     Vyre_ScalarInput<"k", I32, "How many to give", false>],
    [Vyre_Flag<"smallest", "Give the least keys">, Vyre_IsSigned],
    [Vyre_Output<"top_keys", Vyre_T, "The best keys, best first">,
     Vyre_Output<"indices", Vyre_Index, "Where each is in `keys`">],
    Vyre_AllNumbers> {
  let summary = "The k greatest keys, and their indices";
  let description = [{
    The order is that of `vyre.sort.radix`, and of equal keys the lower index wins.
    If there are fewer than `k` keys, it gives them all. The keys are read once for
    each of a key's bytes, to find the last that is wanted, and once more to collect
    the winners. Only those are sorted.

    ```mlir
    %best, %indices = vyre.sort.top_k %scores k(%ten) : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_Unique : Vyre_Output<"unique", Vyre_T, "Each key once, in order">;
let enabledBy = "with_counts" in
def Vyre_UniqueCounts : Vyre_Output<"counts", Vyre_Index, "How often each occurs">;
let enabledBy = "with_inverse" in
def Vyre_UniqueInverse : Vyre_Output<
    "inverse", Vyre_Index, "For each key, its index in `unique`", "keys">;

def Vyre_UniqueOp : Vyre_PortedOp<
    "sort.unique", "arrays::expandUnique",
    [Vyre_Input<"keys", Vyre_T, "In any order">],
    [Vyre_IsSigned, Vyre_Flag<"with_counts", "Also give `counts`">,
     Vyre_Flag<"with_inverse", "Also give `inverse`">],
    [Vyre_Unique, Vyre_UniqueCounts, Vyre_UniqueInverse], Vyre_AllNumbers,
    [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let summary = "The distinct keys, sorted";
  let description = [{
    The order is that of `vyre.sort.radix`, so floats are the same only if their
    bits are. Scratch is that of the sort and its result.

    `counts` says how often each distinct key occurs, and `inverse` where each of
    `keys` is in `unique`. Each is a result only if its flag is set.

    ```mlir
    %distinct = vyre.sort.unique %keys : !vyre.buffer<i32>
    %words, %counts = vyre.sort.unique %keys {with_counts} : !vyre.buffer<i32>
    ```
  }];
  defvar extra = Vyre_TypeFor<Vyre_Index.buffer, "`counts` and `inverse`, if asked for">;
  let results = (outs Vyre_Unique.variable:$unique, Variadic<extra>:$extras);
  let useCustomPropertiesEncoding = 1;
}

def Vyre_HasComparison : PredOpTrait<
    "its comparison takes two elements and yields an i1",
    CPred<"::vyre::hasValidComparison(&$_op)">>;

def Vyre_SortByOp : Vyre_PortedOp<
    "sort.by", "arrays::expandSortBy",
    [Vyre_FusingInput<"values", Vyre_T, "What to sort">], [],
    [Vyre_Output<"sorted", Vyre_T, "The same in order">], [], [Vyre_HasComparison]> {
  let summary = "A stable sort by a comparison";
  let description = [{
    The region says whether its first element belongs before its second, and is as
    that of `vyre.map`. It must be a strict weak order, as for `std::stable_sort`. If
    it is not, some elements may be repeated in place of others, though in the same
    way in every run.

    It is a merge sort. One dispatch sorts each tile in its workgroup, and each
    further one halves the number of sorted runs. Scratch is one more copy of the
    elements. `portable` has room for elements of 240 bytes.

    ```mlir
    %sorted = vyre.sort.by %values : !vyre.buffer<f32> less {
    ^bb0(%x: f32, %y: f32):
      %a = math.absf %x : f32
      %b = math.absf %y : f32
      %is_nearer = arith.cmpf olt, %a, %b : f32
      vyre.yield %is_nearer : i1
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$less);
  let assemblyFormat = portFormat # " `less` $less";
}

//===----------------------------------------------------------------------===//
// Sorted arrays
//===----------------------------------------------------------------------===//

def Vyre_CheckOrder : Vyre_Flag<"check_order", "Fail the run if an input is not sorted",
                                /*onCommandLine=*/true>;
defvar Vyre_SortedPair = [Vyre_FusingInput<"a", Vyre_T, "Sorted, least first">,
                          Vyre_FusingInput<"b", Vyre_T, "Sorted, least first">];

def Vyre_SearchSortedOp : Vyre_PortedOp<
    "search.sorted", "arrays::expandSearchSorted",
    [Vyre_Input<"keys", Vyre_T, "Sorted, least first">,
     Vyre_Input<"queries", Vyre_T, "What to look for, in any order">],
    [Vyre_Flag<"right", "Also count the keys that equal the query">, Vyre_IsSigned,
     Vyre_CheckOrder],
    [Vyre_Output<"indices", Vyre_Index, "The number of keys below each query", "queries">],
    Vyre_AllNumbers, [Vyre_IsMap]> {
  let summary = "Finds where each query belongs among sorted keys";
  let description = [{
    It is `std::lower_bound`, or with `right`, `std::upper_bound`. Numbers are in the
    order of `vyre.sort.radix`, but that -0 equals +0. If the keys are not sorted and
    there is no `check_order`, an index is still at most their length. The op is a
    `vyre.map` of `queries`, and fuses as one.

    ```mlir
    %indices = vyre.search.sorted %keys, %queries {right} : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_MergeOp : Vyre_PortedOp<
    "sort.merge", "(getLess().empty() ? arrays::expandMerge : arrays::expandMergeBy)",
    Vyre_SortedPair, [Vyre_IsSigned, Vyre_CheckOrder],
    [Vyre_FusingOutput<"merged", Vyre_T, "The elements of both, in order">],
    Vyre_AllNumbers, [Vyre_HasComparison]> {
  let summary = "Merges two sorted arrays";
  let description = [{
    Of equal elements, those of `a` come first. Numbers are in the order of
    `vyre.search.sorted`. With a comparison, which is as that of `vyre.sort.by`, the
    elements may be of any type. If an input is not sorted and there is no
    `check_order`, some elements may be repeated in place of others.

    ```mlir
    %merged = vyre.sort.merge %a, %b {is_signed} : !vyre.buffer<i32>
    %falling = vyre.sort.merge %c, %d : !vyre.buffer<i32> less {
    ^bb0(%x: i32, %y: i32):
      %is_above = arith.cmpi ugt, %x, %y : i32
      vyre.yield %is_above : i1
    }
    ```
  }];
  let regions = (region VariadicRegion<SizedRegion<1>>:$less);
  let takesRegions = false;
  let assemblyFormat = portFormat # " (`less` $less^)?";
}

class Vyre_SetOp<string name, string expansion, string count>
    : Vyre_PortedOp<"set." # name, "arrays::" # expansion, Vyre_SortedPair,
                    [Vyre_IsSigned, Vyre_CheckOrder],
                    [Vyre_Output<"result", Vyre_T, "Sorted, least first">],
                    Vyre_AllNumbers> {
  let description = "As `std::set_" # name # "`: a number that is m times in `a` and n times in `b` is\n"
      # count # " times in the result. The order is that of `vyre.search.sorted`.\n"
      # "Together the inputs may have fewer than 2^31 elements.\n\n"
      # "```mlir\n%result = vyre.set." # name # " %a, %b : !vyre.buffer<i32>\n```";
}

let summary = "The numbers in either of two sorted arrays" in
def Vyre_SetUnionOp : Vyre_SetOp<"union", "expandUnion", "max(m, n)">;
let summary = "The numbers in both of two sorted arrays" in
def Vyre_SetIntersectionOp : Vyre_SetOp<"intersection", "expandIntersection", "min(m, n)">;
let summary = "The numbers in one sorted array and not in another" in
def Vyre_SetDifferenceOp : Vyre_SetOp<"difference", "expandDifference", "max(m - n, 0)">;
