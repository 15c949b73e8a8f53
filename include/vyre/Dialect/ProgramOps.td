//===- ProgramOps.td - The host side -----------------------*- tablegen -*-===//

class Vyre_HostOp<string mnemonic, list<Trait> traits = []>
    : Vyre_Op<mnemonic, traits # [
        ParentOneOf<["::vyre::ProgramOp", "::vyre::RepeatOp"]>]>;

def Vyre_CapacityOp : Vyre_HostOp<"capacity", [Pure]> {
  let summary = "The number of elements that a buffer has room for";
  let description = [{
    The host knows every capacity. It is also the buffer's length, unless
    `vyre.set_length` gave it another.

    ```mlir
    %n = vyre.capacity %text : !vyre.buffer<i8>
    ```
  }];
  let arguments = (ins Vyre_BufferValue:$buffer);
  let results = (outs I64:$capacity);
  let assemblyFormat = "$buffer attr-dict `:` qualified(type($buffer))";
}

def Vyre_AllocOp : Vyre_HostOp<"alloc", [Pure]> {
  let summary = "A new buffer of zeros";
  let description = [{
    With `uninit` it is not zeroed, and an element must be written before it is
    read. The capacity may not depend on a repeat's trip number.

    ```mlir
    %counts = vyre.alloc %n : !vyre.buffer<i32>
    ```
  }];
  let arguments = (ins I64:$capacity, UnitAttr:$uninit);
  let results = (outs Vyre_BufferValue:$buffer);
  let assemblyFormat =
      "(`uninit` $uninit^)? $capacity attr-dict `:` qualified(type($buffer))";
}

def Vyre_AllocLikeOp : Vyre_HostOp<"alloc_like", [Pure]> {
  let summary = "A new buffer as long as the shortest of some others";
  let description = [{
    As `vyre.alloc`, with the least of their capacities and the least of their
    lengths.

    ```mlir
    %out = vyre.alloc_like uninit %in : !vyre.buffer<i8> -> !vyre.buffer<f32>
    ```
  }];
  let arguments = (ins Variadic<Vyre_BufferValue>:$models, UnitAttr:$uninit);
  let results = (outs Vyre_BufferValue:$buffer);
  let assemblyFormat = [{
    (`uninit` $uninit^)? $models attr-dict
    `:` qualified(type($models)) `->` qualified(type($buffer))
  }];
  let hasVerifier = 1;
}

def Vyre_EmbedOp : Vyre_HostOp<"embed", [
    Pure, TypesMatchWith<"the buffer holds the values' elements", "values", "buffer",
        "::vyre::BufferType::get(::llvm::cast<::mlir::ShapedType>($_self).getElementType())">]> {
  let summary = "A buffer of constants, which the bundle holds";
  let description = [{
    It is for weights, and for tables that are too large for `vyre.table`, up to
    1 GiB. If a program's constants come to 256 KiB or more, they are sent to
    the device in its first run, and stay there for as long as any call of the
    program exists. Fewer are sent in each run.

    ```mlir
    %primes = vyre.embed dense<[2, 3, 5, 7]> : tensor<4xi32>
    ```
  }];
  let arguments = (ins ElementsAttr:$values);
  let results = (outs Vyre_BufferValue:$buffer);
  let assemblyFormat = "$values attr-dict";
  let extraClassDeclaration = [{
    /// The elements as a buffer holds them.
    std::string getBytes();
  }];
  let hasVerifier = 1;
}

def Vyre_SetLengthOp : Vyre_HostOp<"set_length", [
    Pure, AllTypesMatch<["buffer", "result"]>]> {
  let summary = "Gives a buffer a length that a kernel computed";
  let description = [{
    `length` is a buffer of one `i32`, which is clamped to the capacity. Kernels
    and the program's caller then see that many elements. The length stays on
    the device, so it costs no round trip to the host.

    ```mlir
    %kept = vyre.set_length %out, %count : !vyre.buffer<f32>
    ```
  }];
  let arguments = (ins Vyre_BufferValue:$buffer, Vyre_BufferOf<32>:$length);
  let results = (outs Vyre_BufferValue:$result);
  let assemblyFormat =
      "$buffer `,` $length attr-dict `:` qualified(type($buffer))";
}

def Vyre_DispatchOp : Vyre_HostOp<"dispatch", [
    AlwaysSpeculatable, AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs a kernel over a grid";
  let description = [{
    The grid is one to three numbers of workgroups, and may be empty or larger
    than the device allows. Each argument for a `read_write` parameter is marked
    `inout`, and has a result: the buffer as the kernel left it.

    With `count`, a buffer of one `i32`, the grid's first extent is the lesser
    of the two, and the device dispatches it with no round trip to the host.
    `vyre-resolve-lengths` replaces `count` with `indirect`, a Vulkan indirect
    command that must not exceed the grid and that the runtime may ignore.

    The op has no effect but its results, unless it has `vyre.logs`.
    `vyre-prepare-messages` sets that if the kernel prints or asserts.

    ```mlir
    %filled = vyre.dispatch @fill[%groups](inout %out, %value)
        : !vyre.buffer<i32>, i32
    %next = vyre.dispatch @visit[%most] count %needed (%frontier, inout %found)
        : !vyre.buffer<i32>, !vyre.buffer<i32>
    ```
  }];
  let arguments = (ins
    FlatSymbolRefAttr:$kernel,
    Variadic<I64>:$grid,
    Optional<Vyre_BufferOf<32>>:$count,
    Optional<Vyre_BufferOf<32>>:$indirect,
    Variadic<AnyTypeOf<[Vyre_BufferValue, Vyre_Scalar]>>:$arguments,
    // The positions of the `inout` arguments, ascending.
    DenseI32ArrayAttr:$written
  );
  let results = (outs Variadic<Vyre_BufferValue>:$results);
  let builders = [
    OpBuilder<(ins "KernelOp":$kernel, "::mlir::ValueRange":$grid,
                   "::mlir::ValueRange":$arguments)>
  ];
  let assemblyFormat = [{
    $kernel `[` $grid `]` (` ` `count` $count^ ` `)?
    (` ` `indirect` $indirect^ ` `)? ``
    custom<DispatchArguments>($arguments, type($arguments), $written,
                              type($results))
    attr-dict
  }];
  let extraClassDeclaration = [{
    /// The result for an `inout` argument; null for any other operand.
    ::mlir::OpResult getTiedResult(::mlir::OpOperand &operand);
  }];
  let hasVerifier = 1;
}

def Vyre_RepeatOp : Vyre_HostOp<"repeat", [
    RecursiveMemoryEffects,
    RangedTypesMatchWith<"the results have the carried buffers' types",
                         "initial", "results", "$_self">]> {
  let summary = "Repeats a group of dispatches";
  let description = [{
    The body runs up to `count` times. It is given its trip number, from 0, and
    the carried buffers, and yields their next values, each with the capacity
    that it had. The results are their last values.

    `while` names a carried buffer of `i32`. The host reads its first element
    after each batch of trips, and stops if it is 0. So if it is not 0 among the
    results, the repeat reached `count`.

    A batch is one submission. `batch` gives its number of trips: by default 1
    with `while`, and all of them without. Use it to make fewer round trips on
    the way to a fixed point, or to keep long work under a driver's watchdog.

    ```mlir
    %labels, %unsettled = vyre.repeat %trip to %cap
        carry(%old = %seeds, %changed = %flag) while %changed batch 4
        : !vyre.buffer<i32>, !vyre.buffer<i32> {
      %clear = vyre.alloc %one : !vyre.buffer<i32>
      %new:2 = vyre.dispatch @relax[%groups](inout %old, inout %clear)
          : !vyre.buffer<i32>, !vyre.buffer<i32>
      vyre.yield %new#0, %new#1 : !vyre.buffer<i32>, !vyre.buffer<i32>
    }
    ```
  }];
  let arguments = (ins
    I64:$count,
    Variadic<Vyre_BufferValue>:$initial,
    // The position of the `while` buffer among the carried ones.
    OptionalAttr<ConfinedAttr<I32Attr, [IntNonNegative]>>:$flag,
    OptionalAttr<ConfinedAttr<I32Attr, [IntPositive]>>:$batch
  );
  let results = (outs Variadic<Vyre_BufferValue>:$results);
  let regions = (region SizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "::mlir::Value":$count, "::mlir::ValueRange":$initial)>
  ];
  let extraClassDeclaration = [{
    ::mlir::BlockArgument getTrip() { return getBody().getArgument(0); }
    ::mlir::Block::BlockArgListType getCarried() {
      return getBody().getArguments().drop_front();
    }
    ::mlir::Operation *getYield() { return getBody().front().getTerminator(); }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def Vyre_RequireOp : Vyre_HostOp<"require"> {
  let summary = "Fails the run with a message unless a condition holds";
  let description = [{
    ```mlir
    vyre.require %same, "keys and values differ in length"
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message);
  let assemblyFormat = "$condition `,` $message attr-dict";
}

def Vyre_FailIfOp : Vyre_HostOp<"fail_if"> {
  let summary = "Fails the run with a message if a kernel has raised a flag";
  let description = [{
    `flag` is a buffer of one `i32`, and the run fails unless that is 0. The
    host looks at it when it next waits for the device, so it costs no round
    trip, and the dispatches that follow may still run.

    ```mlir
    vyre.fail_if %is_unsorted, "the keys are not sorted"
    ```
  }];
  let arguments = (ins Vyre_BufferOf<32>:$flag, StrAttr:$message);
  let assemblyFormat = "$flag `,` $message attr-dict";
}
