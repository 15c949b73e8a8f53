// RUN: vyre-opt %s --vyre-mark-loops --vyre-mark-loops | FileCheck %s --check-prefix=MARKED --implicit-check-not=side_effect
// RUN: vyre-opt %s --vyre-to-gpu | FileCheck %s

// With no output to store to, a fence depends on the loop.
// MARKED:      scf.while
// MARKED-NEXT:   vyre.side_effect
// CHECK-LABEL: gpu.func @unknown
// CHECK:         %[[LAST:.*]]:2 = scf.while
// CHECK:         %[[NEVER:.*]] = arith.cmpi eq, %[[LAST]]#1
// CHECK:         scf.if %[[NEVER]]
// CHECK-NEXT:      vyre.fence
vyre.kernel @unknown(%start: i32, %end: i32) workgroup_size(1) {
  %last = scf.while (%x = %start) : (i32) -> i32 {
    %goes_on = arith.cmpi ne, %x, %end : i32
    scf.condition(%goes_on) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = arith.muli %x, %x : i32
    scf.yield %next : i32
  }
}

// Loops that are seen to end cost nothing.
// MARKED:      vyre.loop
// MARKED-NEXT:   vyre.side_effect
// CHECK-LABEL: gpu.func @finite
// CHECK-NEXT:    gpu.return
vyre.kernel @finite(%n: i32, %out: !vyre.buffer<i32, read_write>) workgroup_size(1) {
  %one = arith.constant 1 : i32
  scf.for %i = %one to %n step %one : i32 {
  }
  vyre.loop {
    vyre.break
  }
}

// A counter that rises by 1 must reach its bound, but one that rises by 2 may wrap.
// MARKED:      vyre.side_effect
// MARKED:      vyre.side_effect
// CHECK-LABEL: gpu.func @counted
// CHECK-COUNT-1: scf.while
// CHECK-NOT:     scf.while
// CHECK:         vyre.fence
vyre.kernel @counted(%end: i32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %ones = scf.while (%x = %zero) : (i32) -> i32 {
    %goes_on = arith.cmpi ult, %x, %end : i32
    scf.condition(%goes_on) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = arith.addi %x, %one : i32
    scf.yield %next : i32
  }
  %twos = scf.while (%x = %zero) : (i32) -> i32 {
    %goes_on = arith.cmpi ult, %x, %end : i32
    scf.condition(%goes_on) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = arith.addi %x, %two : i32
    scf.yield %next : i32
  }
}
