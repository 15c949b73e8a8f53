// RUN: vyre-opt %s --vyre-expand-library --split-input-file > %t
// RUN: not grep -F -e vyre.map -e vyre.decode %t
// RUN: FileCheck %s < %t

!floats = !vyre.buffer<f32>

// The region becomes a helper, and what it uses from outside becomes arguments.
// CHECK-DAG: vyre.func private @{{.*}}(%{{.*}}: f32, %{{.*}}: f32) -> f32
// CHECK-DAG: vyre.kernel private @map(%{{.*}}: !vyre.buffer<f32>, %{{.*}}: !vyre.buffer<f32, read_write>, %{{.*}}: f32)
// CHECK-DAG: %[[BLANK:.*]] = vyre.alloc_like uninit %xs
// CHECK-DAG: %[[SCALED:.*]] = vyre.dispatch @map[%{{.*}}](%xs, inout %[[BLANK]], %k)
// CHECK-DAG: vyre.return %[[SCALED]]
vyre.program @scale(%xs: !floats, %k: f32) -> !floats {
  %0 = vyre.map %xs : !floats -> !floats {
  ^bb0(%x: f32):
    %y = arith.mulf %k, %x : f32
    vyre.yield %y : f32
  }
  vyre.return %0 : !floats
}

// -----

!words = !vyre.buffer<i32>

// A new kernel does not take the name of the user's, and is dispatched in place.
// CHECK-LABEL: module @in_a_repeat
// CHECK: vyre.kernel @map()
// CHECK: vyre.repeat
// CHECK: %[[NEW:.*]] = vyre.dispatch @map_{{[0-9]+}}
// CHECK-NEXT: vyre.yield %[[NEW]]
module @in_a_repeat {
  vyre.kernel @map() workgroup_size(1) {}
  vyre.program @p(%in: !words, %n: i64) {
    %0 = vyre.repeat %trip to %n carry(%old = %in) : !words {
      %new = vyre.map %old : !words -> !words {
      ^bb0(%x: i32):
        vyre.yield %x : i32
      }
      vyre.yield %new : !words
    }
  }
}

// -----

!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>

// A status is traced to its op, and to the op's input if the caller gave it.
// CHECK-LABEL: vyre.program @twice
// CHECK-SAME: -> (data: !vyre.buffer<i8>,
// CHECK-SAME: outer: !vyre.buffer<i32> {vyre.status_input = 1 : i32, vyre.status_of = "decode.base64url"},
// CHECK-SAME: inner: !vyre.buffer<i32> {vyre.status_of = "decode.base64url"})
// CHECK: vyre.set_length
vyre.program @twice(%n: i32, %text: !bytes) -> (data: !bytes, outer: !words, inner: !words) {
  %once, %outer = vyre.decode.base64url %text
  %data, %inner = vyre.decode.base64url %once capacity(%n)
  vyre.return %data, %outer, %inner : !bytes, !words, !words
}

// -----

// CHECK-LABEL: module @no_library_op
// CHECK-NEXT: vyre.program @p() {
// CHECK-NEXT: }
// CHECK-NEXT: }
module @no_library_op {
  vyre.program @p() {}
}
