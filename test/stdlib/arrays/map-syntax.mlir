// RUN: round-trip.sh %s | FileCheck %s

!floats = !vyre.buffer<f32>
!pair = !vyre.struct<x: f32, n: i8>

// CHECK-LABEL: @maps
vyre.program @maps(%xs: !floats, %ns: !vyre.buffer<i8>, %k: f32) {
  // CHECK-NEXT: = vyre.map %xs : !vyre.buffer<f32> -> !vyre.buffer<f32> {
  // CHECK-NEXT: ^bb0(%[[X:.*]]: f32):
  // CHECK-NEXT:   %[[Y:.*]] = arith.mulf %k, %[[X]]
  // CHECK-NEXT:   vyre.yield %[[Y]] : f32
  // CHECK-NEXT: }
  %0 = vyre.map %xs : !floats -> !floats {
  ^bb0(%x: f32):
    %y = arith.mulf %k, %x : f32
    vyre.yield %y : f32
  }

  // CHECK-NEXT: :2 = vyre.map %xs, %ns : !vyre.buffer<f32>, !vyre.buffer<i8>
  // CHECK-SAME: -> !vyre.buffer<!vyre.struct<x: f32, n: i8>>, !vyre.buffer<f32> {
  // CHECK: } {test.note}
  %1:2 = vyre.map %xs, %ns : !floats, !vyre.buffer<i8> -> !vyre.buffer<!pair>, !floats {
  ^bb0(%x: f32, %n: i8):
    %pair = vyre.pack %x, %n : !pair
    vyre.yield %pair, %x : !pair, f32
  } {test.note}
}
