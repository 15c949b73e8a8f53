//===- ControlFlowOps.td - Branches, loops and exits -------*- tablegen -*-===//
//
// Control can leave these regions from any depth, which RegionBranchOpInterface
// cannot say, so none of the ops claims it.
//
//===----------------------------------------------------------------------===//

def Vyre_IfOp : Vyre_Op<"if", [NoRegionArguments]> {
  let summary = "A branch that may exit early";
  let description = [{
    Unlike `scf.if`, it has no results, and a branch may end in `vyre.break`,
    `vyre.continue` or `vyre.return`.

    ```mlir
    vyre.if %done {
      vyre.return
    } else {
      vyre.barrier
    }
    ```
  }];
  let arguments = (ins I1:$condition);
  let regions = (region SizedRegion<1>:$thenRegion,
                        MaxSizedRegion<1>:$elseRegion);
  let assemblyFormat = [{
    $condition custom<Body>($thenRegion)
    (`else` custom<Body>($elseRegion)^)? attr-dict
  }];
  let hasRegionVerifier = 1;
}

def Vyre_LoopOp : Vyre_Op<"loop", [NoRegionArguments]> {
  let summary = "Runs its body until a break or a return";
  let description = [{
    ```mlir
    vyre.loop {
      %left = vyre.get %count : i32
      %done = arith.cmpi eq, %left, %zero : i32
      vyre.if %done { vyre.break }
      %fewer = arith.subi %left, %one : i32
      vyre.set %count, %fewer : i32
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "custom<Body>($body) attr-dict";
  let hasRegionVerifier = 1;
}

def Vyre_SideEffectOp : Vyre_Op<"side_effect"> {
  let summary = "Keeps the loops around it from being deleted";
  let description = [{
    It does nothing that a program can see. MLIR and drivers delete a loop whose
    results are not needed, even one that never ends, so `vyre-mark-loops` puts
    this op in each loop that may not.

    ```mlir
    vyre.side_effect
    ```
  }];
  let assemblyFormat = "attr-dict";
}

class Vyre_LoopExitOp<string mnemonic> : Vyre_Op<mnemonic, [Terminator]> {
  let description = "Only `vyre.if` ops may stand between it and its loop.";
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

def Vyre_BreakOp : Vyre_LoopExitOp<"break"> {
  let summary = "Leaves the innermost `vyre.loop`";
}

def Vyre_ContinueOp : Vyre_LoopExitOp<"continue"> {
  let summary = "Starts the next trip of the innermost `vyre.loop`";
}

def Vyre_ReturnOp : Vyre_Op<"return", [Terminator]> {
  let summary = "Leaves a kernel, a helper or a program";
  let description = [{
    Only `vyre.if` and `vyre.loop` ops may stand between it and its function.
    With no operands, it may be left out at the function's end.

    ```mlir
    vyre.return %root : i32
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

def Vyre_YieldOp : Vyre_Op<"yield", [Pure, Terminator]> {
  let summary = "Ends a region and gives its values to the op around it";
  let description = [{
    It is implied at the end of a `vyre.if` or a `vyre.loop`.

    ```mlir
    vyre.yield %sum : i32
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}
