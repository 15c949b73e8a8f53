//===- InvocationOps.td - Ids, barriers and subgroups ------*- tablegen -*-===//

// Marks an op that only a kernel's invocations can run, not a library op's
// region.
def Vyre_Invocation : NativeOpTrait<"InvocationOp"> {
  let cppNamespace = "::vyre";
}

class Vyre_IdOp<string mnemonic, string what, string operands = "">
    : Vyre_Op<mnemonic, [Pure, Vyre_Invocation]> {
  let summary = what;
  let description = "```mlir\n%n = vyre." # mnemonic # operands # "\n```";
  let results = (outs I32:$result);
  let assemblyFormat = "attr-dict";
}

class Vyre_GridIdOp<string mnemonic, string what>
    : Vyre_IdOp<mnemonic, what, " x"> {
  let arguments = (ins Vyre_Dimension:$dimension);
  let assemblyFormat = "$dimension attr-dict";
}

def Vyre_GlobalIdOp
    : Vyre_GridIdOp<"global_id", "The invocation's place in the grid">;
def Vyre_LocalIdOp
    : Vyre_GridIdOp<"local_id", "The invocation's place in its workgroup">;
def Vyre_WorkgroupIdOp
    : Vyre_GridIdOp<"workgroup_id", "The workgroup's place in the grid">;
def Vyre_WorkgroupSizeOp
    : Vyre_GridIdOp<"workgroup_size", "The workgroup's extent">;
def Vyre_NumWorkgroupsOp
    : Vyre_GridIdOp<"num_workgroups", "The grid's extent, in workgroups">;

def Vyre_LocalIndexOp : Vyre_IdOp<"local_index",
    "The invocation's number in its workgroup, with x running fastest">;
def Vyre_LaneIdOp
    : Vyre_IdOp<"lane_id", "The invocation's number in its subgroup">;
def Vyre_SubgroupIdOp
    : Vyre_IdOp<"subgroup_id", "The subgroup's number in its workgroup">;
def Vyre_SubgroupSizeOp
    : Vyre_IdOp<"subgroup_size", "The number of lanes in a full subgroup">;
def Vyre_NumSubgroupsOp
    : Vyre_IdOp<"num_subgroups", "The number of subgroups in the workgroup">;

//===----------------------------------------------------------------------===//
// Synchronisation
//===----------------------------------------------------------------------===//

def Vyre_BarrierOp : Vyre_Op<"barrier", [Vyre_Invocation]> {
  let summary = "Waits for the whole workgroup";
  let description = [{
    Every invocation of the workgroup must reach the same barrier, and one that
    only some might reach does not compile. What one of them wrote before it,
    the others can read after it: in workgroup and storage memory, or in the one
    that the op names. A barrier that orders `storage` makes the kernel's
    `read_write` buffers coherent, which may be slower.

    ```mlir
    vyre.barrier
    vyre.barrier workgroup
    ```
  }];
  let arguments = (ins OptionalAttr<Vyre_MemoryKind>:$memory);
  let assemblyFormat = "($memory^)? attr-dict";
  let extraClassDeclaration = [{
    bool orders(MemoryKind kind) { return getMemory().value_or(kind) == kind; }
  }];
}

def Vyre_AssumeUniformOp : Vyre_Op<"assume_uniform", [
    Pure, SameOperandsAndResultType, Idempotent]> {
  let summary = "Promises that the whole workgroup has the same value";
  let description = [{
    The result is the operand, and a barrier may depend on it. Use it on what
    all invocations have read from one place in writable memory. It costs
    nothing on a device. If the promise is broken at a barrier, the interpreter
    says so.

    ```mlir
    %tile = vyre.assume_uniform %ticket : i32
    ```
  }];
  let arguments = (ins Vyre_Data:$value);
  let results = (outs Vyre_Data:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Vyre_FenceOp : Vyre_Op<"fence", [Vyre_Invocation]> {
  let summary = "Orders the invocation's accesses, without waiting";
  let description = [{
    To pass data to another invocation of the scope, `workgroup` or `device`:
    write it, fence, and set a flag atomically; there, read the flag atomically,
    fence, and read the data. A fence makes the kernel's `read_write` buffers
    coherent.

    ```mlir
    vyre.fence device
    ```
  }];
  let arguments = (ins Vyre_Scope:$scope);
  let assemblyFormat = "$scope attr-dict";
}

//===----------------------------------------------------------------------===//
// Subgroups
//
// The results depend on which lanes are active, so these ops declare no effects
// and are never moved or merged.
//===----------------------------------------------------------------------===//

def Vyre_SubgroupOp : Vyre_Op<"subgroup", [
    Vyre_Invocation, AllTypesMatch<["value", "result"]>]> {
  let summary = "Reduces or scans a scalar over the active lanes";
  let description = [{
    `reduce` combines the values of all active lanes, `inclusive_scan` those up
    to this lane, and `exclusive_scan` those before it. Each starts from the
    combiner's identity.

    Floats take `add` and `mul`, associated as the device likes, and `minf` and
    `maxf`, which pass over NaNs and may give either zero. The combiners for
    integers are commutative and associative, with these identities:
    }] # !interleave(!foreach(monoid, Vyre_Monoids,
             "`" # monoid.combiner # "` " # monoid.identity), ", ") # [{.

    ```mlir
    %before = vyre.subgroup exclusive_scan add %count : i32
    ```
  }];
  let arguments = (ins Vyre_Lanes:$lanes, Vyre_Combiner:$combiner,
                       Vyre_Scalar:$value);
  let results = (outs Vyre_Scalar:$result);
  let assemblyFormat = "$lanes $combiner $value attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Vyre_ShuffleOp : Vyre_Op<"shuffle", [
    Vyre_Invocation, AllTypesMatch<["value", "result"]>]> {
  let summary = "Reads another lane's value";
  let description = [{
    A lane that is inactive or missing gives 0.

    ```mlir
    %theirs = vyre.shuffle %mine from %lane : f32
    ```
  }];
  let arguments = (ins Vyre_Data:$value, I32:$lane);
  let results = (outs Vyre_Data:$result);
  let assemblyFormat = "$value `from` $lane attr-dict `:` type($result)";
}

def Vyre_LaneMask : Type<FixedVectorOfLengthAndType<[4], [I32]>.predicate,
                         "vector<4xi32>", "::mlir::VectorType">,
    BuildableType<"::mlir::VectorType::get(4, $_builder.getI32Type())">;

def Vyre_BallotOp : Vyre_Op<"ballot", [Vyre_Invocation]> {
  let summary = "The active lanes in which a condition holds, as 128 bits";
  let description = [{
    Lane `n` is bit `n % 32` of element `n / 32` of a `vector<4xi32>`.

    ```mlir
    %mask = vyre.ballot %found
    ```
  }];
  let arguments = (ins I1:$condition);
  let results = (outs Vyre_LaneMask:$mask);
  let assemblyFormat = "$condition attr-dict";
}

class Vyre_VoteOp<string quantifier>
    : Vyre_Op<"vote_" # quantifier, [Vyre_Invocation]> {
  let summary = "Whether a condition holds in " # quantifier
                # " of the active lanes";
  let description = "```mlir\n%result = vyre.vote_" # quantifier
                    # " %found\n```";
  let arguments = (ins I1:$condition);
  let results = (outs I1:$result);
  let assemblyFormat = "$condition attr-dict";
}

def Vyre_VoteAllOp : Vyre_VoteOp<"all">;
def Vyre_VoteAnyOp : Vyre_VoteOp<"any">;
