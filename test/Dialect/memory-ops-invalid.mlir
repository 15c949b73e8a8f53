// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.func @wrong_value(%n: i32, %x: f32) {
  %var = vyre.var %n : i32
  "vyre.set"(%var, %n) : (!vyre.var<i32>, i32) -> ()
  // expected-error @+1 {{the variable holds the type of the value}}
  "vyre.set"(%var, %x) : (!vyre.var<i32>, f32) -> ()
}

vyre.func @constant_array() {
  %0 = vyre.array : !vyre.array<4 x i32, private>
  // expected-error @+1 {{cannot declare a constant array; use vyre.table}}
  %1 = vyre.array : !vyre.array<4 x i32, constant>
}

vyre.func @length_of_a_vector(%v: vector<2xi32>) {
  // expected-error @+1 {{operand #0 must be a buffer or an array}}
  %0 = vyre.length %v : vector<2xi32>
}

// -----

vyre.func @buffer_in_a_variable(%b: !vyre.buffer<i8>) {
  // expected-error @+1 {{must be a scalar, a vector of 2 to 4 scalars, a complex float or a struct}}
  %0 = vyre.var %b : !vyre.buffer<i8>
}

// -----

vyre.func @empty_table() {
  %0 = vyre.table dense<0> : tensor<1xi32>
  // expected-error @+1 {{a table needs a dense list of i1, i8, i16, i32, i64, f16, bf16, f32 or f64 that is not empty}}
  %1 = vyre.table dense<> : tensor<0xi32>
}

// -----

vyre.func @matrix_table() {
  // expected-error @+1 {{a table needs a dense list}}
  %0 = vyre.table dense<0> : tensor<2x2xi32>
}

// -----

vyre.func @quad_table() {
  // expected-error @+1 {{a table needs a dense list}}
  %0 = vyre.table dense<0.0> : tensor<2xf128>
}

// -----

vyre.func @sparse_table() {
  // expected-error @+1 {{a table needs a dense list}}
  %0 = vyre.table sparse<[[1]], [7]> : tensor<4xi32>
}

// -----

vyre.func @long_run(%b: !vyre.buffer<i8>, %i: i32) {
  %0:64 = vyre.load %b[%i] : !vyre.buffer<i8>
  // expected-error @+1 {{accesses 65 elements, but a run has 1 to 64}}
  %1:65 = vyre.load %b[%i] : !vyre.buffer<i8>
}

// -----

vyre.func @stores_nothing(%b: !vyre.buffer<i8, read_write>, %i: i32) {
  // expected-error @+1 {{accesses 0 elements, but a run has 1 to 64}}
  vyre.store %b[%i] : !vyre.buffer<i8, read_write>
}

vyre.func @wrong_element(%b: !vyre.buffer<i8>, %i: i32) {
  // expected-error @+1 {{needs values of the element type 'i8'}}
  %0:2 = "vyre.load"(%b, %i) : (!vyre.buffer<i8>, i32) -> (i8, i32)
}

vyre.func @not_memory(%i: i32) {
  // expected-error @+1 {{operand #0 must be a buffer or an array}}
  %0 = vyre.load %i[%i] : i32
}

// -----

vyre.func @much_too_long_a_run(%b: !vyre.buffer<i8>, %i: i32) {
  // expected-error @+1 {{accesses 100 elements, but a run has 1 to 64}}
  %0:100 = vyre.load %b[%i] : !vyre.buffer<i8>
}

// -----

// expected-note @+1 {{prior use here}}
vyre.func @long_index(%b: !vyre.buffer<i8>, %i: i64) {
  // expected-error @+1 {{expects different type than prior uses: 'i32' vs 'i64'}}
  %0 = vyre.load %b[%i] : !vyre.buffer<i8>
}

// -----

vyre.func @read_only(%w: !vyre.buffer<i32, read_write>, %r: !vyre.buffer<i32>, %i: i32) {
  vyre.store %i, %w[%i] : !vyre.buffer<i32, read_write>
  // expected-error @+1 {{cannot write to '!vyre.buffer<i32>'; declare it read_write}}
  vyre.store %i, %r[%i] : !vyre.buffer<i32>
}

vyre.func @uniform(%u: !vyre.buffer<i32, uniform>, %i: i32) {
  // expected-error @+1 {{cannot write to '!vyre.buffer<i32, uniform>'}}
  vyre.store_words %i, %u[%i] : i32 -> !vyre.buffer<i32, uniform>
}

vyre.func @table(%t: !vyre.array<4 x i32, constant>, %i: i32) {
  // expected-error @+1 {{cannot write to '!vyre.array<4 x i32, constant>'}}
  vyre.store %i, %t[%i] : !vyre.array<4 x i32, constant>
}

// -----

vyre.func @loads_half_an_element(%b: !vyre.buffer<i64>, %i: i32) {
  %0 = vyre.load_words %b[%i] : !vyre.buffer<i64> -> vector<2xi32>
  // expected-error @+1 {{accesses 4 bytes, which is not a whole number of 8-byte elements}}
  %1 = vyre.load_words %b[%i] : !vyre.buffer<i64> -> i32
}

!rgb = !vyre.struct<r: i8, g: i8, b: i8>
vyre.func @stores_part_of_an_element(%b: !vyre.buffer<!rgb, read_write>, %i: i32) {
  // expected-error @+1 {{accesses 4 bytes, which is not a whole number of 3-byte elements}}
  vyre.store_words %i, %b[%i] : i32 -> !vyre.buffer<!rgb, read_write>
}

vyre.func @three_words(%b: !vyre.buffer<i8>, %i: i32) {
  // expected-error @+1 {{must be i32, vector<2xi32> or vector<4xi32>}}
  %0 = vyre.load_words %b[%i] : !vyre.buffer<i8> -> vector<3xi32>
}

// -----

!private = !vyre.array<4 x i32, private>
vyre.func @private_atomic(%shared: !vyre.array<4 x i32, workgroup>, %own: !private, %i: i32) {
  %0 = vyre.atomic add %shared[%i], %i : !vyre.array<4 x i32, workgroup>
  // expected-error @+1 {{needs a read_write buffer or a workgroup array, but got '!vyre.array<4 x i32, private>'}}
  %1 = vyre.atomic add %own[%i], %i : !private
}

vyre.func @read_only_atomic_load(%b: !vyre.buffer<i32>, %i: i32) {
  // expected-error @+1 {{needs a read_write buffer or a workgroup array}}
  %0 = vyre.atomic_load %b[%i] : !vyre.buffer<i32>
}

vyre.func @uniform_atomic_store(%b: !vyre.buffer<i32, uniform>, %i: i32) {
  // expected-error @+1 {{needs a read_write buffer or a workgroup array}}
  vyre.atomic_store %i, %b[%i] : !vyre.buffer<i32, uniform>
}

vyre.func @private_compare_exchange(%own: !private, %i: i32) {
  // expected-error @+1 {{needs a read_write buffer or a workgroup array}}
  %0 = vyre.compare_exchange %own[%i], %i, %i : !private
}

vyre.func @float_atomic(%b: !vyre.buffer<f32, read_write>, %i: i32, %x: f32) {
  // expected-error @+1 {{cannot apply 'xor' to 'f32'}}
  %0 = vyre.atomic xor %b[%i], %x : !vyre.buffer<f32, read_write>
}

vyre.func @integer_atomic(%b: !vyre.buffer<i32, read_write>, %i: i32) {
  // expected-error @+1 {{cannot apply 'minf' to 'i32'}}
  %0 = vyre.atomic minf %b[%i], %i : !vyre.buffer<i32, read_write>
}

vyre.func @boolean_atomic(%b: !vyre.buffer<i1, read_write>, %i: i32, %x: i1) {
  // expected-error @+1 {{must be a scalar other than i1}}
  %0 = vyre.atomic or %b[%i], %x : !vyre.buffer<i1, read_write>
}

vyre.func @wider_than_the_element(%b: !vyre.buffer<i32, read_write>, %i: i32) {
  // expected-error @+1 {{value has the element type}}
  %0 = "vyre.atomic_load"(%b, %i) : (!vyre.buffer<i32, read_write>, i32) -> i64
}

// -----

vyre.func @unknown_kind(%b: !vyre.buffer<i32, read_write>, %i: i32) {
  // expected-error @+1 {{[add, and, or, xor, minu, mins, maxu, maxs, exchange, minf, maxf]}}
  %0 = vyre.atomic sub %b[%i], %i : !vyre.buffer<i32, read_write>
}

// -----

gpu.module @m {
  gpu.func @too_few_indices(%rows: memref<?x4xi32>, %i: index, %x: i32) {
    %0 = vyre.memref_compare_exchange %rows[%i, %i], %x, %x : memref<?x4xi32>
    // expected-error @+1 {{needs an index for each dimension}}
    %1 = vyre.memref_compare_exchange %rows[%i], %x, %x : memref<?x4xi32>
    gpu.return
  }
}

// -----

vyre.func @stale_long(%b: !vyre.buffer<i64, read_write>, %i: i32) {
  // expected-error @+1 {{must be 32-bit}}
  %0 = vyre.load_stale %b[%i] : !vyre.buffer<i64, read_write>
}

vyre.func @stale_read_only(%b: !vyre.buffer<i32>, %i: i32) {
  // expected-error @+1 {{needs a read_write buffer or a workgroup array}}
  %0 = vyre.load_stale %b[%i] : !vyre.buffer<i32>
}
