// RUN: vyre-opt %s --vyre-resolve-lengths --split-input-file --verify-diagnostics | FileCheck %s

!words = !vyre.buffer<i32>

// CHECK-LABEL: vyre.kernel @plain
// CHECK-NOT: vyre.kernel
// CHECK: vyre.program
// CHECK-NEXT: %[[OUT:.*]] = vyre.dispatch @plain[%n](inout %data)
// CHECK-NEXT: %[[SIZED:.*]] = vyre.set_length %[[OUT]], %length
// CHECK-NEXT: vyre.return %[[SIZED]]
vyre.kernel @plain(%data: !vyre.buffer<i32, read_write>) workgroup_size(1) {}
vyre.program @only_returned(%data: !words, %length: !words, %n: i64) -> !words {
  %out = vyre.dispatch @plain[%n](inout %data) : !words
  %sized = vyre.set_length %out, %length : !words
  vyre.return %sized : !words
}

// -----

!words = !vyre.buffer<i32>

// One copy serves both dispatches, and the length stays with the result.
// CHECK: vyre.kernel private @[[COPY:update_[0-9]+]](%in: !vyre.buffer<i32>,
// CHECK-SAME: %out: !vyre.buffer<i32, read_write> {vyre.length_from = 2 : i32},
// CHECK-SAME: %out.length: !vyre.buffer<i32, uniform>)
// CHECK-NOT: vyre.kernel private
// CHECK: vyre.program @passed
// CHECK-NEXT: %[[ONCE:.*]] = vyre.dispatch @[[COPY]][%n](%data, inout %data, %length)
// CHECK-NEXT: %[[TWICE:.*]] = vyre.dispatch @[[COPY]][%n](%data, inout %[[ONCE]], %length)
// CHECK-NEXT: %[[SIZED:.*]] = vyre.set_length %[[TWICE]], %length
// CHECK-NEXT: vyre.capacity %[[TWICE]]
// CHECK-NEXT: vyre.return %[[SIZED]]
vyre.kernel @update(%in: !words, %out: !vyre.buffer<i32, read_write>) workgroup_size(1) {}
vyre.program @passed(%data: !words, %length: !words, %n: i64) -> !words {
  %sized = vyre.set_length %data, %length : !words
  %once = vyre.dispatch @update[%n](%data, inout %sized) : !words, !words
  %twice = vyre.dispatch @update[%n](%data, inout %once) : !words, !words
  %capacity = vyre.capacity %twice : !words
  vyre.return %twice : !words
}

// -----

// CHECK: vyre.kernel private @[[COPY:counted_[0-9]+]](%count: !vyre.buffer<i32, uniform>)
// CHECK: %[[GROUPS:.*]] = vyre.load %count
// CHECK: %[[ID:.*]] = vyre.workgroup_id x
// CHECK: %[[WANTED:.*]] = arith.cmpi ult, %[[ID]], %[[GROUPS]]
// CHECK: scf.if %[[WANTED]] {
// CHECK:   %[[HEIGHT:.*]] = vyre.num_workgroups y
// CHECK:   arith.muli %[[GROUPS]], %[[HEIGHT]]
// CHECK: vyre.program @grid_from_the_device
// CHECK: %[[COMMAND:.*]] = vyre.dispatch @clamp_grid[%{{.*}}](%needed,
// CHECK-NEXT: vyre.dispatch @[[COPY]][%n] indirect %[[COMMAND]] (%[[COMMAND]])
// CHECK: vyre.kernel private @clamp_grid
// CHECK: arith.minui
vyre.kernel @counted() workgroup_size(1) {
  %width = vyre.num_workgroups x
  %height = vyre.num_workgroups y
  %area = arith.muli %width, %height : i32
}
vyre.program @grid_from_the_device(%needed: !vyre.buffer<i32>, %n: i64) {
  vyre.dispatch @counted[%n] count %needed ()
}

// -----

!words = !vyre.buffer<i32>

// CHECK-LABEL: @like_plain_buffers
// CHECK-DAG: %[[A:.*]] = vyre.capacity %a
// CHECK-DAG: %[[B:.*]] = vyre.capacity %b
// CHECK: %[[LEAST:.*]] = arith.minui %[[A]], %[[B]]
// CHECK-NEXT: %[[NEW:.*]] = vyre.alloc uninit %[[LEAST]]
// CHECK-NEXT: vyre.return %[[NEW]]
vyre.program @like_plain_buffers(%a: !words, %b: !words) -> !words {
  %0 = vyre.alloc_like uninit %a, %b : !words, !words -> !words
  vyre.return %0 : !words
}

// CHECK-LABEL: @like_one_length
// CHECK-NOT: vyre.dispatch
// CHECK: %[[NEW:.*]] = vyre.alloc %
// CHECK-NEXT: vyre.set_length %[[NEW]], %length
vyre.program @like_one_length(%a: !words, %b: !words, %length: !words) -> !words {
  %sized = vyre.set_length %a, %length : !words
  %0 = vyre.alloc_like %sized, %b : !words, !words -> !words
  vyre.return %0 : !words
}

// CHECK-LABEL: @like_two_lengths
// CHECK: %[[LEAST:.*]] = vyre.dispatch @measure{{.*}}(%a, %a, inout %{{.*}}, %m, %n)
// CHECK-NEXT: vyre.set_length %{{.*}}, %[[LEAST]]
vyre.program @like_two_lengths(%a: !words, %m: !words, %n: !words) -> !words {
  %first = vyre.set_length %a, %m : !words
  %second = vyre.set_length %a, %n : !words
  %0 = vyre.alloc_like %first, %second : !words, !words -> !words
  vyre.return %0 : !words
}

// -----

!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>

// Only the buffer that gains a length has one carried for it.
// CHECK-LABEL: @carried
// CHECK: %[[FIRST:.*]] = vyre.dispatch @measure{{.*}}(%data, inout
// CHECK-NEXT: %[[LAST:.*]]:3 = vyre.repeat %{{.*}} to %n
// CHECK-SAME: carry(%[[OLD:.*]] = %data, %[[FLAG:.*]] = %length, %{{.*}} = %[[FIRST]])
// CHECK-SAME: while %[[FLAG]] batch 2
// CHECK: %[[NEXT:.*]] = vyre.dispatch @measure{{.*}}(%[[OLD]], inout %{{.*}}, %[[FLAG]])
// CHECK-NEXT: vyre.yield %[[OLD]], %[[FLAG]], %[[NEXT]]
// CHECK: vyre.set_length %[[LAST]]#0, %[[LAST]]#2
vyre.program @carried(%data: !bytes, %length: !words, %n: i64) -> !bytes {
  %0:2 = vyre.repeat %trip to %n carry(%old = %data, %flag = %length) while %flag batch 2
      : !bytes, !words {
    %new = vyre.set_length %old, %flag : !bytes
    vyre.yield %new, %flag : !bytes, !words
  }
  vyre.return %0#0 : !bytes
}

// -----

!words = !vyre.buffer<i32>
vyre.program @length_as_state(%length: !words) state(%kept: !words) {
  %sized = vyre.set_length %kept, %length : !words
  // expected-error @+1 {{cannot keep a length from the device as state; keep it in a state of its own}}
  vyre.return %sized : !words
}

// -----

vyre.program @not_expanded(%text: !vyre.buffer<i8>) {
  // expected-error @+1 {{must first be expanded by vyre-expand-library}}
  %0:2 = vyre.decode.base64url %text
}

// -----

gpu.module @lowered attributes {vyre.abi = #vyre.abi<names = [], signature = () -> (),
    workgroup_size = [1, 1, 1], full_subgroups = false, shared_bytes = 0, loops = none>} {}
vyre.program @too_late(%needed: !vyre.buffer<i32>, %n: i64) {
  vyre.dispatch @lowered[%n]()
  // expected-error @+1 {{cannot pass a length or a count from the device to a kernel that is already lowered}}
  vyre.dispatch @lowered[%n] count %needed ()
}
