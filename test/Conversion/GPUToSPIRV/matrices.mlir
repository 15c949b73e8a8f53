// RUN: vyre-opt %s --vyre-to-spirv --target desktop+float16+matrices | FileCheck %s
// RUN: vyre-opt %s --vyre-to-spirv --target desktop+float16 | FileCheck %s --check-prefix=EMULATED
// RUN: %if current-spirv-val %{ validate-kernels.sh %s --target desktop+float16+matrices %}

// EMULATED-NOT: Cooperative

!left = !vyre.matrix<16x16xf16, left>
!right = !vyre.matrix<16x16xf16, right>
!sum = !vyre.matrix<16x16xf32, sum>
!tile = !vyre.array<512 x f16, workgroup>

// CHECK-LABEL: spirv.module @aligned Logical Vulkan
// CHECK-SAME:    VulkanMemoryModel
// CHECK-NOT:     coherent
// CHECK:         spirv.KHR.CooperativeMatrixStore {{.*}} <NonPrivatePointer>
// CHECK:         spirv.ControlBarrier {{.*}}MakeAvailable|MakeVisible
// CHECK:         spirv.KHR.CooperativeMatrixLoad {{.*}} <ColumnMajor>, <NonPrivatePointer>
// CHECK:         spirv.KHR.CooperativeMatrixMulAdd
// CHECK:         spirv.AtomicIAdd <QueueFamily>
vyre.kernel @aligned(%in: !vyre.buffer<f16>, %out: !vyre.buffer<f32, read_write>,
                     %count: !vyre.buffer<i32, read_write>, %n: i32, %keeps: i1) workgroup_size(32) {
  %zero = arith.constant 0 : i32
  %step = arith.constant 16 : i32
  %one = arith.constant 1.0 : f32
  %tile = vyre.array : !tile
  %given = vyre.matrix.load %in[%zero] stride 16 : !vyre.buffer<f16> -> !right
  vyre.matrix.store %given, %tile[%zero] stride 24 : !right -> !tile
  vyre.barrier
  %right = vyre.matrix.load %tile[%zero] stride 24 column_major : !tile -> !right
  %ones = vyre.matrix.splat %one : !sum
  %sum = scf.for %k = %zero to %n step %step iter_args(%earlier = %ones) -> !sum : i32 {
    %left = vyre.matrix.load %in[%k] stride 64 : !vyre.buffer<f16> -> !left
    %later = vyre.matrix.multiply_add %left, %right, %earlier : !left, !right, !sum
    scf.yield %later : !sum
  }
  %chosen = arith.select %keeps, %sum, %ones : !sum
  %x = vyre.matrix.extract %chosen[%n] : !sum
  %changed = vyre.matrix.insert %x, %chosen[%zero] : !sum
  vyre.matrix.store %changed, %out[%zero] stride 16 : !sum -> !vyre.buffer<f32, read_write>
  %old = vyre.atomic add %count[%zero], %n : !vyre.buffer<i32, read_write>
}

// CHECK-LABEL: spirv.module @anywhere Logical GLSL450
// CHECK-NOT:     Cooperative
vyre.kernel @anywhere(%out: !vyre.buffer<f32, read_write>, %x: f32, %i: i32) workgroup_size(32) {
  %sum = vyre.matrix.splat %x : !sum
  vyre.matrix.store %sum, %out[%i] stride 16 : !sum -> !vyre.buffer<f32, read_write>
}
