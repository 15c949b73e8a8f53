// RUN: vyre-opt %s --vyre-to-gpu | vyre-opt --convert-vyre-gpu-to-spirv | FileCheck %s
// RUN: validate-kernels.sh %s

// CHECK-LABEL: spirv.func @combiners
vyre.kernel @combiners(%n: i32, %x: f32) workgroup_size(64) {
  // CHECK: spirv.GroupNonUniformIAdd <Subgroup> <Reduce>
  %0 = vyre.subgroup reduce add %n : i32
  // CHECK: spirv.GroupNonUniformIMul <Subgroup> <InclusiveScan>
  %1 = vyre.subgroup inclusive_scan mul %n : i32
  // CHECK: spirv.GroupNonUniformBitwiseAnd <Subgroup> <ExclusiveScan>
  %2 = vyre.subgroup exclusive_scan and %n : i32
  // CHECK: spirv.GroupNonUniformBitwiseOr <Subgroup> <Reduce>
  %3 = vyre.subgroup reduce or %n : i32
  // CHECK: spirv.GroupNonUniformBitwiseXor <Subgroup> <InclusiveScan>
  %4 = vyre.subgroup inclusive_scan xor %n : i32
  // CHECK: spirv.GroupNonUniformUMin <Subgroup> <ExclusiveScan>
  %5 = vyre.subgroup exclusive_scan minu %n : i32
  // CHECK: spirv.GroupNonUniformSMin <Subgroup> <Reduce>
  %6 = vyre.subgroup reduce mins %n : i32
  // CHECK: spirv.GroupNonUniformUMax <Subgroup> <InclusiveScan>
  %7 = vyre.subgroup inclusive_scan maxu %n : i32
  // CHECK: spirv.GroupNonUniformSMax <Subgroup> <ExclusiveScan>
  %8 = vyre.subgroup exclusive_scan maxs %n : i32
  // CHECK: spirv.GroupNonUniformFAdd <Subgroup> <Reduce>
  %9 = vyre.subgroup reduce add %x : f32
  // CHECK: spirv.GroupNonUniformFMul <Subgroup> <InclusiveScan>
  %10 = vyre.subgroup inclusive_scan mul %x : f32
  // CHECK: spirv.GroupNonUniformFMin <Subgroup> <ExclusiveScan>
  %11 = vyre.subgroup exclusive_scan minf %x : f32
  // CHECK: spirv.GroupNonUniformFMax <Subgroup> <Reduce>
  %12 = vyre.subgroup reduce maxf %x : f32
}

// CHECK-LABEL: spirv.func @polls
vyre.kernel @polls(%out: !vyre.buffer<i32, read_write>, %c: i1, %n: i32) workgroup_size(64) {
  // CHECK: spirv.GroupNonUniformBallot <Subgroup>
  %0 = vyre.ballot %c
  // CHECK: spirv.GroupNonUniformAll <Subgroup>
  %1 = vyre.vote_all %c
  // CHECK: spirv.GroupNonUniformAny <Subgroup>
  %2 = vyre.vote_any %c
  // CHECK: spirv.GroupNonUniformShuffle <Subgroup>
  %3 = vyre.shuffle %n from %n : i32
  vyre.store %3, %out[%n] : !vyre.buffer<i32, read_write>
}
