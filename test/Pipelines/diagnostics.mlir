// An error from any stage points at the user's text.

// RUN: vyre-opt %s --vyre-to-gpu --split-input-file --verify-diagnostics
// RUN: vyre-opt %s --vyre-to-spirv --split-input-file --verify-diagnostics

vyre.program @before_expansion(%in: !vyre.buffer<f32>) -> !vyre.buffer<f32> {
  %0 = vyre.map %in : !vyre.buffer<f32> -> !vyre.buffer<f32> {
  ^bb0(%x: f32):
    // expected-error @+1 {{'math.cbrt' op is not supported in a kernel}}
    %y = math.cbrt %x : f32
    vyre.yield %y : f32
  }
  vyre.return %0 : !vyre.buffer<f32>
}

// -----

!b = !vyre.buffer<i32>
vyre.program @after_expansion(%s: !b, %t: !b, %u: !b, %v: !b, %w: !b, %x: !b, %y: !b, %z: !b) -> !b {
  // expected-error @+1 {{needs 9 storage buffers; the limit of target 'portable' is 8}}
  %0 = vyre.map %s, %t, %u, %v, %w, %x, %y, %z : !b, !b, !b, !b, !b, !b, !b, !b -> !b {
  ^bb0(%a: i32, %b: i32, %c: i32, %d: i32, %e: i32, %f: i32, %g: i32, %h: i32):
    vyre.yield %a : i32
  }
  vyre.return %0 : !b
}

// -----

vyre.func @counts(%data: !vyre.buffer<i64, read_write>, %i: i32, %x: i64) {
  // expected-error @+1 {{needs int64_atomics, which target 'portable' lacks}}
  %0 = vyre.atomic add %data[%i], %x : !vyre.buffer<i64, read_write>
}
vyre.kernel @after_inlining(%data: !vyre.buffer<i64, read_write>, %i: i32, %x: i64)
    workgroup_size(1) {
  vyre.call @counts(%data, %i, %x) : (!vyre.buffer<i64, read_write>, i32, i64) -> ()
}
