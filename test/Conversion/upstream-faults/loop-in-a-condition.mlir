// When a loop's condition holds another loop, upstream's lowering makes an OpPhi
// that names a block which is not a predecessor.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/loop-in-a-condition.mlir | FileCheck %S/Inputs/loop-in-a-condition.mlir

// RUN: validate-kernels.sh %s | FileCheck %s --check-prefix=BINARY --implicit-check-not=OpPhi
// BINARY-COUNT-2: OpLoopMerge

// RUN: %run %s --grid 1 --input data=1,6,7,27 | FileCheck %s
// CHECK: data = [0, 2, 5, 41]

// Counts the odd steps of a Collatz sequence.
vyre.kernel @collatz(%data: !vyre.buffer<i32, read_write>) workgroup_size(16) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %i = vyre.global_id x
  %given = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
  %start = arith.maxui %given, %one : i32
  %end:2 = scf.while (%n = %start, %steps = %zero) : (i32, i32) -> (i32, i32) {
    %odd = scf.while (%m = %n) : (i32) -> i32 {
      %bit = arith.andi %m, %one : i32
      %is_even = arith.cmpi eq, %bit, %zero : i32
      scf.condition(%is_even) %m : i32
    } do {
    ^bb0(%m: i32):
      %half = vyre.shru %m, %one : i32
      scf.yield %half : i32
    }
    %goes_on = arith.cmpi ne, %odd, %one : i32
    scf.condition(%goes_on) %odd, %steps : i32, i32
  } do {
  ^bb0(%n: i32, %steps: i32):
    %thrice = arith.muli %n, %three : i32
    %next = arith.addi %thrice, %one : i32
    %more = arith.addi %steps, %one : i32
    scf.yield %next, %more : i32, i32
  }
  vyre.store %end#1, %data[%i] : !vyre.buffer<i32, read_write>
}
