//===- MatrixOps.td - Cooperative matrices -----------------*- tablegen -*-===//

class Vyre_MatrixOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<"matrix." # mnemonic, traits # [Vyre_Invocation]>;

class Vyre_IsElementOf<string element, string matrix> : TypesMatchWith<
    element # " has the matrix's element type", matrix, element,
    "::llvm::cast<::vyre::MatrixType>($_self).getElementType()">;

def Vyre_MatrixSplatOp : Vyre_MatrixOp<"splat", [
    Pure, Vyre_IsElementOf<"value", "result">]> {
  let summary = "A matrix whose elements are all one value";
  let description = [{
    ```mlir
    %zeros = vyre.matrix.splat %zero : !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins Vyre_Scalar:$value);
  let results = (outs Vyre_MatrixType:$result);
  let assemblyFormat = "$value attr-dict `:` qualified(type($result))";
}

def Vyre_MatrixLoadOp : Vyre_MatrixOp<"load"> {
  let summary = "Reads a matrix";
  let description = [{
    Its first element is at the index, and each row starts `stride` elements
    after the one before, or each column does. A matrix that is not wholly in
    bounds reads as zeros.

    ```mlir
    %left = vyre.matrix.load %tile[%i] stride 72
        : !vyre.array<4608 x f16, workgroup> -> !vyre.matrix<16x16xf16, left>
    ```
  }];
  let arguments = (ins Arg<Vyre_Memory, "", [MemRead]>:$memory, I32:$index,
                       I32Attr:$stride, UnitAttr:$column_major);
  let results = (outs Vyre_MatrixType:$matrix);
  let assemblyFormat = [{
    $memory `[` $index `]` `stride` $stride (`column_major` $column_major^)?
    attr-dict `:` type($memory) `->` qualified(type($matrix))
  }];
  let hasVerifier = 1;
}

def Vyre_MatrixStoreOp : Vyre_MatrixOp<"store"> {
  let summary = "Writes a matrix";
  let description = [{
    The counterpart of `vyre.matrix.load`. A matrix that is not wholly in bounds
    is dropped. Which invocation writes an element is unspecified, so a barrier
    must come before anything reads it.

    ```mlir
    vyre.matrix.store %sum, %out[%i] stride 64 column_major
        : !vyre.matrix<16x16xf32, sum> -> !vyre.buffer<f32, read_write>
    ```
  }];
  let arguments = (ins Vyre_MatrixType:$matrix,
                       Arg<Vyre_Memory, "", [MemWrite]>:$memory, I32:$index,
                       I32Attr:$stride, UnitAttr:$column_major);
  let assemblyFormat = [{
    $matrix `,` $memory `[` $index `]` `stride` $stride
    (`column_major` $column_major^)? attr-dict `:` qualified(type($matrix)) `->`
    type($memory)
  }];
  let hasVerifier = 1;
}

def Vyre_MatrixMultiplyAddOp : Vyre_MatrixOp<"multiply_add", [
    Pure, AllTypesMatch<["sum", "result"]>]> {
  let summary = "Adds the product of two matrices to a third";
  let description = [{
    The factors' elements may be narrower than the sum's. Integers are extended
    with their signs, unless they are `unsigned`, and wrap. Floats are added in
    any order, and rounded as the device's matrix unit does.

    ```mlir
    %next = vyre.matrix.multiply_add %left, %right, %sum
        : !vyre.matrix<16x16xf16, left>, !vyre.matrix<16x16xf16, right>,
          !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins Vyre_MatrixType:$left, Vyre_MatrixType:$right,
                       Vyre_MatrixType:$sum, UnitAttr:$is_unsigned);
  let results = (outs Vyre_MatrixType:$result);
  let assemblyFormat = [{
    (`unsigned` $is_unsigned^)? $left `,` $right `,` $sum attr-dict `:`
    qualified(type($left)) `,` qualified(type($right)) `,` qualified(type($sum))
  }];
  let hasVerifier = 1;
}

def Vyre_MatrixConvertOp : Vyre_MatrixOp<"convert", [Pure]> {
  let summary = "Converts a matrix's floats to another width";
  let description = [{
    ```mlir
    %wide = vyre.matrix.convert %narrow
        : !vyre.matrix<16x16xf16, sum> to !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins Vyre_MatrixType:$matrix);
  let results = (outs Vyre_MatrixType:$result);
  let assemblyFormat = [{
    $matrix attr-dict `:` qualified(type($matrix)) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Vyre_MatrixLengthOp : Vyre_MatrixOp<"length", [Pure]> {
  let summary = "How many elements of a matrix this invocation holds";
  let description = [{
    Which they are depends on the target, and several invocations may hold one.
    They are the same in all matrices of one type, so a loop that extracts and
    inserts each can compute any element-wise op.

    ```mlir
    %n = vyre.matrix.length !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins TypeAttrOf<Vyre_MatrixType>:$matrix_type);
  let results = (outs I32:$length);
  let assemblyFormat = "$matrix_type attr-dict";
}

def Vyre_MatrixExtractOp : Vyre_MatrixOp<"extract", [
    Pure, Vyre_IsElementOf<"value", "matrix">]> {
  let summary = "One of the elements that this invocation holds";
  let description = [{
    The position is taken modulo `vyre.matrix.length`.

    ```mlir
    %x = vyre.matrix.extract %sum[%i] : !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins Vyre_MatrixType:$matrix, I32:$position);
  let results = (outs Vyre_Scalar:$value);
  let assemblyFormat =
      "$matrix `[` $position `]` attr-dict `:` qualified(type($matrix))";
}

def Vyre_MatrixInsertOp : Vyre_MatrixOp<"insert", [
    Pure, Vyre_IsElementOf<"value", "matrix">,
    AllTypesMatch<["matrix", "result"]>]> {
  let summary = "Replaces one of the elements that this invocation holds";
  let description = [{
    The counterpart of `vyre.matrix.extract`.

    ```mlir
    %next = vyre.matrix.insert %x, %sum[%i] : !vyre.matrix<16x16xf32, sum>
    ```
  }];
  let arguments = (ins Vyre_Scalar:$value, Vyre_MatrixType:$matrix,
                       I32:$position);
  let results = (outs Vyre_MatrixType:$result);
  let assemblyFormat = [{
    $value `,` $matrix `[` $position `]` attr-dict `:` qualified(type($matrix))
  }];
}

def Vyre_MemRefMatrixLoadOp : Vyre_Op<"memref_matrix_load"> {
  let summary = "What `vyre.matrix.load` becomes in a `gpu.func`";
  let description = [{
    The matrix must be in bounds, and aligned to 16 bytes. The stride counts
    steps of the first index.

    ```mlir
    %left = vyre.memref_matrix_load %words[%i] stride 8
        : memref<?xi32> -> !vyre.matrix<16x16xf16, left>
    ```
  }];
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$memref, Index:$index,
                       I32Attr:$stride, UnitAttr:$column_major);
  let results = (outs Vyre_MatrixType:$matrix);
  let assemblyFormat = [{
    $memref `[` $index `]` `stride` $stride (`column_major` $column_major^)?
    attr-dict `:` type($memref) `->` qualified(type($matrix))
  }];
}

def Vyre_MemRefMatrixStoreOp : Vyre_Op<"memref_matrix_store"> {
  let summary = "What `vyre.matrix.store` becomes in a `gpu.func`";
  let description = [{
    ```mlir
    vyre.memref_matrix_store %sum, %words[%i] stride 16
        : !vyre.matrix<16x16xf32, sum> -> memref<?xi32>
    ```
  }];
  let arguments = (ins Vyre_MatrixType:$matrix,
                       Arg<AnyMemRef, "", [MemWrite]>:$memref, Index:$index,
                       I32Attr:$stride, UnitAttr:$column_major);
  let assemblyFormat = [{
    $matrix `,` $memref `[` $index `]` `stride` $stride
    (`column_major` $column_major^)? attr-dict `:` qualified(type($matrix)) `->`
    type($memref)
  }];
}
