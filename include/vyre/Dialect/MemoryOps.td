//===- MemoryOps.td - Variables, arrays and accesses -------*- tablegen -*-===//

class Vyre_HoldsTypeOf<string var, string value> : TypesMatchWith<
    "the variable holds the type of the value", value, var,
    "::vyre::VarType::get($_self.getContext(), $_self)">;

def Vyre_VarOp : Vyre_Op<"var", [Vyre_HoldsTypeOf<"var", "initial">]> {
  let summary = "Declares a mutable variable";
  let description = [{
    Only `vyre.get` and `vyre.set` can use it.

    ```mlir
    %count = vyre.var %zero : i32
    ```
  }];
  let arguments = (ins Vyre_Data:$initial);
  let results = (outs Res<Vyre_VarType, "", [MemAlloc, MemWrite]>:$var);
  let assemblyFormat = "$initial attr-dict `:` type($initial)";
}

def Vyre_GetOp : Vyre_Op<"get", [Vyre_HoldsTypeOf<"var", "value">]> {
  let summary = "Reads a variable";
  let description = [{
    ```mlir
    %now = vyre.get %count : i32
    ```
  }];
  let arguments = (ins Arg<Vyre_VarType, "", [MemRead]>:$var);
  let results = (outs Vyre_Data:$value);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$var), [{
      build($_builder, $_state,
            ::llvm::cast<VarType>(var.getType()).getValueType(), var);
    }]>
  ];
  let assemblyFormat = "$var attr-dict `:` type($value)";
}

def Vyre_SetOp : Vyre_Op<"set", [Vyre_HoldsTypeOf<"var", "value">]> {
  let summary = "Writes a variable";
  let description = [{
    ```mlir
    vyre.set %count, %next : i32
    ```
  }];
  let arguments = (ins Arg<Vyre_VarType, "", [MemWrite]>:$var,
                       Vyre_Data:$value);
  let assemblyFormat = "$var `,` $value attr-dict `:` type($value)";
}

def Vyre_ArrayOp : Vyre_Op<"array"> {
  let summary = "Declares a workgroup or private array";
  let description = [{
    A workgroup array exists for the whole kernel and starts zeroed. A private
    array is zeroed each time that its declaration runs. With `uninit` neither
    is, and an element must be written before it is read.

    ```mlir
    %bins = vyre.array : !vyre.array<256 x i32, workgroup>
    %stack = vyre.array uninit : !vyre.array<64 x i32, private>
    ```
  }];
  let arguments = (ins UnitAttr:$uninit);
  let results = (outs Res<Vyre_ArrayType, "", [MemAlloc]>:$array);
  let assemblyFormat =
      "(`uninit` $uninit^)? attr-dict `:` qualified(type($array))";
  let hasVerifier = 1;
}

def Vyre_TableOp : Vyre_Op<"table", [
    Pure, DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let summary = "A constant array of scalars";
  let description = [{
    The result's type is `!vyre.array<N x T, constant>`.

    ```mlir
    %primes = vyre.table dense<[2, 3, 5, 7]> : tensor<4xi32>
    ```
  }];
  let arguments = (ins ElementsAttr:$values);
  let results = (outs Vyre_ArrayType:$array);
  let assemblyFormat = "$values attr-dict";
}

def Vyre_LengthOp : Vyre_Op<"length", [Pure]> {
  let summary = "The number of elements in a buffer or an array";
  let description = [{
    ```mlir
    %n = vyre.length %text : !vyre.buffer<i8>
    ```
  }];
  let arguments = (ins Vyre_Memory:$memory);
  let results = (outs I32:$length);
  let assemblyFormat = "$memory attr-dict `:` type($memory)";
  let hasFolder = 1;
}

def Vyre_LoadOp : Vyre_Op<"load"> {
  let summary = "Reads one element, or a run of them";
  let description = [{
    The index is unsigned. An element out of bounds reads as 0.

    With several results, up to 64, the op reads that many consecutive elements.
    It uses accesses of up to 128 bits where the run is aligned and in bounds.

    ```mlir
    %byte = vyre.load %text[%i] : !vyre.buffer<i8>
    %run:4 = vyre.load %values[%i] : !vyre.buffer<f32>
    ```
  }];
  let arguments = (ins Arg<Vyre_Memory, "", [MemRead]>:$memory, I32:$index);
  let results = (outs Variadic<Vyre_Data>:$values);
  let builders = [
    OpBuilder<(ins "::mlir::Value":$memory, "::mlir::Value":$index,
                   CArg<"unsigned", "1">:$count)>
  ];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Vyre_StoreOp : Vyre_Op<"store"> {
  let summary = "Writes one element, or a run of them";
  let description = [{
    The counterpart of `vyre.load`. An element out of bounds is dropped.
    Different invocations may store to neighbouring bytes.

    ```mlir
    vyre.store %byte, %out[%i] : !vyre.buffer<i8, read_write>
    vyre.store %a, %b, %c, %d, %values[%i] : !vyre.buffer<f32, read_write>
    ```
  }];
  let arguments = (ins Variadic<Vyre_Data>:$values,
                       Arg<Vyre_Memory, "", [MemWrite]>:$memory, I32:$index);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Vyre_Words : AnyTypeOf<[I32, FixedVectorOfLengthAndType<[2, 4], [I32]>],
                           "i32, vector<2xi32> or vector<4xi32>">;

def Vyre_LoadWordsOp : Vyre_Op<"load_words"> {
  let summary = "Reads a run of elements as little-endian words";
  let description = [{
    As `vyre.load` of the elements that fill the result, whose size must be a
    multiple of theirs. The index counts elements.

    ```mlir
    %sixteen = vyre.load_words %text[%i] : !vyre.buffer<i8> -> vector<4xi32>
    ```
  }];
  let arguments = (ins Arg<Vyre_Memory, "", [MemRead]>:$memory, I32:$index);
  let results = (outs Vyre_Words:$words);
  let assemblyFormat =
      "$memory `[` $index `]` attr-dict `:` type($memory) `->` type($words)";
  let hasVerifier = 1;
}

def Vyre_StoreWordsOp : Vyre_Op<"store_words"> {
  let summary = "Writes little-endian words as a run of elements";
  let description = [{
    The counterpart of `vyre.load_words`.

    ```mlir
    vyre.store_words %four, %out[%i] : i32 -> !vyre.buffer<i8, read_write>
    ```
  }];
  let arguments = (ins Vyre_Words:$words,
                       Arg<Vyre_Memory, "", [MemWrite]>:$memory, I32:$index);
  let assemblyFormat = [{
    $words `,` $memory `[` $index `]` attr-dict
    `:` type($words) `->` type($memory)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

def Vyre_AtomicInteger : AnyTypeOf<[I32, I64], "i32 or i64">;
def Vyre_AtomicNumber : AnyTypeOf<[I8, I16, I32, I64, F16, BF16, F32, F64],
                                  "a scalar other than i1">;

class Vyre_AtomicBase<string mnemonic, list<string> elements>
    : Vyre_Op<mnemonic, !foreach(element, elements, TypesMatchWith<
        element # " has the element type", "memory", element,
        "::vyre::getMemoryElementType($_self)">)> {
  // An atomic load counts as a write too, or a loop that waits on one would be
  // dead code.
  dag address = (ins Arg<Vyre_Memory, "", [MemRead, MemWrite]>:$memory,
                     I32:$index);
  let hasVerifier = 1;
}

def Vyre_AtomicOp : Vyre_AtomicBase<"atomic", ["value", "old"]> {
  let summary = "Updates an element atomically and gives its old value";
  let description = [{
    The kinds for integers are `add`, `and`, `or`, `xor`, `minu`, `mins`,
    `maxu`, `maxs` and `exchange`. Those for floats are `add`, `exchange`, and
    `minf` and `maxf`, which pass over a NaN.

    Every atomic op works on any scalar but `i1`, in a `read_write` buffer or a
    workgroup array. One of 64 bits needs a target with `int64_atomics`. It is
    relaxed: it orders no other access. Out of bounds, it gives 0 and writes
    nothing.

    ```mlir
    %ticket = vyre.atomic add %next[%zero], %one : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = !con((ins Vyre_AtomicKind:$kind), address,
                       (ins Vyre_AtomicNumber:$value));
  let results = (outs Vyre_AtomicNumber:$old);
  let assemblyFormat =
      "$kind $memory `[` $index `]` `,` $value attr-dict `:` type($memory)";
}

def Vyre_AtomicLoadOp : Vyre_AtomicBase<"atomic_load", ["value"]> {
  let summary = "Reads an element atomically";
  let description = [{
    ```mlir
    %flag = vyre.atomic_load %flags[%i] : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = address;
  let results = (outs Vyre_AtomicNumber:$value);
  let assemblyFormat = "$memory `[` $index `]` attr-dict `:` type($memory)";
}

def Vyre_LoadStaleOp : Vyre_Op<"load_stale", [TypesMatchWith<
    "value has the element type", "memory", "value",
    "::vyre::getMemoryElementType($_self)">]> {
  let summary = "Reads a word that atomics may be updating, perhaps out of date";
  let description = [{
    The result is some value that the element has held since the last plain
    store to it, or else since the kernel began. It may be older than what the
    invocation has already seen or written there atomically, so never wait for
    it to change. Not even a fence makes it order other accesses.

    It costs what a plain load does, where `vyre.atomic_load` costs an update.
    It does not race with atomics, but does with a plain store.

    ```mlir
    %parent = vyre.load_stale %parents[%i] : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = (ins Arg<Vyre_Memory, "", [MemRead]>:$memory, I32:$index);
  let results = (outs I32:$value);
  let assemblyFormat = "$memory `[` $index `]` attr-dict `:` type($memory)";
  let hasVerifier = 1;
}

def Vyre_AtomicStoreOp : Vyre_AtomicBase<"atomic_store", ["value"]> {
  let summary = "Writes an element atomically";
  let description = [{
    ```mlir
    vyre.atomic_store %one, %flags[%i] : !vyre.buffer<i32, read_write>
    ```
  }];
  let arguments = !con((ins Vyre_AtomicNumber:$value), address);
  let assemblyFormat =
      "$value `,` $memory `[` $index `]` attr-dict `:` type($memory)";
}

def Vyre_CompareExchangeOp
    : Vyre_AtomicBase<"compare_exchange", ["expected", "desired", "old"]> {
  let summary = "Writes an element atomically if it holds an expected value";
  let description = [{
    The result is the old value. The op never fails spuriously. Floats are
    compared by their bits.

    ```mlir
    %old = vyre.compare_exchange %owner[%i], %nobody, %me
        : !vyre.array<64 x i32, workgroup>
    ```
  }];
  let arguments = !con(address, (ins Vyre_AtomicNumber:$expected,
                                     Vyre_AtomicNumber:$desired));
  let results = (outs Vyre_AtomicNumber:$old);
  let assemblyFormat = [{
    $memory `[` $index `]` `,` $expected `,` $desired attr-dict
    `:` type($memory)
  }];
}

def Vyre_MemRefCompareExchangeOp : Vyre_Op<"memref_compare_exchange",
    !foreach(element, ["expected", "desired", "old"], TypesMatchWith<
        element # " has the element type", "memref", element,
        "::llvm::cast<::mlir::MemRefType>($_self).getElementType()">)> {
  let summary = "What `vyre.compare_exchange` becomes in a `gpu.func`";
  let description = [{
    The `memref` dialect has no such op. The indices must be in bounds.

    ```mlir
    %old = vyre.memref_compare_exchange %words[%i], %a, %b : memref<?xi32>
    ```
  }];
  let arguments = (ins
    Arg<MemRefOf<[I32, I64]>, "", [MemRead, MemWrite]>:$memref,
    Variadic<Index>:$indices,
    Vyre_AtomicInteger:$expected,
    Vyre_AtomicInteger:$desired
  );
  let results = (outs Vyre_AtomicInteger:$old);
  let assemblyFormat = [{
    $memref `[` $indices `]` `,` $expected `,` $desired attr-dict
    `:` type($memref)
  }];
  let hasVerifier = 1;
}
