//===- Ops.td - Buffers, and moving their elements ---------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_BufferCopyOp : Vyre_PortedOp<
    "buffer.copy", "buffer::expandCopy",
    [Vyre_Input<"values", Vyre_T, "What to copy">], [],
    [Vyre_Output<"copy", Vyre_T, "The same elements", "values">], Vyre_AllNumbers,
    [Vyre_IsMap]> {
  let summary = "Copies a buffer";
  let description = [{
    It is a `vyre.map`, and fuses as one. A program seldom needs it, since its
    buffers are values.

    ```mlir
    %copy = vyre.buffer.copy %values : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_BufferFillOp : Vyre_PortedOp<
    "buffer.fill", "buffer::expandFill",
    [Vyre_ElementInput<"value", "What every element is">,
     Vyre_ScalarInput<"count", I32, "The number of elements", false>], [],
    [Vyre_Output<"values", Vyre_T, "The new buffer">], Vyre_AllNumbers> {
  let summary = "A new buffer of one value";
  let description = [{
    ```mlir
    %ones = vyre.buffer.fill %one count(%n) : f32
    ```
  }];
}

def Vyre_DataIotaOp : Vyre_PortedOp<
    "data.iota", "buffer::expandIota",
    [Vyre_ScalarInput<"count", I32, "The number of elements", false>,
     Vyre_ElementInput<"start", "The first element; by default, 0", true>,
     Vyre_ElementInput<"step", "From each to the next; by default, 1", true>], [],
    [Vyre_FusingOutput<"values", Vyre_T, "The new buffer">], Vyre_AllNumbers> {
  let summary = "A new buffer of evenly spaced numbers";
  let description = [{
    Element `i` is `start + i * step`, so errors of rounding do not add up. Integers
    wrap. `f16` and `bf16` are computed in `f32`, and rounded once more.

    ```mlir
    %indices = vyre.data.iota %n : !vyre.buffer<i32>
    %times = vyre.data.iota %n start(%first) step(%period) : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_DataAdjacentDifferenceOp : Vyre_PortedOp<
    "data.adjacent_difference", "buffer::expandAdjacentDifference",
    [Vyre_FusingInput<"values", Vyre_T, "The numbers">], [],
    [Vyre_FusingOutput<"differences", Vyre_T, "Each less the one before it">],
    Vyre_AllNumbers> {
  let summary = "Subtracts from each number the one before it";
  let description = [{
    The first difference is the first number. Integers wrap, so that
    `vyre.scan.prefix_sum` undoes it.

    ```mlir
    %gaps = vyre.data.adjacent_difference %times : !vyre.buffer<i64>
    ```
  }];
}

def Vyre_BufferByteSwapOp : Vyre_PortedOp<
    "buffer.byte_swap", "buffer::expandByteSwap",
    [Vyre_Input<"values", Vyre_T, "Numbers of one byte order">], [],
    [Vyre_Output<"swapped", Vyre_T, "The numbers in the other byte order",
                 "values">],
    Vyre_AllNumbers,
    [Vyre_IsMap]> {
  let summary = "Reverses the bytes of each element";
  let description = [{
    It is a `vyre.map`, and fuses as one.

    ```mlir
    %native = vyre.buffer.byte_swap %big_endian : !vyre.buffer<i16>
    ```
  }];
}

def Vyre_BufferEqualOp : Vyre_PortedOp<
    "buffer.equal", "buffer::expandEqual",
    [Vyre_Input<"left", Vyre_I8, "Some bytes">,
     Vyre_Input<"right", Vyre_I8, "Some others">], [],
    [Vyre_Output<"equal", Vyre_I32, "1 or 0">,
     Vyre_Output<"offset", Vyre_I32, "The first difference, or 2^32 - 1">]> {
  let summary = "Compares two buffers of bytes";
  let description = [{
    If one is the start of the other, they differ where it ends.

    ```mlir
    %equal, %offset = vyre.buffer.equal %left, %right
    ```
  }];
}

defvar Vyre_ByteSearch = [
    Vyre_Input<"data", Vyre_I8, "The bytes to search">,
    Vyre_ScalarInput<"byte", I8, "What to look for", false>];

def Vyre_BufferFindByteOp : Vyre_PortedOp<
    "buffer.find_byte", "buffer::expandFindByte", Vyre_ByteSearch, [],
    [Vyre_Output<"offset", Vyre_I32, "The first place, or 2^32 - 1">]> {
  let summary = "Finds the first occurrence of a byte";
  let description = [{
    ```mlir
    %offset = vyre.buffer.find_byte %text byte(%newline)
    ```
  }];
}

def Vyre_BufferCountByteOp : Vyre_PortedOp<
    "buffer.count_byte", "buffer::expandCountByte", Vyre_ByteSearch, [],
    [Vyre_Output<"count", Vyre_I32, "One element">]> {
  let summary = "Counts the occurrences of a byte";
  let description = [{
    ```mlir
    %lines = vyre.buffer.count_byte %text byte(%newline)
    ```
  }];
}

def Vyre_BufferReplaceByteOp : Vyre_PortedOp<
    "buffer.replace_byte", "buffer::expandReplaceByte",
    Vyre_ByteSearch # [Vyre_ScalarInput<"replacement", I8, "What to put in its place", false>],
    [], [Vyre_Output<"replaced", Vyre_I8, "As many bytes as 'data' has">]> {
  let summary = "Replaces every occurrence of a byte";
  let description = [{
    ```mlir
    %lines = vyre.buffer.replace_byte %names byte(%nul) replacement(%newline)
    ```
  }];
}

def Vyre_BufferCopyRangesOp : Vyre_PortedOp<
    "buffer.copy_ranges", "buffer::expandCopyRanges",
    [Vyre_Input<"data", Vyre_I8, "The bytes to copy from">,
     Vyre_Input<"starts", Vyre_Index, "Where each range starts">,
     Vyre_Input<"ends", Vyre_Index, "The offset after each">,
     Vyre_CapacityInput<"The most bytes to give; vyre-run finds it">], [],
    [Vyre_Output<"bytes", Vyre_I8, "The ranges, one after another">,
     Vyre_StatusWith<": the number of bytes. Code 5 means that it is over 'capacity'">]> {
  let summary = "Joins some ranges of bytes, such as matches, tokens or lines";
  let description = [{
    The ranges may overlap, and come in any order. One that passes the end of `data` is
    cut there, and one that ends before it starts is empty. The work is spread over the
    device whatever their lengths. Scratch is two words for each range.

    ```mlir
    %bytes, %status = vyre.buffer.copy_ranges %text, %starts, %ends capacity(%n)
    ```
  }];
  let explain = "buffer::explainCopyRanges";
}

//===----------------------------------------------------------------------===//
// Moving elements
//===----------------------------------------------------------------------===//

def Vyre_DataGatherOp : Vyre_PortedOp<
    "data.gather", "buffer::expandGather",
    [Vyre_Input<"values", Vyre_T, "What to pick from">,
     Vyre_Input<"indices", Vyre_Index, "Which to pick">], [],
    [Vyre_Output<"gathered", Vyre_T, "A value for each index", "indices">],
    Vyre_AllNumbers,
    [Vyre_IsMap]> {
  let summary = "Picks elements by their indices";
  let description = [{
    An index out of range gives 0. It is a `vyre.map` of `indices`, and fuses as
    one.

    ```mlir
    %picked = vyre.data.gather %values, %indices : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_DataScatterOp : Vyre_PortedOp<
    "data.scatter", "buffer::expandScatter",
    [Vyre_Input<"values", Vyre_T, "What to place">,
     Vyre_Input<"indices", Vyre_Index, "Where each goes">,
     Vyre_ScalarInput<"count", I32,
                      "The number of places; by default, that of values">], [],
    [Vyre_Output<"scattered", Vyre_T, "An element for each place">],
    Vyre_AllNumbers, [Vyre_IsMap]> {
  let summary = "Places elements at their indices";
  let description = [{
    Of several values for one place, the last wins. A place with none is 0, and
    an index out of range is dropped. The op ends in a `vyre.map`, which fuses
    with its consumer. Scratch is a word for each place.

    ```mlir
    %placed = vyre.data.scatter %values, %indices count(%n) : !vyre.buffer<f32>
    ```
  }];
}

defvar Vyre_Flagged = [
    Vyre_FusingInput<"values", Vyre_T, "What to choose from">,
    Vyre_FusingInput<"flags", Vyre_Byte<"Plain">, "For each value, 0 to leave it out">];
def Vyre_Kept : Vyre_Output<"kept", Vyre_T, "The chosen values, in order">;

def Vyre_DataCompactOp : Vyre_PortedOp<
    "data.compact", "buffer::expandCompact", Vyre_Flagged, [], [Vyre_Kept],
    Vyre_AllNumbers> {
  let summary = "Keeps the flagged elements";
  let description = [{
    It makes one pass, and the length stays on the device. To keep by a
    predicate, make the flags with a `vyre.map`: it is fused.

    ```mlir
    %kept = vyre.data.compact %values, %flags : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_DataPartitionOp : Vyre_PortedOp<
    "data.partition", "buffer::expandPartition", Vyre_Flagged, [],
    [Vyre_Kept, Vyre_Output<"rest", Vyre_T, "The others, in order">],
    Vyre_AllNumbers> {
  let summary = "Separates the flagged elements from the rest";
  let description = [{
    As `vyre.data.compact`, with both sides.

    ```mlir
    %kept, %rest = vyre.data.partition %values, %flags : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_DataPartition3Op : Vyre_PortedOp<
    "data.partition3", "buffer::expandPartition3",
    [Vyre_FusingInput<"values", Vyre_T, "What to separate">,
     Vyre_FusingInput<"classes", Vyre_Byte<"Plain">, "For each value, 0, 1 or 2">], [],
    [Vyre_Output<"first", Vyre_T, "Those of class 0, in order">,
     Vyre_Output<"second", Vyre_T, "Those of class 1, in order">,
     Vyre_Output<"third", Vyre_T, "Those of class 2, in order">], Vyre_AllNumbers> {
  let summary = "Separates elements into three classes";
  let description = [{
    It makes one pass, and the lengths stay on the device. Any other class fails the
    run.

    ```mlir
    %below, %at, %above = vyre.data.partition3 %values, %classes : !vyre.buffer<f32>
    ```
  }];
}

let role = "Columns" in
def Vyre_Columns : Vyre_ScalarInput<
    "columns", I32, "The length of a row; vyre-run takes it from a matrix", false>;

def Vyre_DataTransposeOp : Vyre_PortedOp<
    "data.transpose", "buffer::expandTranspose",
    [Vyre_Input<"values", Vyre_T, "A matrix, row by row">, Vyre_Columns], [],
    [Vyre_Output<"transposed", Vyre_T, "The same, column by column", "values">],
    Vyre_AllNumbers> {
  let summary = "Transposes a matrix";
  let description = [{
    The run fails with a message unless the capacity is a whole number of rows.
    If a length from the device ends within a row, that row is left out.

    ```mlir
    %transposed = vyre.data.transpose %matrix columns(%n) : !vyre.buffer<f32>
    ```
  }];
}
