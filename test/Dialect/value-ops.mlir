// RUN: round-trip.sh %s | FileCheck %s

!edge = !vyre.struct<from: i32, to: f32>

// CHECK-LABEL: @division
vyre.func @division(%a: i32, %b: i32) {
  // CHECK-NEXT: = vyre.divu %a, %b : i32
  %0 = vyre.divu %a, %b : i32
  // CHECK-NEXT: = vyre.divs %a, %b : i32
  %1 = vyre.divs %a, %b : i32
  // CHECK-NEXT: = vyre.remu %a, %b : i32
  %2 = vyre.remu %a, %b : i32
  // CHECK-NEXT: = vyre.rems %a, %b : i32
  %3 = vyre.rems %a, %b : i32
}

// CHECK-LABEL: @shifts
vyre.func @shifts(%a: i64, %b: i64) {
  // CHECK-NEXT: = vyre.shl %a, %b : i64
  %0 = vyre.shl %a, %b : i64
  // CHECK-NEXT: = vyre.shru %a, %b : i64
  %1 = vyre.shru %a, %b : i64
  // CHECK-NEXT: = vyre.shrs %a, %b : i64
  %2 = vyre.shrs %a, %b : i64
  // CHECK-NEXT: = vyre.rotl %a, %b : i64
  %3 = vyre.rotl %a, %b : i64
  // CHECK-NEXT: = vyre.rotr %a, %b : i64
  %4 = vyre.rotr %a, %b : i64
}

// CHECK-LABEL: @other_types
vyre.func @other_types(%bit: i1, %bytes: vector<3xi8>) {
  // CHECK-NEXT: = vyre.divu %bit, %bit {note} : i1
  %0 = vyre.divu %bit, %bit {note} : i1
  // CHECK-NEXT: = vyre.rotl %bytes, %bytes : vector<3xi8>
  %1 = vyre.rotl %bytes, %bytes : vector<3xi8>
}

// CHECK-LABEL: @conversions
vyre.func @conversions(%x: f32, %xs: vector<2xf32>) {
  // CHECK-NEXT: = vyre.fptoui %x : f32 to i8
  %0 = vyre.fptoui %x : f32 to i8
  // CHECK-NEXT: = vyre.fptosi %xs {note} : vector<2xf32> to vector<2xi64>
  %1 = vyre.fptosi %xs {note} : vector<2xf32> to vector<2xi64>
}

// CHECK-LABEL: @structs
vyre.func @structs(%n: i32, %x: f32, %edge: !edge) {
  // CHECK-NEXT: = vyre.pack %n, %x : !vyre.struct<from: i32, to: f32>
  %0 = vyre.pack %n, %x : !edge
  // CHECK-NEXT: = vyre.extract %edge["to"] : !vyre.struct<from: i32, to: f32>
  %1 = vyre.extract %edge["to"] : !edge
  // CHECK-NEXT: = vyre.insert %n, %edge["from"] : i32 into !vyre.struct<from: i32, to: f32>
  %2 = vyre.insert %n, %edge["from"] : i32 into !edge
}
