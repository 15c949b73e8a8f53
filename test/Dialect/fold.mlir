// RUN: vyre-opt %s --vyre-simplify | FileCheck %s

// Lanes hold several cases at once. The printer shows integers as signed.

!four = vector<4xi32>

// CHECK-LABEL: @unsigned_division
// CHECK-DAG: %[[Q:.*]] = arith.constant dense<[3, 0, 0, 2147483647]>
// CHECK-DAG: %[[R:.*]] = arith.constant dense<[1, 0, 0, 1]>
// CHECK: vyre.return %[[Q]], %[[R]]
vyre.func @unsigned_division() -> (!four, !four) {
  %x = arith.constant dense<[7, 7, 0, -1]> : !four
  %y = arith.constant dense<[2, 0, 0, 2]> : !four
  %q = vyre.divu %x, %y : !four
  %r = vyre.remu %x, %y : !four
  vyre.return %q, %r : !four, !four
}

// CHECK-LABEL: @signed_division
// CHECK-DAG: %[[Q:.*]] = arith.constant dense<[-3, -3, 0, -2147483648]>
// CHECK-DAG: %[[R:.*]] = arith.constant dense<[-1, 1, 0, 0]>
// CHECK: vyre.return %[[Q]], %[[R]]
vyre.func @signed_division() -> (!four, !four) {
  %x = arith.constant dense<[-7, 7, -7, -2147483648]> : !four
  %y = arith.constant dense<[2, -2, 0, -1]> : !four
  %q = vyre.divs %x, %y : !four
  %r = vyre.rems %x, %y : !four
  vyre.return %q, %r : !four, !four
}

// The counts are 1, 0, 1 and 7 modulo the width.
// CHECK-LABEL: @shifts
// CHECK-DAG: %[[SHL:.*]] = arith.constant dense<[2, -127, 2, -128]>
// CHECK-DAG: %[[SHRU:.*]] = arith.constant dense<[64, -127, 64, 1]>
// CHECK-DAG: %[[SHRS:.*]] = arith.constant dense<[-64, -127, -64, -1]>
// CHECK-DAG: %[[ROTL:.*]] = arith.constant dense<[3, -127, 3, -64]>
// CHECK-DAG: %[[ROTR:.*]] = arith.constant dense<[-64, -127, -64, 3]>
// CHECK: vyre.return %[[SHL]], %[[SHRU]], %[[SHRS]], %[[ROTL]], %[[ROTR]]
!bytes = vector<4xi8>
vyre.func @shifts() -> (!bytes, !bytes, !bytes, !bytes, !bytes) {
  %x = arith.constant dense<0x81> : !bytes
  %n = arith.constant dense<[1, 8, 9, -1]> : !bytes
  %0 = vyre.shl %x, %n : !bytes
  %1 = vyre.shru %x, %n : !bytes
  %2 = vyre.shrs %x, %n : !bytes
  %3 = vyre.rotl %x, %n : !bytes
  %4 = vyre.rotr %x, %n : !bytes
  vyre.return %0, %1, %2, %3, %4 : !bytes, !bytes, !bytes, !bytes, !bytes
}

// CHECK-LABEL: @widest_and_narrowest
// CHECK-DAG: %[[LONG:.*]] = arith.constant 4294967296 : i64
// CHECK-DAG: %[[TRUE:.*]] = arith.constant true
// CHECK: vyre.return %[[LONG]], %[[TRUE]], %[[TRUE]]
vyre.func @widest_and_narrowest() -> (i64, i1, i1) {
  %one = arith.constant 1 : i64
  %count = arith.constant 96 : i64
  %true = arith.constant true
  %0 = vyre.shl %one, %count : i64
  %1 = vyre.shl %true, %true : i1
  %2 = vyre.divs %true, %true : i1
  vyre.return %0, %1, %2 : i64, i1, i1
}

// CHECK-LABEL: @float_to_integer
// CHECK-DAG: %[[U:.*]] = arith.constant dense<[0, -1, 0, 0]>
// CHECK-DAG: %[[S:.*]] = arith.constant dense<[-2, 2147483647, -2147483648, 0]>
// CHECK-DAG: %[[BYTE:.*]] = arith.constant -56 : i8
// CHECK: vyre.return %[[U]], %[[S]], %[[BYTE]]
vyre.func @float_to_integer() -> (!four, !four, i8) {
  // The last two are minus infinity and a NaN.
  %xs = arith.constant dense<[-2.9, 1.0e20, 0xFF800000, 0x7FC00000]> : vector<4xf32>
  %x = arith.constant 200.9 : f32
  %0 = vyre.fptoui %xs : vector<4xf32> to !four
  %1 = vyre.fptosi %xs : vector<4xf32> to !four
  %2 = vyre.fptoui %x : f32 to i8
  vyre.return %0, %1, %2 : !four, !four, i8
}

// x / x is 0 at 0, so it is not 1.
// CHECK-LABEL: @unknown_operands
// CHECK: %[[Q:.*]] = vyre.divu %x, %x
// CHECK: %[[N:.*]] = vyre.fptosi %y
// CHECK: vyre.return %[[Q]], %[[N]]
vyre.func @unknown_operands(%x: i32, %y: f32) -> (i32, i32) {
  %0 = vyre.divu %x, %x : i32
  %1 = vyre.fptosi %y : f32 to i32
  vyre.return %0, %1 : i32, i32
}

// CHECK-LABEL: @fields
// CHECK-NEXT: %[[FROM:.*]] = vyre.extract %given["from"]
// CHECK-NEXT: vyre.return %b, %[[FROM]]
!edge = !vyre.struct<from: i32, to: i32>
vyre.func @fields(%a: i32, %b: i32, %given: !edge) -> (i32, i32) {
  %made = vyre.pack %a, %b : !edge
  %0 = vyre.extract %made["to"] : !edge
  %1 = vyre.extract %given["from"] : !edge
  vyre.return %0, %1 : i32, i32
}

// CHECK-LABEL: @lengths
// CHECK: %[[FIXED:.*]] = arith.constant 12 : i32
// CHECK: %[[GIVEN:.*]] = vyre.length %buffer
// CHECK: vyre.return %[[FIXED]], %[[GIVEN]]
vyre.func @lengths(%array: !vyre.array<12 x i8, private>, %buffer: !vyre.buffer<i8>) -> (i32, i32) {
  %0 = vyre.length %array : !vyre.array<12 x i8, private>
  %1 = vyre.length %buffer : !vyre.buffer<i8>
  vyre.return %0, %1 : i32, i32
}
