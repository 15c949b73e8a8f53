// A kernel declares what it uses, not what its target has.

// RUN: vyre-opt %s --vyre-to-spirv | FileCheck %s --check-prefixes=CHECK,PORTABLE
// RUN: vyre-opt %s --vyre-to-spirv --target desktop | FileCheck %s --check-prefixes=CHECK,DESKTOP
// RUN: validate-kernels.sh %s
// RUN: validate-kernels.sh %s --target desktop

// CHECK-LABEL: spirv.module @words
// CHECK-SAME: [Shader], []>
// CHECK-NOT: RoundingModeRTE
vyre.kernel @words(%out: !vyre.buffer<i32, read_write>, %i: i32) workgroup_size(1) {
  vyre.store %i, %out[%i] : !vyre.buffer<i32, read_write>
}

// CHECK-LABEL: spirv.module @bytes
// PORTABLE-SAME: [Shader], []>
// DESKTOP-SAME: [Shader, Int8, StorageBuffer8BitAccess], [SPV_KHR_8bit_storage]>
vyre.kernel @bytes(%out: !vyre.buffer<i8, read_write>, %i: i32, %x: i8) workgroup_size(1) {
  vyre.store %x, %out[%i] : !vyre.buffer<i8, read_write>
}

// CHECK-LABEL: spirv.module @halves
// PORTABLE-SAME: [Shader], []>
// DESKTOP-SAME: [Shader, Int16, StorageBuffer16BitAccess], []>
vyre.kernel @halves(%out: !vyre.buffer<i16, read_write>, %i: i32, %x: i16) workgroup_size(1) {
  vyre.store %x, %out[%i] : !vyre.buffer<i16, read_write>
}

// CHECK-LABEL: spirv.module @longs
// PORTABLE-SAME: [Shader], []>
// DESKTOP-SAME: [Shader, Int64], []>
vyre.kernel @longs(%out: !vyre.buffer<i64, read_write>, %i: i32, %x: i64) workgroup_size(1) {
  %square = arith.muli %x, %x : i64
  vyre.store %square, %out[%i] : !vyre.buffer<i64, read_write>
}

// CHECK-LABEL: spirv.module @floats
// PORTABLE-SAME: [Shader], []>
// DESKTOP-SAME: [Shader, SignedZeroInfNanPreserve, RoundingModeRTE], [SPV_KHR_float_controls]>
// DESKTOP: spirv.ExecutionMode @floats "RoundingModeRTE", 32
// DESKTOP: spirv.ExecutionMode @floats "SignedZeroInfNanPreserve", 32
vyre.kernel @floats(%out: !vyre.buffer<f32, read_write>, %i: i32, %x: f32) workgroup_size(1) {
  %square = arith.mulf %x, %x : f32
  vyre.store %square, %out[%i] : !vyre.buffer<f32, read_write>
}

// CHECK-LABEL: spirv.module @vote
// CHECK-SAME: [Shader, GroupNonUniformVote], []>
vyre.kernel @vote(%c: i1) workgroup_size(1) {
  %0 = vyre.vote_all %c
}

// CHECK-LABEL: spirv.module @sum
// CHECK-SAME: [Shader, GroupNonUniformArithmetic], []>
vyre.kernel @sum(%n: i32) workgroup_size(1) {
  %0 = vyre.subgroup reduce add %n : i32
}

// CHECK-LABEL: spirv.module @shuffle
// CHECK-SAME: [Shader, GroupNonUniform, GroupNonUniformBallot, GroupNonUniformShuffle], []>
vyre.kernel @shuffle(%out: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(1) {
  %0 = vyre.shuffle %n from %n : i32
  vyre.store %0, %out[%n] : !vyre.buffer<i32, read_write>
}
