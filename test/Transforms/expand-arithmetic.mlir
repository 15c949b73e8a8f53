// DEFINE: %{expand} = vyre-opt %s --vyre-expand-arithmetic --vyre-simplify
// RUN: %{expand} | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=' = vyre.'
// RUN: %{expand} --target desktop | FileCheck %s --check-prefixes=CHECK,DESKTOP

gpu.module @m {
  // CHECK-LABEL: @total_already
  // CHECK-SAME: (%[[a:.*]]: i32, %[[b:.*]]: i32, %[[x:.*]]: f32)
  // CHECK-NEXT: arith.muli %[[a]], %[[b]]
  // CHECK-NEXT: arith.addf %[[x]], %[[x]]
  // CHECK-NEXT: math.ctpop %[[a]]
  // CHECK-NEXT: gpu.return
  gpu.func @total_already(%a: i32, %b: i32, %x: f32) -> (i32, f32, i32) {
    %0 = arith.muli %a, %b : i32
    %1 = arith.addf %x, %x : f32
    %2 = math.ctpop %a : i32
    gpu.return %0, %1, %2 : i32, f32, i32
  }

  // CHECK-LABEL: @division
  // CHECK-SAME: (%[[a:.*]]: i32, %[[b:.*]]: i32)
  // CHECK: %[[IS_ZERO:.*]] = arith.cmpi eq, %[[b]], %c0_i32
  // CHECK: %[[DIVISOR:.*]] = arith.select %[[IS_ZERO]], %c1_i32, %[[b]]
  // CHECK: %[[RAW:.*]] = arith.divui %[[a]], %[[DIVISOR]]
  // CHECK: %[[Q:.*]] = arith.select %[[IS_ZERO]], %c0_i32, %[[RAW]]
  // CHECK: %[[R:.*]] = arith.remui %[[a]], %[[DIVISOR]]
  // CHECK: gpu.return %[[Q]], %[[R]]
  gpu.func @division(%a: i32, %b: i32) -> (i32, i32) {
    %0 = vyre.divu %a, %b : i32
    %1 = vyre.remu %a, %b : i32
    gpu.return %0, %1 : i32, i32
  }

  // CHECK-LABEL: @constants_need_no_guard
  // CHECK-SAME: (%[[a:.*]]: i32)
  // CHECK-NOT: arith.select
  // CHECK: arith.divui %[[a]], %c35_i32
  // CHECK-NEXT: arith.shli %[[a]], %c3_i32
  // CHECK-NEXT: gpu.return
  gpu.func @constants_need_no_guard(%a: i32) -> (i32, i32) {
    %k = arith.constant 35 : i32
    %0 = vyre.divu %a, %k : i32
    %1 = vyre.shl %a, %k : i32
    gpu.return %0, %1 : i32, i32
  }

  // CHECK-LABEL: @signed_division
  // CHECK-NOT: arith.{{divsi|remsi}}
  // CHECK: arith.divui
  // CHECK-NOT: arith.{{divsi|remsi}}
  // CHECK: arith.remui
  gpu.func @signed_division(%a: i32, %b: i32) -> (i32, i32) {
    %0 = vyre.divs %a, %b : i32
    %1 = vyre.rems %a, %b : i32
    gpu.return %0, %1 : i32, i32
  }

  // CHECK-LABEL: @long_division
  // CHECK-SAME: (%[[a:.*]]: i64, %{{.*}}: i64)
  // DESKTOP: arith.divui %[[a]], %{{.*}} : i64
  // PORTABLE: scf.if
  // PORTABLE: arith.divui %{{.*}} : i32
  // PORTABLE: } else {
  // PORTABLE: scf.while
  gpu.func @long_division(%a: i64, %b: i64) -> i64 {
    %0 = vyre.divu %a, %b : i64
    gpu.return %0 : i64
  }

  // CHECK-LABEL: @shifts
  // CHECK-SAME: (%[[a:.*]]: i8, %[[n:.*]]: i8)
  // CHECK: %[[COUNT:.*]] = arith.andi %[[n]], %c7_i8
  // CHECK-NEXT: arith.shli %[[a]], %[[COUNT]]
  // CHECK-NEXT: arith.shrui %[[a]], %[[COUNT]]
  // CHECK-NEXT: arith.shrsi %[[a]], %[[COUNT]]
  gpu.func @shifts(%a: i8, %n: i8) -> (i8, i8, i8) {
    %0 = vyre.shl %a, %n : i8
    %1 = vyre.shru %a, %n : i8
    %2 = vyre.shrs %a, %n : i8
    gpu.return %0, %1, %2 : i8, i8, i8
  }

  // CHECK-LABEL: @rotation
  // CHECK-SAME: (%[[a:.*]]: i64)
  // CHECK: %[[swapped:.*]] = arith.ori
  // CHECK: arith.shrui %[[a]], %c5_i64
  // CHECK: arith.shrui %[[swapped]], %c5_i64
  gpu.func @rotation(%a: i64) -> i64 {
    %five = arith.constant 5 : i64
    %0 = vyre.rotr %a, %five : i64
    gpu.return %0 : i64
  }

  // CHECK-LABEL: @bit_counts
  // CHECK-COUNT-2: math.ctpop %{{.*}} : i32
  // CHECK: %[[ZEROS:.*]] = math.ctlz %{{.*}} : i32
  // CHECK: arith.subi %[[ZEROS]], %c16_i32
  // CHECK: math.ctpop %{{.*}} : i32
  gpu.func @bit_counts(%long: i64, %half: i16, %word: i32) -> (i64, i16, i32) {
    %0 = math.ctpop %long : i64
    %1 = math.ctlz %half : i16
    %2 = math.cttz %word : i32
    gpu.return %0, %1, %2 : i64, i16, i32
  }

  // CHECK-LABEL: @long_product
  // CHECK-COUNT-4: arith.mului_extended %{{.*}} : i32
  gpu.func @long_product(%a: i64, %b: i64) -> i64 {
    %low, %high = arith.mulsi_extended %a, %b : i64
    gpu.return %high : i64
  }

  // The float is made 0 before the conversion if it is 2^31 or more.
  // CHECK-LABEL: @float_to_integer
  // CHECK: %[[FITS:.*]] = arith.cmpi ult, %[[BITS:.*]], %c1325400064_i32
  // CHECK: %[[SATURATES:.*]] = arith.xori %[[FITS]], %true
  // CHECK: %[[SAFE:.*]] = arith.select %[[SATURATES]], %c0_i32, %[[BITS]]
  // CHECK: %[[FLOAT:.*]] = arith.bitcast %[[SAFE]]
  // CHECK: arith.fptoui %[[FLOAT]] : f32 to i32
  gpu.func @float_to_integer(%x: f32) -> i32 {
    %0 = vyre.fptosi %x : f32 to i32
    gpu.return %0 : i32
  }

  // CHECK-LABEL: @integer_to_float
  // CHECK: math.ctlz
  // PORTABLE-NOT: arith.sitofp
  // DESKTOP: arith.sitofp %{{.*}} : i32 to f32
  gpu.func @integer_to_float(%n: i64) -> f32 {
    %0 = arith.uitofp %n : i64 to f32
    gpu.return %0 : f32
  }

  // CHECK-LABEL: @on_the_bits
  // CHECK-NOT: {{math\.|arith\.cmpf|arith\.min|arith\.negf}}
  // CHECK: gpu.return
  gpu.func @on_the_bits(%x: f32, %y: f32) -> (i1, i1, i1, f32, f32, i1, f32) {
    %0 = math.isnan %x : f32
    %1 = math.isfinite %x : f32
    %2 = arith.cmpf uno, %x, %y : f32
    %3 = arith.minnumf %x, %y : f32
    %4 = math.copysign %x, %y : f32
    %5 = arith.cmpf olt, %x, %y : f32
    %6 = arith.negf %x : f32
    gpu.return %0, %1, %2, %3, %4, %5, %6 : i1, i1, i1, f32, f32, i1, f32
  }
}
