//===- FunctionOps.td - Kernels, helpers and programs ------*- tablegen -*-===//

class Vyre_FunctionOp<string mnemonic> : Vyre_Op<mnemonic, [
    FunctionOpInterface, IsolatedFromAbove, HasParent<"::mlir::ModuleOp">,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  dag functionArguments = (ins
    SymbolNameAttr:$sym_name,
    OptionalAttr<StrAttr>:$sym_visibility,
    TypeAttrOf<FunctionType>:$function_type,
    StrArrayAttr:$arg_names,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs
  );
  let regions = (region SizedRegion<1>:$body);
  let skipDefaultBuilders = 1;
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;

  code functionDeclarations = [{
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::StringRef getArgName(unsigned position) {
      return ::llvm::cast<::mlir::StringAttr>(getArgNames()[position]);
    }
  }];
  let extraClassDeclaration = functionDeclarations;
}

def Vyre_KernelOp : Vyre_FunctionOp<"kernel"> {
  let summary = "Code that each invocation of a grid runs";
  let description = [{
    The parameters are buffers and scalars. Their names are part of the kernel:
    tools and hosts pass arguments by them. A kernel that is not `private` can
    be run alone.

    `full_subgroups` asks that every subgroup have all of its lanes, which are
    at least 4. The workgroup's first extent must then be a multiple of a
    subgroup size that the device offers. The attribute `vyre.min_subgroup_size`,
    an `i32`, asks for subgroups of at least that size. A device that cannot
    promise what a kernel asks for refuses it.

    Three attributes of a parameter are for a caller that runs the kernel alone,
    and change nothing that it computes. `vyre.signed` is as in a program.
    `vyre.record = T` says that the caller's elements are of the type `T`, each
    of which is several of the kernel's: so a kernel can access the fields of a
    struct one by one. `vyre.source_binding = array<i64: G, B>` gives the group
    and the binding that the buffer had in a shader.

    `vyre-widen-accesses` sets `widened_by(N)`: only the first 1/N of the
    workgroups along x then do anything, so a host may leave the rest out.

    ```mlir
    vyre.kernel @fill(%out: !vyre.buffer<i32, read_write>, %value: i32)
        workgroup_size(256) {
      %i = vyre.global_id x
      vyre.store %value, %out[%i] : !vyre.buffer<i32, read_write>
    }
    ```
  }];
  let arguments = !con(functionArguments, (ins
    ConfinedAttr<DenseI32ArrayAttr, [DenseArrayCount<3>]>:$workgroup_size,
    UnitAttr:$full_subgroups,
    OptionalAttr<ConfinedAttr<I32Attr, [IntMinValue<2>, IntMaxValue<16>]>>:$widened_by
  ));
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::TypeRange":$parameters,
                   "::llvm::ArrayRef<::llvm::StringRef>":$parameterNames,
                   "::llvm::ArrayRef<int32_t>":$workgroupSize)>
  ];
  let extraClassDeclaration = functionDeclarations # [{
    /// The invocations in a workgroup.
    uint64_t getNumInvocations();
    /// Adds a last parameter, and makes its name unique.
    ::mlir::BlockArgument appendParameter(::mlir::Type type,
                                          const ::llvm::Twine &name);
  }];
}

def Vyre_FuncOp : Vyre_FunctionOp<"func"> {
  let summary = "A helper that kernels call";
  let description = [{
    A helper takes values, buffers and arrays, and returns values. It may not
    call itself, directly or not. Every call is inlined, so each call site has
    its own copy of a workgroup array that the helper declares.

    ```mlir
    vyre.func @first(%data: !vyre.buffer<i32>) -> i32 {
      %zero = arith.constant 0 : i32
      %value = vyre.load %data[%zero] : !vyre.buffer<i32>
      vyre.return %value : i32
    }
    ```
  }];
  let arguments = functionArguments;
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name, "::mlir::FunctionType":$type)>
  ];
}

def Vyre_ProgramOp : Vyre_FunctionOp<"program"> {
  let summary = "A plan of dispatches";
  let description = [{
    A program takes buffers and scalars and returns buffers. Its buffers are
    values: an op that writes to one gives a new one, and the compiler updates
    in place whenever the old one is not used again. Its scalars are computed on
    the host before anything is dispatched.

    `state` lists buffers that the caller keeps from one run to the next. The
    program returns the new value of each, after its results, with the same
    capacity and no length of its own.

    A result with no name is called `result0`, `result1` and so on.

    `{vyre.signed}` after the type of a parameter or a result tells the caller
    that its integers are signed, and `{vyre.signed = array<i1: true, false>}`
    says so of each scalar of a vector or a struct. It changes nothing that the
    program computes: the ops have the sign. A result that comes straight from a
    library op gets the sign that the op gives it.

    `{vyre.shape = array<i64: -1, 3>}` tells the caller that a buffer is a
    [tensor](../tensors.md#calling-a-function) of those sizes, where -1 is dynamic.

    ```mlir
    vyre.program @decode(%text: !vyre.buffer<i8>) state(%seen: !vyre.buffer<i32>)
        -> (bytes: !vyre.buffer<i8>, status: !vyre.buffer<i32>) {
      %bytes, %status = vyre.decode.base64url %text
      vyre.return %bytes, %status, %seen
          : !vyre.buffer<i8>, !vyre.buffer<i32>, !vyre.buffer<i32>
    }
    ```
  }];
  let arguments = !con(functionArguments, (ins
    StrArrayAttr:$result_names,
    // The states are the last parameters.
    ConfinedAttr<I32Attr, [IntNonNegative]>:$num_states
  ));
  let builders = [OpBuilder<(ins "::llvm::StringRef":$name)>];
  let extraClassDeclaration = functionDeclarations # [{
    ::llvm::StringRef getResultName(unsigned position) {
      return ::llvm::cast<::mlir::StringAttr>(getResultNames()[position]);
    }
    ::mlir::Block::BlockArgListType getStates() {
      return getArguments().take_back(getNumStates());
    }
    /// Adds a parameter after the others, before the states.
    ::mlir::BlockArgument appendParameter(::mlir::Type type,
                                          ::llvm::StringRef name);
    ::mlir::BlockArgument appendState(::mlir::Type type,
                                      ::llvm::StringRef name);
    void appendResult(::mlir::Type type, ::llvm::StringRef name);
    /// Whether each scalar is stated to be signed. Empty if nothing is stated.
    ::llvm::SmallVector<bool> getArgSigns(unsigned position);
    ::llvm::SmallVector<bool> getResultSigns(unsigned position);
  }];
}

def Vyre_CallOp : Vyre_Op<"call", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a helper";
  let description = [{
    Any buffer may be passed where the helper only reads one.

    ```mlir
    %value = vyre.call @first(%data) : (!vyre.buffer<i32>) -> i32
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$arguments);
  let results = (outs Variadic<Vyre_Data>:$results);
  let assemblyFormat = [{
    $callee `(` $arguments `)` attr-dict
    `:` functional-type($arguments, $results)
  }];
}
