// A loop's results keep what each invocation loaded in its own last trip.

// RUN: %run %s --grid 1 --size out=8 | FileCheck %s
// CHECK: out = [0, 101, 202, 303, 404, 505, 606, 707]

vyre.kernel @loads_before_test(%out: !vyre.buffer<i32, read_write>) workgroup_size(8) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %hundred = arith.constant 100 : i32
  %me = vyre.local_index
  %shared = vyre.array : !vyre.array<8 x i32, workgroup>
  vyre.store %me, %shared[%me] : !vyre.array<8 x i32, workgroup>
  %last:3 = scf.while (%left = %me) : (i32) -> (i32, i32, i32) {
    %atomic = vyre.atomic_load %shared[%me] : !vyre.array<8 x i32, workgroup>
    %plain = vyre.load %shared[%me] : !vyre.array<8 x i32, workgroup>
    %continues = arith.cmpi ne, %left, %zero : i32
    scf.condition(%continues) %left, %atomic, %plain : i32, i32, i32
  } do {
  ^bb0(%left: i32, %atomic: i32, %plain: i32):
    %fewer = arith.subi %left, %one : i32
    scf.yield %fewer : i32
  }
  %high = arith.muli %last#1, %hundred : i32
  %both = arith.addi %high, %last#2 : i32
  vyre.store %both, %out[%me] : !vyre.buffer<i32, read_write>
}
