// Upstream's lowering of scf.for stores a loop's results only in its body, so
// a loop that makes no trip gives whatever the variable happened to hold.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/zero-trip-for.mlir | FileCheck %S/Inputs/zero-trip-for.mlir

// RUN: %run %s --grid 1 --input bounds=0,3,-4,0 --input data=71,72,73,74 | FileCheck %s
// CHECK: data = [71, 576, 73, 74]

vyre.kernel @doubles(%bounds: !vyre.buffer<i32>, %data: !vyre.buffer<i32, read_write>)
    workgroup_size(16) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %i = vyre.global_id x
  %bound = vyre.load %bounds[%i] : !vyre.buffer<i32>
  %first = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
  %last = scf.for %trip = %zero to %bound step %one iter_args(%now = %first) -> i32 : i32 {
    %twice = arith.addi %now, %now : i32
    scf.yield %twice : i32
  }
  vyre.store %last, %data[%i] : !vyre.buffer<i32, read_write>
}
