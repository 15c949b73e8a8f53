// RUN: vyre-opt %s --vyre-to-gpu | vyre-opt --convert-vyre-gpu-to-spirv | FileCheck %s
// RUN: validate-kernels.sh %s

!words = !vyre.buffer<i32, read_write>

// CHECK-LABEL: spirv.func @updates
vyre.kernel @updates(%data: !words, %i: i32) workgroup_size(1) {
  // CHECK: spirv.AtomicIAdd <Device> <None>
  %0 = vyre.atomic add %data[%i], %i : !words
  // CHECK: spirv.AtomicAnd <Device> <None>
  %1 = vyre.atomic and %data[%i], %i : !words
  // CHECK: spirv.AtomicOr <Device> <None>
  %2 = vyre.atomic or %data[%i], %i : !words
  // CHECK: spirv.AtomicXor <Device> <None>
  %3 = vyre.atomic xor %data[%i], %i : !words
  // CHECK: spirv.AtomicUMin <Device> <None>
  %4 = vyre.atomic minu %data[%i], %i : !words
  // CHECK: spirv.AtomicSMin <Device> <None>
  %5 = vyre.atomic mins %data[%i], %i : !words
  // CHECK: spirv.AtomicUMax <Device> <None>
  %6 = vyre.atomic maxu %data[%i], %i : !words
  // CHECK: spirv.AtomicSMax <Device> <None>
  %7 = vyre.atomic maxs %data[%i], %i : !words
  // CHECK: spirv.AtomicExchange <Device> <None>
  %8 = vyre.atomic exchange %data[%i], %i : !words
}

// SPIR-V takes the desired value before the expected one.
// CHECK-LABEL: spirv.func @compare_exchange
// CHECK-DAG: %[[EXPECTED:.*]] = spirv.Constant 70 : i32
// CHECK-DAG: %[[DESIRED:.*]] = spirv.Constant 71 : i32
// CHECK: spirv.AtomicCompareExchange <Workgroup> <None> <None> %{{.*}}, %[[DESIRED]], %[[EXPECTED]]
vyre.kernel @compare_exchange(%i: i32) workgroup_size(1) {
  %shared = vyre.array uninit : !vyre.array<4 x i32, workgroup>
  %expected = arith.constant 70 : i32
  %desired = arith.constant 71 : i32
  %0 = vyre.compare_exchange %shared[%i], %expected, %desired : !vyre.array<4 x i32, workgroup>
}

// CHECK-LABEL: spirv.func @ordering
vyre.kernel @ordering() workgroup_size(2) {
  // CHECK: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
  vyre.barrier
  // CHECK-NEXT: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
  vyre.barrier workgroup
  // CHECK-NEXT: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
  vyre.barrier storage
  // CHECK-NEXT: spirv.MemoryBarrier <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
  vyre.fence workgroup
  // CHECK-NEXT: spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory|WorkgroupMemory>
  vyre.fence device
}
