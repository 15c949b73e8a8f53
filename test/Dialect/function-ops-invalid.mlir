// RUN: vyre-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected 'workgroup_size'}}
vyre.kernel @unsized() {}

// -----

// expected-error @+1 {{expected one to three extents}}
vyre.kernel @no_extent() workgroup_size() {}

// -----

vyre.kernel @legal() workgroup_size(1, 2, 3) {}
// expected-error @+1 {{expected one to three extents}}
vyre.kernel @four_extents() workgroup_size(1, 2, 3, 4) {}

// -----

// expected-error @+1 {{integer value too large}}
vyre.kernel @wraps() workgroup_size(4294967297) {}

// -----

// expected-error @+1 {{needs a positive workgroup size}}
vyre.kernel @empty() workgroup_size(4, 0) {}
// expected-error @+1 {{needs a positive workgroup size}}
vyre.kernel @negative() workgroup_size(-1) {}

// -----

vyre.func @legal(%v: vector<2xi32>, %a: !vyre.array<1 x i8, private>) {}
// expected-error @+1 {{parameter 'v' must be a buffer or a scalar, but is 'vector<2xi32>'}}
vyre.kernel @vector(%v: vector<2xi32>) workgroup_size(1) {}
// expected-error @+1 {{parameter 'a' must be a buffer or a scalar}}
vyre.kernel @array(%a: !vyre.array<1 x i8, private>) workgroup_size(1) {}
// expected-error @+1 {{parameter 'v' must be a scalar, a vector, a struct, a buffer or an array}}
vyre.func @variable(%v: !vyre.var<i32>) {}
// expected-error @+1 {{parameter 'b' must be a scalar or a buffer with no access}}
vyre.program @writable(%b: !vyre.buffer<i8, read_write>) {}

// -----

// expected-error @+1 {{cannot have results}}
"vyre.kernel"() <{sym_name = "k", function_type = () -> i32, arg_names = [],
                  workgroup_size = array<i32: 1, 1, 1>}> ({
  vyre.return
}) : () -> ()

// expected-error @+1 {{can return only scalars, vectors and structs}}
vyre.func @f(%b: !vyre.buffer<i8>) -> !vyre.buffer<i8> { vyre.return %b : !vyre.buffer<i8> }

// expected-error @+1 {{can return only buffers with no access}}
vyre.program @p(%n: i32) -> i32 { vyre.return %n : i32 }

// -----

// expected-error @+1 {{must end in vyre.return}}
vyre.func @f() { vyre.yield }

// -----

// expected-error @+1 {{failed to verify constraint: region with 1 blocks}}
vyre.func @two_blocks() {
  vyre.return
^next:
  vyre.return
}

// -----

vyre.func @outer() {
  // expected-error @+1 {{expects parent op 'builtin.module'}}
  vyre.func @inner() {}
}

// -----

// expected-error @+1 {{needs a name for each parameter}}
"vyre.func"() <{sym_name = "nameless", function_type = (i32) -> (), arg_names = []}> ({
^entry(%a: i32):
  vyre.return
}) : () -> ()

// expected-error @+1 {{has the name "a b", which is not an identifier}}
"vyre.func"() <{sym_name = "spaced", function_type = (i32) -> (), arg_names = ["a b"]}> ({
^entry(%a: i32):
  vyre.return
}) : () -> ()

// A numbered parameter is named after its position.
vyre.func @legal(%0: i32, %arg1: i32) {}
// expected-error @+1 {{uses the name "arg0" twice}}
vyre.func @clash(%0: i32, %arg0: i32) {}

// -----

!b = !vyre.buffer<i8>
vyre.program @legal(%in: !b) -> (in: !b) { vyre.return %in : !b }
// expected-error @+1 {{uses the name "out" twice}}
vyre.program @two_results(%in: !b) -> (out: !b, out: !b) { vyre.return %in, %in : !b, !b }
// expected-error @+1 {{uses the name "kept" twice}}
vyre.program @as_state() state(%kept: !b) -> (kept: !b) { vyre.return %kept, %kept : !b, !b }
// expected-error @+1 {{has the name "1st", which is not an identifier}}
vyre.program @digit(%in: !b) -> ("1st": !b) { vyre.return %in : !b }
// expected-error @+1 {{can keep only buffers as state}}
vyre.program @scalar_state() state(%n: i32) { vyre.return %n : i32 }

// expected-error @+1 {{can keep only buffers as state}}
"vyre.program"() <{sym_name = "phantom_state", function_type = () -> (), arg_names = [],
                   result_names = [], num_states = 1 : i32}> ({
  vyre.return
}) : () -> ()

// expected-error @+1 {{needs a name for each result}}
"vyre.program"() <{sym_name = "phantom_result", function_type = () -> (), arg_names = [],
                   result_names = ["out"], num_states = 0 : i32}> ({
  vyre.return
}) : () -> ()

// -----

vyre.func @f() {
  // expected-error @+1 {{@missing is not a vyre.func}}
  vyre.call @missing() : () -> ()
}

// -----

vyre.kernel @k() workgroup_size(1) {
  // expected-error @+1 {{@k is not a vyre.func}}
  vyre.call @k() : () -> ()
}

// -----

vyre.func @reads(%b: !vyre.buffer<i8>) {}
// expected-note @+1 {{the helper is here}}
vyre.func @writes(%b: !vyre.buffer<i8, read_write>) {}
vyre.func @f(%r: !vyre.buffer<i8>, %w: !vyre.buffer<i8, read_write>, %u: !vyre.buffer<i8, uniform>) {
  vyre.call @reads(%w) : (!vyre.buffer<i8, read_write>) -> ()
  vyre.call @reads(%u) : (!vyre.buffer<i8, uniform>) -> ()
  // expected-error @+1 {{does not match the helper's type '(!vyre.buffer<i8, read_write>) -> ()'}}
  vyre.call @writes(%r) : (!vyre.buffer<i8>) -> ()
}

// -----

// expected-note @+1 {{the helper is here}}
vyre.func @same(%x: i32) -> i32 { vyre.return %x : i32 }
vyre.func @f(%x: i32) {
  vyre.call @same(%x) : (i32) -> i32
  // expected-error @+1 {{does not match the helper's type}}
  vyre.call @same(%x) : (i32) -> i64
}

// -----

// expected-note @+1 {{the helper is here}}
vyre.func @takes_one(%x: i32) {}
vyre.func @f(%x: i32) {
  // expected-error @+1 {{does not match the helper's type}}
  vyre.call @takes_one(%x, %x) : (i32, i32) -> ()
}

// -----

// expected-error @below {{calls 'x' signed, but it holds no integer}}
vyre.program @p(%x: f32 {vyre.signed}) {}

// -----

// expected-error @below {{calls a scalar of 'x' signed, but it is 'f32'}}
vyre.program @p(%x: !vyre.buffer<!vyre.struct<a: i8, b: f32>> {vyre.signed = array<i1: true, true>}) {}

// -----

// expected-error @below {{needs 'vyre.signed' of 'y' to have no value, or to be an array of 1 i1}}
vyre.program @p(%x: !vyre.buffer<i32>) -> (y: !vyre.buffer<i32> {vyre.signed = false}) {
  vyre.return %x : !vyre.buffer<i32>
}

// -----

vyre.kernel @legal(%x: !vyre.buffer<i32> {vyre.record = i64, vyre.signed}) workgroup_size(1) {}
// expected-error @below {{needs 'vyre.record' of 'x' to be a type whose size is a whole number}}
vyre.kernel @k(%x: !vyre.buffer<i32> {vyre.record = i16}) workgroup_size(1) {}

// -----

// expected-error @below {{needs 'vyre.record' of 'x'}}
vyre.program @p(%x: !vyre.buffer<i32> {vyre.record = i64}) {}

// -----

// expected-error @below {{needs 'vyre.source_binding' of 'x' to be an array of two i64}}
vyre.kernel @k(%x: !vyre.buffer<i32> {vyre.source_binding = array<i64: 1>}) workgroup_size(1) {}

// -----

// expected-error @below {{'vyre.parameters' needs a dictionary for each parameter of a lowered kernel}}
module attributes {vyre.parameters = []} {}
