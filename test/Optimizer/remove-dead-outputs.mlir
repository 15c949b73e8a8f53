// RUN: vyre-opt %s --vyre-remove-dead-outputs | FileCheck %s

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @two_copies(%a: !vyre.buffer<i32>, %x: !vyre.buffer<i32, read_write>)
// CHECK-COUNT-1: vyre.store
// CHECK-NEXT: }
vyre.kernel private @two_copies(%a: !words, %b: !words, %x: !out, %y: !out) workgroup_size(64) {
  %i = vyre.global_id x
  %p = vyre.load %a[%i] : !words
  %q = vyre.load %b[%i] : !words
  vyre.store %p, %x[%i] : !out
  vyre.store %q, %y[%i] : !out
}

// CHECK-LABEL: @reads_it_back(%x: {{.*}}, %y:
vyre.kernel private @reads_it_back(%x: !out, %y: !out) workgroup_size(64) {
  %i = vyre.global_id x
  %old = vyre.atomic add %y[%i], %i : !out
  vyre.store %old, %x[%i] : !out
}

// CHECK-LABEL: @public(%x: {{.*}}, %y:
vyre.kernel @public(%x: !out, %y: !out) workgroup_size(64) {
  %i = vyre.global_id x
  vyre.store %i, %x[%i] : !out
  vyre.store %i, %y[%i] : !out
}

// CHECK-LABEL: @dispatched_twice(%x: {{.*}}, %y:
vyre.kernel private @dispatched_twice(%x: !out, %y: !out) workgroup_size(64) {
  %i = vyre.global_id x
  vyre.store %i, %x[%i] : !out
  vyre.store %i, %y[%i] : !out
}

// CHECK-LABEL: @main
// CHECK-NEXT: %[[n:.*]] = vyre.capacity %a
// CHECK-NEXT: vyre.dispatch @two_copies[%[[n]]](%a, inout %a)
vyre.program @main(%a: !words, %g: i64) -> (out: !words) {
  %b:2 = vyre.dispatch @public[%g](inout %a, inout %a) : !words, !words
  %n = vyre.capacity %b#1 : !words
  %c:2 = vyre.dispatch @two_copies[%n](%a, %b#0, inout %a, inout %a) : !words, !words, !words, !words
  %d:2 = vyre.dispatch @reads_it_back[%g](inout %c#0, inout %a) : !words, !words
  %e:2 = vyre.dispatch @public[%g](inout %d#0, inout %a) : !words, !words
  %f:2 = vyre.dispatch @dispatched_twice[%g](inout %e#0, inout %a) : !words, !words
  %h:2 = vyre.dispatch @dispatched_twice[%g](inout %a, inout %f#0) : !words, !words
  vyre.return %h#1 : !words
}
