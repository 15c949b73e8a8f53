// A spirv.Variable moves to the start of its function with its initialiser, so
// in a loop it would keep what the last trip left.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/initialised-in-a-loop.mlir | FileCheck %S/Inputs/initialised-in-a-loop.mlir

// RUN: %run %s --grid 1 --input data=5,6,7 | FileCheck %s
// CHECK: data = [105, 106, 107]

!words = !vyre.buffer<i32, read_write>
!array = !vyre.array<2 x i32, private>
vyre.kernel @fresh_each_trip(%data: !words) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %hundred = arith.constant 100 : i32
  %count = vyre.length %data : !words
  scf.for %i = %zero to %count step %one : i32 {
    %array = vyre.array : !array
    %variable = vyre.var %hundred : i32
    %given = vyre.load %data[%i] : !words
    %slot = arith.andi %given, %one : i32
    %in_array = vyre.load %array[%slot] : !array
    %in_variable = vyre.get %variable : i32
    %both = arith.addi %in_array, %in_variable : i32
    %sum = arith.addi %both, %given : i32
    vyre.store %sum, %array[%slot] : !array
    vyre.set %variable, %sum : i32
    vyre.store %sum, %data[%i] : !words
  }
}
