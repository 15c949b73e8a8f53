// RUN: vyre-opt %s --vyre-simplify | FileCheck %s

// CHECK-LABEL: @folds_merges_and_removes
// CHECK-NEXT: %[[PRODUCT:.*]] = arith.muli %a, %b
// CHECK-NEXT: vyre.return %[[PRODUCT]], %[[PRODUCT]]
vyre.func @folds_merges_and_removes(%a: i32, %b: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %same = arith.addi %a, %zero : i32
  %first = arith.muli %a, %b : i32
  %second = arith.muli %same, %b : i32
  %unused = arith.xori %first, %b : i32
  vyre.return %first, %second : i32, i32
}

// CHECK-LABEL: @known_condition
// CHECK-NEXT: vyre.fence workgroup
// CHECK-NEXT: }
vyre.func @known_condition() {
  %false = arith.constant false
  scf.if %false { vyre.fence device } else { vyre.fence workgroup }
}

// CHECK-LABEL: @empty_else
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: vyre.barrier
// CHECK-NEXT: }{{$}}
vyre.func @empty_else(%c: i1) {
  scf.if %c { vyre.barrier } else {}
}

// CHECK-LABEL: @choice
// CHECK-NEXT: %[[CHOSEN:.*]] = arith.select %c, %a, %b
// CHECK-NEXT: vyre.return %[[CHOSEN]]
vyre.func @choice(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %b : i32 }
  vyre.return %0 : i32
}

// Lanes come together again between the branches, so they stay apart.
// CHECK-LABEL: @neighbouring_branches
// CHECK-COUNT-2: scf.if %c
vyre.func @neighbouring_branches(%c: i1) {
  scf.if %c { vyre.fence device }
  scf.if %c { vyre.fence device }
}

// CHECK-LABEL: @loop_keeps_its_shape
// CHECK: scf.while (%[[X:.*]] = %a, %[[Y:.*]] = %a)
// CHECK-NEXT: scf.condition(%c) %[[X]], %[[X]]
vyre.func @loop_keeps_its_shape(%c: i1, %a: i32) {
  scf.while (%x = %a, %y = %a) : (i32, i32) -> (i32, i32) {
    scf.condition(%c) %x, %x : i32, i32
  } do {
  ^bb0(%x: i32, %y: i32):
    vyre.barrier
    scf.yield %y, %x : i32, i32
  }
}
