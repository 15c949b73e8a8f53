// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: vyre.kernel @least() workgroup_size(1) {
// CHECK-NEXT: }
vyre.kernel @least() workgroup_size(1, 1, 1) {
  vyre.return
}

// CHECK-LABEL: vyre.kernel @flat() workgroup_size(8, 4) {
vyre.kernel @flat() workgroup_size(8, 4, 1) {}

// CHECK-LABEL: vyre.kernel private @most(%data: !vyre.buffer<i8> {test.note}, %scale: f32)
// CHECK-SAME: workgroup_size(32, 1, 2) full_subgroups attributes {note = 1 : i64} {
vyre.kernel private @most(%data: !vyre.buffer<i8> {test.note}, %scale: f32)
    workgroup_size(32, 1, 2) full_subgroups attributes {note = 1} {}

// A parameter's name is part of the kernel, so the printer must not change it.
// CHECK-LABEL: @names(%arg0: i32, %a.b: i32, %c-d: i32, %$e: i32, %x1: i32, %c0_i32: i32)
vyre.kernel @names(%0: i32, %a.b: i32, %c-d: i32, %$e: i32, %x1: i32, %c0_i32: i32)
    workgroup_size(1) {
  %zero = arith.constant 0 : i32
}

// CHECK-LABEL: vyre.func @nothing() {
// CHECK-NEXT: }
vyre.func @nothing() {}

// CHECK-LABEL: vyre.func private @swap(%a: i32, %b: f32) -> (f32, i32) {
// CHECK-NEXT: vyre.return %b, %a : f32, i32
vyre.func private @swap(%a: i32, %b: f32) -> (f32, i32) {
  vyre.return %b, %a : f32, i32
}

// CHECK-LABEL: vyre.func @calls(%x: i32, %y: f32) -> i32 {
// CHECK-NEXT: vyre.call @nothing() {note} : () -> ()
// CHECK-NEXT: %[[R:.*]]:2 = vyre.call @swap(%x, %y) : (i32, f32) -> (f32, i32)
// CHECK-NEXT: vyre.return {note} %[[R]]#1 : i32
vyre.func @calls(%x: i32, %y: f32) -> i32 {
  vyre.call @nothing() {note} : () -> ()
  %r:2 = vyre.call @swap(%x, %y) : (i32, f32) -> (f32, i32)
  vyre.return {note} %r#1 : i32
}

// CHECK-LABEL: vyre.program @idle() {
// CHECK-NEXT: }
vyre.program @idle() -> () {}

// CHECK-LABEL: vyre.program @unnamed(%in: !vyre.buffer<i8>) -> (result0: !vyre.buffer<i8>) {
vyre.program @unnamed(%in: !vyre.buffer<i8>) -> !vyre.buffer<i8> {
  vyre.return %in : !vyre.buffer<i8>
}

// CHECK-LABEL: vyre.program @stateful(%in: !vyre.buffer<i8>, %n: i64)
// CHECK-SAME: state(%seen: !vyre.buffer<i32> {test.note})
// CHECK-SAME: -> (in: !vyre.buffer<i8>, result1: !vyre.buffer<i8>, "a-b": !vyre.buffer<i8>)
// CHECK-SAME: attributes {note} {
vyre.program @stateful(%in: !vyre.buffer<i8>, %n: i64) state(%seen: !vyre.buffer<i32> {test.note})
    -> (in: !vyre.buffer<i8>, !vyre.buffer<i8>, "a-b": !vyre.buffer<i8>) attributes {note} {
  vyre.return %in, %in, %in, %seen
      : !vyre.buffer<i8>, !vyre.buffer<i8>, !vyre.buffer<i8>, !vyre.buffer<i32>
}
