// RUN: round-trip.sh %s | FileCheck %s

!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>

// CHECK-LABEL: @buffers
vyre.program @buffers(%text: !bytes, %length: !words, %n: i64, %ok: i1) {
  // CHECK-NEXT: = vyre.capacity %text : !vyre.buffer<i8>
  %0 = vyre.capacity %text : !bytes
  // CHECK-NEXT: = vyre.alloc %n : !vyre.buffer<i32>
  %1 = vyre.alloc %n : !words
  // CHECK-NEXT: = vyre.alloc uninit %n {note} : !vyre.buffer<i8>
  %2 = vyre.alloc uninit %n {note} : !bytes
  // CHECK-NEXT: = vyre.alloc_like %text : !vyre.buffer<i8> -> !vyre.buffer<i32>
  %3 = vyre.alloc_like %text : !bytes -> !words
  // CHECK-NEXT: = vyre.alloc_like uninit %text, %length
  // CHECK-SAME: : !vyre.buffer<i8>, !vyre.buffer<i32> -> !vyre.buffer<i8>
  %4 = vyre.alloc_like uninit %text, %length : !bytes, !words -> !bytes
  // CHECK-NEXT: = vyre.set_length %text, %length : !vyre.buffer<i8>
  %5 = vyre.set_length %text, %length : !bytes
  // CHECK-NEXT: vyre.require %ok, "it is \22wrong\22"
  vyre.require %ok, "it is \"wrong\""
}

vyre.kernel @idle() workgroup_size(1) {}
vyre.kernel @work(%a: !vyre.buffer<i8, read_write>, %x: f32, %b: !vyre.buffer<i32, uniform>,
                  %c: !vyre.buffer<i32, read_write>) workgroup_size(1) {}

// CHECK-LABEL: @dispatches
vyre.program @dispatches(%text: !bytes, %words: !words, %x: f32, %m: i64, %n: i64) {
  // CHECK-NEXT: vyre.dispatch @idle[%m, %n, %m]() {note}
  vyre.dispatch @idle[%m, %n, %m]() {note}
  // CHECK-NEXT: vyre.dispatch @idle[%n] count %words ()
  vyre.dispatch @idle[%n] count %words ()
  // CHECK-NEXT: vyre.dispatch @idle[%n] indirect %words ()
  vyre.dispatch @idle[%n] indirect %words ()
  // CHECK-NEXT: :2 = vyre.dispatch @work[%n](inout %text, %x, %words, inout %words)
  // CHECK-SAME: : !vyre.buffer<i8>, f32, !vyre.buffer<i32>, !vyre.buffer<i32>
  %0:2 = vyre.dispatch @work[%n](inout %text, %x, %words, inout %words)
      : !bytes, f32, !words, !words
}

// CHECK-LABEL: @repeats
vyre.program @repeats(%text: !bytes, %words: !words, %n: i64) {
  // CHECK-NEXT: vyre.repeat %{{.*}} to %n carry() {
  // CHECK-NEXT: } {note}
  vyre.repeat %trip to %n carry() {} {note}

  // CHECK-NEXT: vyre.repeat %{{.*}} to %n carry() batch 2 {
  // CHECK-NEXT: }
  vyre.repeat %trip to %n carry() batch 2 {}

  // CHECK-NEXT: :2 = vyre.repeat %[[TRIP:.*]] to %n carry(%[[A:.*]] = %text, %[[B:.*]] = %words)
  // CHECK-SAME: while %[[B]] batch 4 : !vyre.buffer<i8>, !vyre.buffer<i32> {
  // CHECK-NEXT: vyre.dispatch @idle[%[[TRIP]]]()
  // CHECK-NEXT: vyre.yield %[[A]], %[[B]] : !vyre.buffer<i8>, !vyre.buffer<i32>
  %0:2 = vyre.repeat %trip to %n carry(%a = %text, %b = %words) while %b batch 4 : !bytes, !words {
    vyre.dispatch @idle[%trip]()
    vyre.yield %a, %b : !bytes, !words
  }
}
