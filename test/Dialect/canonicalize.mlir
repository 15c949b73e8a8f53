// RUN: vyre-opt %s --canonicalize | FileCheck %s

!pair = !vyre.struct<a: i32, b: i32>
!other = !vyre.struct<c: i32, d: i32>

// CHECK-LABEL: @powers_of_two
// CHECK-DAG: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK-DAG: %[[MASK:.*]] = arith.constant dense<127> : vector<2xi8>
// CHECK: vyre.shru %x, %[[THREE]]
// CHECK: arith.andi %v, %[[MASK]]
// CHECK: vyre.divs %x
vyre.func @powers_of_two(%x: i32, %v: vector<2xi8>) -> (i32, vector<2xi8>, i32) {
  %eight = arith.constant 8 : i32
  %top = arith.constant dense<128> : vector<2xi8>
  %0 = vyre.divu %x, %eight : i32
  %1 = vyre.remu %v, %top : vector<2xi8>
  %2 = vyre.divs %x, %eight : i32
  vyre.return %0, %1, %2 : i32, vector<2xi8>, i32
}

// CHECK-LABEL: @counts
// CHECK: %[[LAST:.*]] = arith.constant 15 : i16
// CHECK: %[[ROTATED:.*]] = vyre.rotl %x, %[[LAST]]
// CHECK: vyre.return %[[ROTATED]], %x
vyre.func @counts(%x: i16) -> (i16, i16) {
  %minus_one = arith.constant -1 : i16
  %width = arith.constant 16 : i16
  %0 = vyre.rotl %x, %minus_one : i16
  %1 = vyre.shl %x, %width : i16
  vyre.return %0, %1 : i16, i16
}

// CHECK-LABEL: @structs
// CHECK: %[[SWAPPED:.*]] = vyre.pack
// CHECK: %[[RENAMED:.*]] = vyre.pack
// CHECK: vyre.return %x, %p, %p, %[[SWAPPED]], %[[RENAMED]]
vyre.func @structs(%p: !pair, %x: i32) -> (i32, !pair, !pair, !pair, !other) {
  %a = vyre.extract %p["a"] : !pair
  %b = vyre.extract %p["b"] : !pair
  %first = vyre.insert %x, %p["a"] : i32 into !pair
  %both = vyre.insert %a, %first["b"] : i32 into !pair
  %0 = vyre.extract %both["a"] : !pair
  %1 = vyre.insert %b, %p["b"] : i32 into !pair
  %2 = vyre.pack %a, %b : !pair
  %3 = vyre.pack %b, %a : !pair
  %4 = vyre.pack %a, %b : !other
  vyre.return %0, %1, %2, %3, %4 : i32, !pair, !pair, !pair, !other
}

// A promise is kept for vyre-check-uniformity, unless it is needless.
// CHECK-LABEL: @promises
// CHECK: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK: %[[SAME:.*]] = vyre.assume_uniform %x : i32
// CHECK: vyre.return %[[SAME]], %[[ONE]]
vyre.func @promises(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %once = vyre.assume_uniform %x : i32
  %0 = vyre.assume_uniform %once : i32
  %1 = vyre.assume_uniform %one : i32
  vyre.return %0, %1 : i32, i32
}
