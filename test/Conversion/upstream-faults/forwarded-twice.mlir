// Upstream's canonicalize moves an scf.if from a loop's condition into its body.
// If the loop forwards one of its results twice, the body's second copy gets the
// value of the wrong branch.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: mlir-opt --canonicalize %S/Inputs/forwarded-twice.mlir | FileCheck %S/Inputs/forwarded-twice.mlir

// RUN: %run %s --grid 1 --input data=3,20,9 | FileCheck %s
// CHECK: data = [1018, 1020, 1020]

// While x < 10, x becomes (x + 1) + (x + 1). The result is 1000 more.
vyre.kernel @grows(%data: !vyre.buffer<i32, read_write>) workgroup_size(16) {
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %thousand = arith.constant 1000 : i32
  %i = vyre.global_id x
  %first = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
  %last:2 = scf.while (%x = %first) : (i32) -> (i32, i32) {
    %small = arith.cmpi ult, %x, %ten : i32
    %y = scf.if %small -> i32 {
      %next = arith.addi %x, %one : i32
      scf.yield %next : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%small) %y, %y : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  %result = arith.addi %last#1, %thousand : i32
  vyre.store %result, %data[%i] : !vyre.buffer<i32, read_write>
}
