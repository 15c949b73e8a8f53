// RUN: vyre-opt %s --vyre-to-spirv | FileCheck %s --check-prefixes=CHECK,PORTABLE
// RUN: vyre-opt %s --vyre-to-spirv --target desktop+fma | FileCheck %s --check-prefixes=CHECK,FUSED

// With no target, a bundle asks for float controls where the device has them.
// RUN: vyre-translate %s --vyre-to-bundle | grep -a portable+float_controls > /dev/null

!floats = !vyre.buffer<f32, read_write>

// CHECK-LABEL: spirv.func @contracted
// PORTABLE:      spirv.FMul %{{[^{]*}} : f32
// PORTABLE-NEXT: spirv.FAdd %{{[^{]*}} : f32
// FUSED:         spirv.GL.Fma %{{[^{]*}} : f32
// CHECK-NEXT:    spirv.FSub {{.*}} {no_contraction}
vyre.kernel @contracted(%out: !floats, %x: f32, %y: f32) workgroup_size(1) {
  %i = vyre.global_id x
  %0 = arith.mulf %x, %y fastmath<contract> : f32
  %1 = arith.addf %0, %y fastmath<fast> : f32
  %2 = arith.subf %1, %x fastmath<afn, reassoc> : f32
  vyre.store %2, %out[%i] : !floats
}

// CHECK-LABEL: spirv.func @approximate
// CHECK:         spirv.GL.Sin
// CHECK-NEXT:    spirv.FDiv
// CHECK-NEXT:    spirv.GL.Fma %{{[^{]*}} : f32
// CHECK-NOT:     spirv.GL.Cos
vyre.kernel @approximate(%out: !floats, %x: f32, %y: f32) workgroup_size(1) {
  %i = vyre.global_id x
  %0 = math.sin %x fastmath<afn> : f32
  %1 = arith.divf %0, %y fastmath<fast> : f32
  %2 = math.fma %1, %x, %y fastmath<afn> : f32
  %3 = math.cos %2 fastmath<nnan, contract> : f32
  vyre.store %3, %out[%i] : !floats
}

// CHECK-LABEL: spirv.func @compared
// CHECK:         spirv.FOrdLessThan
// CHECK-NOT:     spirv.FOrdGreaterThan
vyre.kernel @compared(%out: !vyre.buffer<i1, read_write>, %x: f32, %y: f32) workgroup_size(1) {
  %i = vyre.global_id x
  %0 = arith.cmpf olt, %x, %y fastmath<afn> : f32
  %1 = arith.cmpf ogt, %x, %y : f32
  vyre.store %0, %1, %out[%i] : !vyre.buffer<i1, read_write>
}

// CHECK-LABEL:  spirv.func @rounded_once
// PORTABLE-NOT:   spirv.GL.Fma
// FUSED:          spirv.GL.Fma {{.*}} {no_contraction}
vyre.kernel @rounded_once(%out: !floats, %x: f32, %y: f32) workgroup_size(1) {
  %i = vyre.global_id x
  %0 = math.fma %x, %x, %y : f32
  vyre.store %0, %out[%i] : !floats
}

// Only float controls say which way the driver's conversion rounds.
// CHECK-LABEL:  spirv.func @converted
// PORTABLE-NOT:   spirv.Convert{{[SU]}}ToF
// FUSED:          spirv.ConvertSToF
vyre.kernel @converted(%out: !floats, %n: i32) workgroup_size(1) {
  %i = vyre.global_id x
  %0 = arith.sitofp %n : i32 to f32
  vyre.store %0, %out[%i] : !floats
}
