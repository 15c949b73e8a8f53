// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.func @float_division(%n: i32, %x: f32) {
  %0 = vyre.divu %n, %n : i32
  // expected-error @+1 {{operand #0 must be an integer or a vector of integers, but got 'f32'}}
  %1 = vyre.divu %x, %x : f32
}

vyre.func @odd_width() {
  %n = arith.constant 1 : i24
  // expected-error @+1 {{must be an integer or a vector of integers, but got 'i24'}}
  %0 = vyre.rotl %n, %n : i24
}

vyre.func @mixed_widths(%x: i64, %n: i32) {
  // expected-error @+1 {{requires the same type for all operands and results}}
  %0 = "vyre.shl"(%x, %n) : (i64, i32) -> i64
}

vyre.func @from_an_integer(%n: i32) {
  // expected-error @+1 {{must be a float or a vector of floats, but got 'i32'}}
  %0 = vyre.fptoui %n : i32 to i32
}

vyre.func @changes_shape(%xs: vector<2xf32>) {
  %0 = vyre.fptosi %xs : vector<2xf32> to vector<2xi8>
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %1 = vyre.fptosi %xs : vector<2xf32> to vector<4xi8>
}

// -----

vyre.func @too_few_fields(%n: i32) {
  %0 = vyre.pack %n, %n : !vyre.struct<a: i32, b: i32>
  // expected-error @+1 {{number of operands and types do not match: got 1 operands and 2 types}}
  %1 = vyre.pack %n : !vyre.struct<a: i32, b: i32>
}

// -----

vyre.func @not_a_struct(%n: i32) {
  // expected-error @+1 {{'result' must be a struct, but got 'i32'}}
  %0 = vyre.pack %n : i32
}

// -----

!pair = !vyre.struct<a: i32, b: f32>
vyre.func @unknown_field(%pair: !pair) {
  %0 = vyre.extract %pair["b"] : !pair
  // expected-error @+1 {{has no field "c"}}
  %1 = vyre.extract %pair["c"] : !pair
}

// -----

!pair = !vyre.struct<a: i32, b: f32>
vyre.func @wrong_field_types(%n: i32) {
  // expected-error @+1 {{the operands have the fields' types}}
  %0 = "vyre.pack"(%n, %n) : (i32, i32) -> !pair
}

vyre.func @unknown_field(%pair: !pair, %n: i32) {
  // expected-error @+1 {{has no field "c"}}
  %0 = vyre.insert %n, %pair["c"] : i32 into !pair
}

vyre.func @wrong_value(%pair: !pair, %n: i32) {
  %0 = vyre.insert %n, %pair["a"] : i32 into !pair
  // expected-error @+1 {{needs a value of the field's type 'f32'}}
  %1 = vyre.insert %n, %pair["b"] : i32 into !pair
}
