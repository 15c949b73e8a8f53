// RUN: vyre-opt %s --vyre-to-gpu | vyre-opt --convert-vyre-gpu-to-spirv | FileCheck %s
// RUN: validate-kernels.sh %s

!floats = !vyre.buffer<f32, read_write>

// CHECK-LABEL: spirv.func @never_contracted
// CHECK: spirv.FMul {{.*}} {no_contraction}
// CHECK-NEXT: spirv.FAdd {{.*}} {no_contraction}
// CHECK-NEXT: spirv.FSub {{.*}} {no_contraction}
vyre.kernel @never_contracted(%out: !floats, %i: i32, %x: f32, %y: f32) workgroup_size(1) {
  %0 = arith.mulf %x, %y : f32
  %1 = arith.addf %0, %x : f32
  %2 = arith.subf %1, %y : f32
  vyre.store %2, %out[%i] : !floats
}

// CHECK-LABEL: spirv.func @single_instructions
// CHECK: spirv.BitCount
// CHECK: spirv.GL.Exp2
// CHECK-NEXT: spirv.GL.Log2
vyre.kernel @single_instructions(%out: !floats, %i: i32, %x: f32) workgroup_size(1) {
  %ones = math.ctpop %i : i32
  %0 = math.exp2 %x fastmath<afn> : f32
  %1 = math.log2 %0 fastmath<afn> : f32
  vyre.store %1, %out[%ones] : !floats
}

// Each function that vyre-check lets through has a valid lowering.
// CHECK-LABEL: spirv.func @every_function
// CHECK-NOT: math.
vyre.kernel @every_function(%out: !floats, %i: i32, %x: f32) workgroup_size(1) {
  %0 = math.absf %x : f32
  %1 = math.acos %0 : f32
  %2 = math.acosh %1 : f32
  %3 = math.asin %2 : f32
  %4 = math.asinh %3 : f32
  %5 = math.atan %4 : f32
  %6 = math.atanh %5 : f32
  %7 = math.ceil %6 : f32
  %8 = math.copysign %7, %x : f32
  %9 = math.cos %8 : f32
  %10 = math.cosh %9 : f32
  %11 = math.exp %10 : f32
  %12 = math.floor %11 : f32
  %13 = math.fma %12, %x, %x : f32
  %14 = math.log %13 : f32
  %15 = math.powf %14, %x : f32
  %16 = math.roundeven %15 : f32
  %17 = math.rsqrt %16 : f32
  %18 = math.round %17 : f32
  %19 = math.sin %18 : f32
  %20 = math.sinh %19 : f32
  %21 = math.sqrt %20 : f32
  %22 = math.tan %21 : f32
  %23 = math.tanh %22 : f32
  %24 = math.trunc %23 : f32
  %25 = arith.divf %24, %x : f32
  %26 = arith.remf %25, %x : f32
  vyre.store %26, %out[%i] : !floats
}
