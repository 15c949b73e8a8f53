//===- Passes.td - Passes within a level -------------------*- tablegen -*-===//

#ifndef VYRE_TRANSFORMS_PASSES_TD
#define VYRE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class Vyre_Pass<string flag, string op = ""> : Pass<flag, op> {
  let dependentDialects = ["::vyre::VyreDialect"];
}

class Vyre_ModulePass<string flag> : Vyre_Pass<flag, "::mlir::ModuleOp">;

//===----------------------------------------------------------------------===//
// On the core IR
//===----------------------------------------------------------------------===//

def SetTargetPass : Vyre_ModulePass<"vyre-set-target"> {
  let summary = "Names the target that later passes compile for";
  let description = [{
    Sets the module's `vyre.target`. A module with none is compiled for
    `portable`.

    With `others`, host code embeds a variant for `target` and for each of those,
    in that order of preference. They go in `vyre.variants`. One launch must suit
    them all, so `vyre.target`, for which kernels are imported, is then what they
    have in common.
  }];
  let options = [
    Option<"target", "target", "std::string", "\"portable\"",
           "A target, such as portable+int64">,
    ListOption<"others", "others", "std::string", "Further targets">
  ];
}

def ExpandComplexPass : Vyre_ModulePass<"vyre-expand-complex"> {
  let summary = "Computes on the parts of complex numbers";
  let description = [{
    Afterwards the only ops of the `complex` dialect are `create`, `re` and `im`.
    It runs before anything is folded, since that dialect's folders take
    `log(exp(z))` for `z`.
  }];
}

def EmulateMatricesPass : Vyre_ModulePass<"vyre-emulate-matrices"> {
  let summary = "Turns cooperative matrices into lists of scalars";
  let description = [{
    A kernel keeps its matrices if the target's matrix units can take them all:
    they are 16 by 16, of `f16` with sums of `f16` or `f32`; their strides and
    indices are evidently multiples of 16 bytes; and the kernel has no message,
    `vyre.if` or `vyre.loop`. A remark says what stood in the way.
  }];
}

def UnrollVectorsPass : Vyre_ModulePass<"vyre-unroll-vectors"> {
  let dependentDialects = [
    "::mlir::gpu::GPUDialect",
    "::mlir::ub::UBDialect",
    "::vyre::VyreDialect"
  ];
  let summary = "Leaves only vectors of 2 to 4 lanes, and simple ops on them";
  let description = [{
    Upstream's patterns lower `vector.contract`, `multi_reduction`, `transpose`,
    masks and the like. A vector of any other shape then becomes its scalars. A
    function that has none of these is left as it is.
  }];
}

def RoundUpIntegersPass : Vyre_ModulePass<"vyre-round-up-integers"> {
  let dependentDialects = ["::mlir::gpu::GPUDialect", "::vyre::VyreDialect"];
  let summary = "Holds each integer in 1, 8, 16, 32 or 64 bits";
  let description = [{
    An `i4` becomes an `i8` whose upper bits are clear, an `i24` an `i32`, and so
    on. Ops still wrap, saturate and shift at the old width. It follows
    `vyre-unroll-vectors`, which splits the vectors of such integers.
  }];
}

def CheckPass : Vyre_ModulePass<"vyre-check"> {
  let summary = "Refuses what the lowering does not define";
  let description = [{
    Reports, at its source, an op or a type that kernels or programs cannot
    use, recursion, and a module past the limits on nesting, call depth and
    size. Later passes assume that it has run.
  }];
}

def MarkLoopsPass : Vyre_ModulePass<"vyre-mark-loops"> {
  let summary = "Gives each loop that may not end a side effect";
  let description = [{
    Each `vyre.loop` and `scf.while` gets a `vyre.side_effect`. It runs before
    `vyre-expand-library`, whose own loops all end.
  }];
}

def ExpandLibraryPass : Vyre_ModulePass<"vyre-expand-library"> {
  let summary = "Replaces library ops with kernels and dispatches";
  let description = [{
    Each op builds its own replacement for the module's target, through
    `LibraryOpInterface`.
  }];
  let options = [
    Option<"isEarly", "early", "bool", "false",
           "Expand only the ops of kernels and those that are maps">
  ];
}

def PrepareMessagesPass : Vyre_ModulePass<"vyre-prepare-messages"> {
  let dependentDialects = ["::mlir::gpu::GPUDialect", "::vyre::VyreDialect"];
  let summary = "Keeps the dispatches of kernels that print or assert";
  let description = [{
    Each gets `vyre.logs`, so that it runs even if its results are unused. A
    `vector.print` becomes a `gpu.printf`, while its operand's type still says
    how it prints.
  }];
}

def TotalizePass : Vyre_ModulePass<"vyre-totalize"> {
  let summary = "Gives upstream's partial ops a result for every operand";
  let description = [{
    Divisions, shifts and float-to-integer conversions become vyre's, overflow
    flags go and so do fast-math flags but `afn` and `contract`, a vector's lane
    out of range reads as 0 and is not written, `index` becomes `i32`, and
    `scf.for` becomes an `scf.while` that cannot overflow. It runs before
    anything folds.
  }];
}

def LowerExitsPass : Vyre_ModulePass<"vyre-lower-exits"> {
  let summary = "Turns vyre.if, vyre.loop and their exits into scf";
  let description = [{
    An exit sets flags, in variables, and the code that it would skip runs only
    if they are clear. Each function is left with one return, at its end.
  }];
}

def InlinePass : Vyre_ModulePass<"vyre-inline"> {
  let summary = "Inlines every call and removes the helpers";
  let description = "It follows `vyre-lower-exits`.";
}

def KeepLoopsPass : Vyre_Pass<"vyre-keep-loops", "::vyre::KernelOp"> {
  let summary = "Makes a store depend on each loop that has a side effect";
  let description = [{
    Each `vyre.side_effect` becomes a rotation of a word that has one bit set.
    The kernel ends in a store that runs only if the word has two. That never
    happens, but a driver must run the loops to find out. A loop that plainly
    counts to an end is spared that. It follows `vyre-inline`, and sees counters
    only after `vyre-promote-variables`, which must then run again.
  }];
}

def PromoteVariablesPass
    : Vyre_Pass<"vyre-promote-variables", "::vyre::KernelOp"> {
  let summary = "Turns variables into SSA values";
  let description = [{
    It follows `vyre-totalize` and `vyre-lower-exits`. Upstream's `mem2reg` does
    not promote across `scf` ops.
  }];
}

def CheckUniformityPass
    : Vyre_Pass<"vyre-check-uniformity", "::vyre::KernelOp"> {
  let summary = "Refuses a barrier that only some invocations might reach";
  let description = [{
    The error has notes at the branches that lead to it, and at the value that
    differs between invocations. It follows `vyre-promote-variables`.
  }];
}

def ResolveLengthsPass : Vyre_ModulePass<"vyre-resolve-lengths"> {
  let summary = "Passes lengths and grids from the device to their kernels";
  let description = [{
    A kernel that is given a buffer with a `vyre.set_length`, or is dispatched
    with a `count`, is replaced by a copy that reads the number from an extra
    uniform buffer. A repeat carries such a length beside its buffer, and
    `vyre.alloc_like` becomes `vyre.alloc`. Afterwards only a program's return
    uses `vyre.set_length`. It follows `vyre-inline`.
  }];
}

def SimplifyPass : Vyre_Pass<"vyre-simplify"> {
  let summary = "Folds, merges and removes ops";
  let description = [{
    Runs the folders, common subexpression elimination, the patterns of vyre's
    ops and a few for `scf.if`. It stands in for `canonicalize`, whose patterns
    for `scf.while` miscompile a loop that forwards one value twice.
  }];
  let options = [
    Option<"optimize", "optimize", "bool", "true",
           "If false, only remove dead ops">
  ];
}

//===----------------------------------------------------------------------===//
// On a gpu.module
//===----------------------------------------------------------------------===//

class Vyre_GPUPass<string flag>
    : Vyre_Pass<flag, "::mlir::gpu::GPUModuleOp">;

def ScalarizePass : Vyre_GPUPass<"vyre-scalarize"> {
  let summary = "Splits vectors and structs into their scalars";
  let description = [{
    GPUs compute on scalars. Vectors remain only where they widen a memory
    access, and as a ballot's result.
  }];
}

def ExpandSubgroupOpsPass : Vyre_GPUPass<"vyre-expand-subgroup-ops"> {
  let summary = "Builds subgroup ops from the 32-bit ones that all devices have";
  let description = [{
    It also makes a shuffle from an inactive lane give 0, and `minf` and `maxf`
    pass over NaNs. It follows `vyre-scalarize`.
  }];
}

def ExpandArithmeticPass : Vyre_GPUPass<"vyre-expand-arithmetic"> {
  let summary = "Builds arithmetic from ops that Vulkan defines";
  let description = [{
    Guards divisions, shifts and conversions, and expands what the target lacks:
    bit counts and extended arithmetic at other widths than 32, 64-bit division
    and conversion, and tests for NaN. A float function without `afn` is built
    from additions, multiplications and integer ops. It follows
    `vyre-scalarize`.
  }];
}

def EmulateFloatsPass : Vyre_GPUPass<"vyre-emulate-floats"> {
  let dependentDialects = [
    "::mlir::memref::MemRefDialect",
    "::mlir::spirv::SPIRVDialect",
    "::vyre::VyreDialect"
  ];
  let summary = "Holds the floats that the target lacks in integers";
  let description = [{
    That is `bf16`, and `f16` and `f64` unless the target has `float16` and
    `float64`. Their conversions, and the sums and products of `f64`, become
    integer ops; a long run of sums and products becomes a loop over a table. It
    follows `vyre-expand-arithmetic`, which leaves no other op on them.
  }];
}

def WidenIntegersPass : Vyre_GPUPass<"vyre-widen-integers"> {
  let summary = "Computes on narrow integers in 32 bits";
  let description = [{
    Afterwards `i8` and `i16` appear only beside a load, a store or a bitcast,
    and `i1` only in logic. It follows `vyre-emulate-floats`.
  }];
}

def EmulateInt64Pass : Vyre_GPUPass<"vyre-emulate-int64"> {
  let summary = "Computes on i64 in pairs of i32, if the target lacks it";
  let description = [{
    It follows `vyre-widen-integers`, and leaves each pair in a vector for
    `vyre-scalarize`.
  }];
}

def CheckLoopsPass : Vyre_GPUPass<"vyre-check-loops"> {
  let dependentDialects = [
    "::mlir::memref::MemRefDialect",
    "::mlir::spirv::SPIRVDialect",
    "::vyre::VyreDialect"
  ];
  let summary = "Detects a driver that cuts loops short";
  let description = [{
    Old versions of lavapipe give a shader a budget of trips, after which every
    loop runs once. If the target has `check_loops`, a kernel with a loop gets
    one more at its end, and raises the fault flag unless that one runs twice.
    The pass notes what it found in the kernel's ABI, so no later pass may add a
    loop.
  }];
}

def PackArgumentsPass : Vyre_GPUPass<"vyre-pack-arguments"> {
  let dependentDialects = [
    "::mlir::memref::MemRefDialect",
    "::mlir::spirv::SPIRVDialect",
    "::vyre::VyreDialect"
  ];
  let summary = "Fits a kernel's arguments to the target's limits";
  let description = [{
    If the kernel has too many buffers, as few as need be share one binding. If
    it has too many push constants, it reads them from a uniform buffer. Any
    other kernel is left as it is. It follows `vyre-check-loops`, which adds the
    last arguments.
  }];
}

def FlattenBranchesPass : Vyre_GPUPass<"vyre-flatten-branches"> {
  let summary = "Puts deeply nested branches one after another";
  let description = [{
    Lavapipe loses track of branches that nest more than 80 deep, and it runs
    what is compiled for any target. So the outer levels of a nest of more than
    40 become a sequence of branches, each on all the conditions that led to it.
  }];
}

#endif // VYRE_TRANSFORMS_PASSES_TD
