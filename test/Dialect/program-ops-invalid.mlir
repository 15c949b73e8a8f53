// RUN: vyre-opt %s --split-input-file --verify-diagnostics

!bytes = !vyre.buffer<i8>

vyre.kernel @allocates(%n: i64) workgroup_size(1) {
  // expected-error @+1 {{expects parent op to be one of 'vyre.program, vyre.repeat'}}
  %0 = vyre.alloc %n : !bytes
}

vyre.program @allocates_with_access(%n: i64) {
  %0 = vyre.alloc %n : !bytes
  // expected-error @+1 {{must be a buffer with no access}}
  %1 = vyre.alloc %n : !vyre.buffer<i8, read_write>
}

vyre.program @no_model() {
  // expected-error @+1 {{needs at least one buffer}}
  %0 = "vyre.alloc_like"() : () -> !bytes
}

vyre.program @length_in_bytes(%b: !bytes) {
  // expected-error @+1 {{operand #1 must be a buffer of i32}}
  %0 = "vyre.set_length"(%b, %b) : (!bytes, !bytes) -> !bytes
}

// -----

!words = !vyre.buffer<i32>
vyre.kernel @k() workgroup_size(1) {}

vyre.program @no_grid() {
  // expected-error @+1 {{needs a grid of one to three extents}}
  vyre.dispatch @k[]()
}

vyre.program @four_extents(%n: i64) {
  vyre.dispatch @k[%n, %n, %n]()
  // expected-error @+1 {{needs a grid of one to three extents}}
  vyre.dispatch @k[%n, %n, %n, %n]()
}

vyre.program @counted_twice(%n: i64, %w: !words) {
  // expected-error @+1 {{cannot have both 'count' and 'indirect'}}
  vyre.dispatch @k[%n] count %w indirect %w ()
}

vyre.program @inout_scalar(%n: i64) {
  // expected-error @+1 {{result #0 must be variadic of a buffer with no access}}
  %0 = vyre.dispatch @k[%n](inout %n) : i64
}

vyre.program @missing_result(%n: i64, %w: !words) {
  // expected-error @+1 {{needs a result for each inout argument}}
  "vyre.dispatch"(%n, %w) <{kernel = @k, operandSegmentSizes = array<i32: 1, 0, 0, 1>,
      written = array<i32: 0>}> : (i64, !words) -> ()
}

vyre.program @result_past_the_arguments(%n: i64, %w: !words) {
  // expected-error @+1 {{has a result that matches no inout argument}}
  "vyre.dispatch"(%n, %w) <{kernel = @k, operandSegmentSizes = array<i32: 1, 0, 0, 1>,
      written = array<i32: 1>}> : (i64, !words) -> !words
}

vyre.program @results_out_of_order(%n: i64, %w: !words) {
  // expected-error @+1 {{has a result that matches no inout argument}}
  "vyre.dispatch"(%n, %w, %w) <{kernel = @k, operandSegmentSizes = array<i32: 1, 0, 0, 2>,
      written = array<i32: 1, 0>}> : (i64, !words, !words) -> (!words, !words)
}

vyre.program @result_of_another_type(%n: i64, %w: !words) {
  // expected-error @+1 {{has a result that matches no inout argument}}
  "vyre.dispatch"(%n, %w) <{kernel = @k, operandSegmentSizes = array<i32: 1, 0, 0, 1>,
      written = array<i32: 0>}> : (i64, !words) -> !vyre.buffer<f32>
}

// -----

vyre.program @too_few_types(%n: i64) {
  // expected-error @+1 {{expected a type for each argument}}
  vyre.dispatch @k[%n](%n, %n) : i64
}

// -----

vyre.program @p(%n: i64) {
  // expected-error @+1 {{@missing is not a kernel}}
  vyre.dispatch @missing[%n]()
}

// -----

vyre.func @helper() {}
vyre.program @p(%n: i64) {
  // expected-error @+1 {{@helper is not a kernel}}
  vyre.dispatch @helper[%n]()
}

// -----

// expected-note @+1 {{the kernel is here}}
vyre.kernel @k(%a: i64, %b: i64) workgroup_size(1) {}
vyre.program @p(%n: i64) {
  vyre.dispatch @k[%n](%n, %n) : i64, i64
  // expected-error @+1 {{passes 3 arguments, but the kernel takes 2}}
  vyre.dispatch @k[%n](%n, %n, %n) : i64, i64, i64
}

// -----

// expected-note @+1 {{the kernel is here}}
vyre.kernel @k(%b: !vyre.buffer<i32, uniform>) workgroup_size(1) {}
vyre.program @p(%n: i64, %words: !vyre.buffer<i32>, %floats: !vyre.buffer<f32>) {
  vyre.dispatch @k[%n](%words) : !vyre.buffer<i32>
  // expected-error @+1 {{passes '!vyre.buffer<f32>' as argument 0, but the kernel takes '!vyre.buffer<i32, uniform>'}}
  vyre.dispatch @k[%n](%floats) : !vyre.buffer<f32>
}

// -----

// expected-note @+1 {{the kernel is here}}
vyre.kernel @k(%b: !vyre.buffer<i8, read_write>) workgroup_size(1) {}
vyre.program @p(%n: i64, %b: !vyre.buffer<i8>) {
  %0 = vyre.dispatch @k[%n](inout %b) : !vyre.buffer<i8>
  // expected-error @+1 {{argument 0 must be marked inout}}
  vyre.dispatch @k[%n](%b) : !vyre.buffer<i8>
}

// -----

// A lowered kernel is checked against its ABI.
// expected-note @+1 {{the kernel is here}}
gpu.module @k attributes {vyre.abi = #vyre.abi<names = ["b"], signature = (!vyre.buffer<i8>) -> (),
    workgroup_size = [1, 1, 1], full_subgroups = false, shared_bytes = 0, loops = none>} {}
vyre.program @p(%n: i64, %b: !vyre.buffer<i8>) {
  vyre.dispatch @k[%n](%b) : !vyre.buffer<i8>
  // expected-error @+1 {{argument 0 must not be marked inout}}
  %0 = vyre.dispatch @k[%n](inout %b) : !vyre.buffer<i8>
}

// -----

!words = !vyre.buffer<i32>
vyre.program @flag_from_outside(%n: i64, %w: !words) {
  // expected-error @+1 {{expected a carried buffer}}
  %0 = vyre.repeat %trip to %n carry(%flag = %w) while %w : !words { vyre.yield %flag : !words }
}

// -----

vyre.program @no_types(%n: i64, %w: !vyre.buffer<i32>) {
  // expected-error @+1 {{got 1 operands and 0 types}}
  vyre.repeat %trip to %n carry(%old = %w) {}
}

// -----

!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>

vyre.program @flag_of_bytes(%n: i64, %w: !words, %b: !bytes) {
  %0 = vyre.repeat %trip to %n carry(%flag = %w) while %flag : !words { vyre.yield %flag : !words }
  // expected-error @+1 {{needs a carried buffer of i32 after 'while'}}
  %1 = vyre.repeat %trip to %n carry(%flag = %b) while %flag : !bytes { vyre.yield %flag : !bytes }
}

vyre.program @flag_past_the_end(%n: i64) {
  // expected-error @+1 {{needs a carried buffer of i32 after 'while'}}
  "vyre.repeat"(%n) <{flag = 0 : i32}> ({
  ^body(%trip: i64):
    vyre.yield
  }) : (i64) -> ()
}

vyre.program @empty_batch(%n: i64) {
  vyre.repeat %trip to %n carry() batch 1 {}
  // expected-error @+1 {{'batch' failed to satisfy constraint}}
  vyre.repeat %trip to %n carry() batch 0 {}
}

vyre.program @carried_scalar(%n: i64) {
  // expected-error @+1 {{must be variadic of a buffer with no access}}
  %0 = vyre.repeat %trip to %n carry(%old = %n) : i64 { vyre.yield %old : i64 }
}

vyre.program @yields_nothing(%n: i64, %w: !words) {
  // expected-error @+1 {{must yield the next value of each carried buffer}}
  %0 = vyre.repeat %trip to %n carry(%old = %w) : !words {}
}

vyre.program @yields_another_type(%n: i64, %w: !words, %b: !bytes) {
  // expected-error @+1 {{must yield the next value of each carried buffer}}
  %0 = vyre.repeat %trip to %n carry(%old = %w) : !words { vyre.yield %b : !bytes }
}

vyre.program @no_trip_number(%n: i64) {
  // expected-error @+1 {{needs a body that takes the trip number and the carried buffers}}
  "vyre.repeat"(%n) ({ vyre.yield }) : (i64) -> ()
}

vyre.program @returns_from_a_repeat(%n: i64) {
  // expected-note @+1 {{an exit can cross only vyre.if and vyre.loop}}
  vyre.repeat %trip to %n carry() {
    // expected-error @+1 {{cannot leave 'vyre.repeat'}}
    vyre.return
  }
}

vyre.program @embeds_too_much() {
  // expected-error @+1 {{has 1073741828 bytes; the limit is 1073741824}}
  %0 = vyre.embed dense<0> : tensor<268435457xi32>
  vyre.return
}

vyre.program @embeds_sparse_values() {
  // expected-error @+1 {{needs dense values}}
  %0 = vyre.embed sparse<[[0]], [1]> : tensor<4xi32>
  vyre.return
}
