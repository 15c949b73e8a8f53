// Upstream's canonicalize removes a loop that only reads, even one that waits
// for a flag. So an atomic load counts as a write.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: mlir-opt --canonicalize %S/Inputs/spin-loop.mlir | FileCheck %S/Inputs/spin-loop.mlir

// RUN: validate-kernels.sh %s | FileCheck %s
// RUN: validate-kernels.sh %s --canonicalize | FileCheck %s
// RUN: validate-kernels.sh %s --vyre-to-gpu --canonicalize | FileCheck %s
// CHECK: OpLoopMerge %[[MERGE:[0-9]+]]
// CHECK: OpAtomicOr
// CHECK: %[[MERGE]] = OpLabel

vyre.kernel @waits(%flags: !vyre.buffer<i32, read_write>, %i: i32) workgroup_size(1) {
  scf.while : () -> () {
    %flag = vyre.atomic_load %flags[%i] : !vyre.buffer<i32, read_write>
    %not_yet = arith.cmpi ne, %flag, %i : i32
    scf.condition(%not_yet)
  } do {
    scf.yield
  }
}
