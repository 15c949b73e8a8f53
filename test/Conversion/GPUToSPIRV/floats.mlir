// A target's own f16, f64 and atomic adds, and what stands in for them.

// DEFINE: %{native} = --target desktop+int64_atomics+float16+float64+float32_atomic_add+float64_atomic_add
// RUN: vyre-opt %s --vyre-to-spirv %{native} | FileCheck %s --check-prefixes=CHECK,NATIVE
// RUN: vyre-opt %s --vyre-to-spirv --target desktop+int64_atomics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EMULATED --implicit-check-not=Float16 --implicit-check-not=Float64
// RUN: validate-kernels.sh %s %{native}
// RUN: validate-kernels.sh %s --target desktop+int64_atomics

// Eight narrow floats are still one access.
// CHECK-LABEL: spirv.module @halves
// NATIVE-SAME: Float16
// CHECK: spirv.Load "StorageBuffer" {{.*}} : vector<4xi32>
// NATIVE: spirv.FMul {{.*}} {no_contraction} : f16
// EMULATED: spirv.FMul {{.*}} {no_contraction} : f32
// NATIVE: "DenormPreserve", 16
vyre.kernel @halves(%data: !vyre.buffer<f16, read_write>, %i: i32) workgroup_size(1) {
  %x:8 = vyre.load %data[%i] : !vyre.buffer<f16, read_write>
  %y = arith.mulf %x#0, %x#7 : f16
  %z = math.exp %y : f16
  vyre.store %z, %data[%i] : !vyre.buffer<f16, read_write>
}

// CHECK-LABEL: spirv.module @doubles
// NATIVE-SAME: Float64
// NATIVE: spirv.FAdd {{.*}} {no_contraction} : f64
// NATIVE: spirv.GroupNonUniformFAdd
// NATIVE: "RoundingModeRTE", 64
vyre.kernel @doubles(%data: !vyre.buffer<f64, read_write>, %i: i32, %x: f64) workgroup_size(1) {
  %y = arith.addf %x, %x : f64
  %z = vyre.subgroup reduce add %y : f64
  vyre.store %z, %data[%i] : !vyre.buffer<f64, read_write>
}

// CHECK-LABEL: spirv.module @adds
// NATIVE-SAME: AtomicFloat32AddEXT, AtomicFloat64AddEXT
// NATIVE-COUNT-2: spirv.EXT.AtomicFAdd
// EMULATED-COUNT-2: spirv.AtomicCompareExchange
vyre.kernel @adds(%singles: !vyre.buffer<f32, read_write>, %doubles: !vyre.buffer<f64, read_write>,
                  %i: i32, %x: f32, %y: f64) workgroup_size(1) {
  %0 = vyre.atomic add %singles[%i], %x : !vyre.buffer<f32, read_write>
  %1 = vyre.atomic add %doubles[%i], %y : !vyre.buffer<f64, read_write>
}
