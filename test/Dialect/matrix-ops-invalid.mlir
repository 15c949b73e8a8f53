// RUN: vyre-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{a matrix's sides must be 8, 16 or 32}}
!odd = !vyre.matrix<16x12xf16, left>

// -----

// expected-error @+1 {{a matrix cannot hold 'i1'}}
!bits = !vyre.matrix<16x16xi1, left>

// -----

vyre.kernel @other_element(%in: !vyre.buffer<f32>, %i: i32) workgroup_size(32) {
  // expected-error @+1 {{has a matrix of 'f16' and memory of 'f32'}}
  %a = vyre.matrix.load %in[%i] stride 16 : !vyre.buffer<f32> -> !vyre.matrix<16x16xf16, left>
}

// -----

vyre.kernel @overlap(%out: !vyre.buffer<i32, read_write>, %i: i32) workgroup_size(32) {
  %a = vyre.matrix.splat %i : !vyre.matrix<16x8xi32, sum>
  vyre.matrix.store %a, %out[%i] stride 8 : !vyre.matrix<16x8xi32, sum> -> !vyre.buffer<i32, read_write>
  // expected-error @+1 {{needs a stride of at least 16}}
  vyre.matrix.store %a, %out[%i] stride 8 column_major : !vyre.matrix<16x8xi32, sum> -> !vyre.buffer<i32, read_write>
}

// -----

vyre.kernel @shapes(%x: f32) workgroup_size(32) {
  %a = vyre.matrix.splat %x : !vyre.matrix<16x8xf32, left>
  %b = vyre.matrix.splat %x : !vyre.matrix<16x16xf32, right>
  %c = vyre.matrix.splat %x : !vyre.matrix<16x16xf32, sum>
  // expected-error @+1 {{needs the shapes MxK, KxN and MxN}}
  %d = vyre.matrix.multiply_add %a, %b, %c : !vyre.matrix<16x8xf32, left>, !vyre.matrix<16x16xf32, right>, !vyre.matrix<16x16xf32, sum>
}

// -----

vyre.kernel @narrow_sum(%x: f32, %y: f16) workgroup_size(32) {
  %a = vyre.matrix.splat %x : !vyre.matrix<8x8xf32, left>
  %b = vyre.matrix.splat %x : !vyre.matrix<8x8xf32, right>
  %c = vyre.matrix.splat %y : !vyre.matrix<8x8xf16, sum>
  // expected-error @+1 {{needs factors of one type, which is the sum's or extends to it}}
  %d = vyre.matrix.multiply_add %a, %b, %c : !vyre.matrix<8x8xf32, left>, !vyre.matrix<8x8xf32, right>, !vyre.matrix<8x8xf16, sum>
}
