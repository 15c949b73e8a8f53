// RUN: vyre-opt %s --vyre-emulate-floats | FileCheck %s --implicit-check-not=f64 --implicit-check-not=bf16
// RUN: vyre-opt %s --vyre-emulate-floats --target desktop+float64 | FileCheck %s --check-prefix=NATIVE

gpu.module @m {
  // CHECK-LABEL: @narrow
  // CHECK: scf.if %{{.*}} -> (i16)
  // CHECK: arith.shli %{{.*}}, %c16_i32
  gpu.func @narrow(%which: i1, %bits: i16) -> f32 {
    %x = scf.if %which -> bf16 {
      %0 = arith.bitcast %bits : i16 to bf16
      scf.yield %0 : bf16
    } else {
      %1 = arith.constant 1.0 : bf16
      scf.yield %1 : bf16
    }
    %wide = arith.extf %x : bf16 to f32
    gpu.return %wide : f32
  }

  // The six ops are one loop, although a store stands among them. Their values
  // need three slots of two words.
  // CHECK-LABEL: @long_run
  // CHECK-SAME: private(%{{.*}} : memref<6xi32
  // CHECK: memref.store %{{.*}}, %arg2[]
  // CHECK: memref.get_global @steps : memref<6xi32
  // CHECK: scf.while
  // CHECK-NOT: scf.while
  // NATIVE-COUNT-2: arith.mulf
  // NATIVE-NOT: scf.while
  gpu.func @long_run(%a: i64, %b: i64, %out: memref<i64>) -> i64 {
    %x = arith.bitcast %a : i64 to f64
    %y = arith.bitcast %b : i64 to f64
    %0 = arith.mulf %x, %y : f64
    %1 = arith.addf %0, %y : f64
    %2 = arith.mulf %1, %x : f64
    memref.store %a, %out[] : memref<i64>
    %3 = arith.subf %2, %y : f64
    %4 = arith.addf %3, %3 : f64
    %5 = arith.subf %x, %4 : f64
    %bits = arith.bitcast %5 : f64 to i64
    gpu.return %bits : i64
  }
}
