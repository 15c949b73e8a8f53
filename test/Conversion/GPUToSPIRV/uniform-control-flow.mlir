// RUN: vyre-opt %s --vyre-to-spirv --target portable+uniform_control_flow \
// RUN:   | FileCheck %s --implicit-check-not=SubgroupUniform
// RUN: vyre-translate %s --vyre-to-spirv --kernel votes --target portable+uniform_control_flow -o %t.spv
// RUN: %spirv-val %t.spv
// RUN: vyre-opt %s --vyre-to-spirv | not grep SubgroupUniform

// With no target, a bundle asks for it where the device has it.
// RUN: vyre-translate %s --vyre-to-bundle | grep -a portable+uniform_control_flow > /dev/null

// CHECK: spirv.module @votes {{.*}}SPV_KHR_subgroup_uniform_control_flow
// CHECK: spirv.ExecutionMode @votes "SubgroupUniformControlFlowKHR"
vyre.kernel @votes(%out: !vyre.buffer<i1, read_write>, %c: i1) workgroup_size(64) {
  %i = vyre.global_id x
  %any = vyre.vote_any %c
  vyre.store %any, %out[%i] : !vyre.buffer<i1, read_write>
}

// CHECK: spirv.module @plain
vyre.kernel @plain() workgroup_size(64) {}
