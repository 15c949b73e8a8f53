// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.func @unknown_dimension() {
  %0 = vyre.global_id z
  // expected-error @+1 {{one of the following enum values for attribute 'dimension' [x, y, z]}}
  %1 = vyre.global_id w
}

// -----

vyre.func @unknown_scope() {
  vyre.fence device
  // expected-error @+1 {{for attribute 'scope' [workgroup, device]}}
  vyre.fence storage
}

// -----

vyre.func @bits_of_a_float(%x: f32) {
  %0 = vyre.subgroup reduce add %x : f32
  // expected-error @+1 {{cannot combine 'f32' with 'xor'}}
  %1 = vyre.subgroup reduce xor %x : f32
}

vyre.func @float_order_of_an_integer(%n: i32) {
  %0 = vyre.subgroup inclusive_scan mins %n : i32
  // expected-error @+1 {{cannot combine 'i32' with 'minf'}}
  %1 = vyre.subgroup inclusive_scan minf %n : i32
}

vyre.func @sum_of_vectors(%v: vector<2xi32>, %lane: i32) {
  %0 = vyre.shuffle %v from %lane : vector<2xi32>
  // expected-error @+1 {{must be i1, i8, i16, i32, i64, f16, bf16, f32 or f64}}
  %1 = vyre.subgroup reduce add %v : vector<2xi32>
}

vyre.func @shuffled_buffer(%b: !vyre.buffer<i8>, %lane: i32) {
  // expected-error @+1 {{must be a scalar, a vector of 2 to 4 scalars, a complex float or a struct}}
  %0 = vyre.shuffle %b from %lane : !vyre.buffer<i8>
}

vyre.func @short_ballot(%c: i1) {
  // expected-error @+1 {{must be vector<4xi32>}}
  %0 = "vyre.ballot"(%c) : (i1) -> vector<2xi32>
}
