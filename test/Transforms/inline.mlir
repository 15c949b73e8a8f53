// RUN: vyre-opt %s --vyre-inline --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=vyre.func --implicit-check-not=vyre.call

!words = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @nested_calls
// CHECK-NEXT: %[[A:.*]] = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT:   %[[B:.*]] = vyre.load %data[%[[A]]]
// CHECK-NEXT:   vyre.store %[[B]], %data[%[[A]]]
vyre.kernel @nested_calls(%data: !words, %i: i32, %c: i1) workgroup_size(1) {
  %a = vyre.call @read(%data, %i) : (!words, i32) -> i32
  scf.if %c {
    %at, %b = vyre.call @follow(%data, %a) : (!words, i32) -> (i32, i32)
    vyre.store %b, %data[%at] : !words
  }
}

vyre.func @follow(%data: !vyre.buffer<i32>, %i: i32) -> (i32, i32) {
  %next = vyre.call @read(%data, %i) : (!vyre.buffer<i32>, i32) -> i32
  vyre.return %i, %next : i32, i32
}

vyre.func @read(%data: !vyre.buffer<i32>, %i: i32) -> i32 {
  %value = vyre.load %data[%i] : !vyre.buffer<i32>
  vyre.return %value : i32
}

vyre.func @unused() {}

// -----

// CHECK-LABEL: @an_array_for_each_call
// CHECK-COUNT-2: vyre.array
vyre.kernel @an_array_for_each_call() workgroup_size(1) {
  vyre.call @declares() : () -> ()
  vyre.call @declares() : () -> ()
}

vyre.func @declares() {
  %0 = vyre.array : !vyre.array<4 x i32, workgroup>
}

// -----

vyre.func @returns_early(%c: i1) {
  // expected-error @+1 {{must first be lowered by vyre-lower-exits}}
  vyre.if %c { vyre.return }
}

// -----

// Alone, the pass must not follow a cycle for ever.
vyre.func @itself() {
  // expected-error @+1 {{recursive}}
  vyre.call @itself() : () -> ()
}
vyre.kernel @k() workgroup_size(1) {
  vyre.call @itself() : () -> ()
}
