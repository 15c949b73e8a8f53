// Upstream's spirv-update-vce leaves out the capabilities of 64-bit atomics and
// subgroup ids, and can choose a version whose rules the binary breaks.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/missing-capabilities.mlir | FileCheck %S/Inputs/missing-capabilities.mlir

// RUN: validate-kernels.sh %s --target desktop+int64_atomics | FileCheck %s
// CHECK: Version: 1.3
// CHECK-DAG: OpCapability Int64Atomics
// CHECK-DAG: OpCapability GroupNonUniform{{$}}
// CHECK: OpMemoryModel Logical GLSL450

vyre.kernel @counts(%data: !vyre.buffer<i64, read_write>, %x: i64) workgroup_size(64) {
  %lane = vyre.lane_id
  %0 = vyre.atomic add %data[%lane], %x : !vyre.buffer<i64, read_write>
}
