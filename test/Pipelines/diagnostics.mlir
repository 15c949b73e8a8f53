// An error from any stage points at the user's text.

// RUN: vyre-opt %s --vyre-to-gpu --split-input-file --verify-diagnostics
// RUN: vyre-opt %s --vyre-to-spirv --split-input-file --verify-diagnostics

vyre.program @before_expansion(%in: !vyre.buffer<f32>) -> !vyre.buffer<f32> {
  %0 = vyre.map %in : !vyre.buffer<f32> -> !vyre.buffer<f32> {
  ^bb0(%x: f32):
    // expected-error @+1 {{'ub.poison' op is not supported in a kernel}}
    %y = ub.poison : f32
    vyre.yield %y : f32
  }
  vyre.return %0 : !vyre.buffer<f32>
}

// -----

!b = !vyre.buffer<i32>
module attributes {vyre.target = "portable+max_push_constant_bytes=20"} {
vyre.program @after_expansion(%in: !b) -> !b {
  // expected-error @+1 {{needs 24 bytes of push constants; the limit of target}}
  %0 = vyre.map %in : !b -> !b {
  ^bb0(%a: i32):
    vyre.yield %a : i32
  }
  vyre.return %0 : !b
}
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
