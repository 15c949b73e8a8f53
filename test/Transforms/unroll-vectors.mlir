// RUN: vyre-opt %s --split-input-file --vyre-unroll-vectors --vyre-round-up-integers --verify-diagnostics | FileCheck %s

// A vector that vyre has stays whole, and a division by zero is left for vyre-totalize.
// CHECK-LABEL: @mixed
// CHECK:       arith.addi {{.*}} : vector<4xi32>
// CHECK-COUNT-5: arith.divui {{.*}} : i8
// CHECK-NOT:   i4
vyre.func @mixed(%x: vector<4xi32>) -> (vector<4xi32>, i32) {
  %twice = arith.addi %x, %x : vector<4xi32>
  %zeros = arith.constant dense<0> : vector<5xi4>
  %quotients = arith.divui %zeros, %zeros : vector<5xi4>
  %sum = vector.reduction <add>, %quotients : vector<5xi4> into i4
  %wide = arith.extui %sum : i4 to i32
  vyre.return %twice, %wide : vector<4xi32>, i32
}

// -----

vyre.kernel @large() workgroup_size(1) {
  %legal = arith.constant dense<0> : vector<32x32xi32>
  // expected-error @+1 {{a vector needs a fixed size of at most 1024 lanes, so tile it first}}
  %large = arith.constant dense<0> : vector<32x33xi32>
}

// -----

vyre.kernel @scalable() workgroup_size(1) {
  // expected-error @+1 {{cannot use the type 'vector<[4]xi32>' in a kernel: a vector needs a fixed size}}
  %0 = arith.constant dense<0> : vector<[4]xi32>
}

// -----

vyre.kernel @unknown() workgroup_size(1) {
  %0 = arith.constant dense<0> : vector<8xi32>
  // expected-error @+1 {{is not supported in a kernel on the type 'vector<8xi32>'}}
  %1 = builtin.unrealized_conversion_cast %0 : vector<8xi32> to i32
}

// -----

vyre.kernel @reduces() workgroup_size(1) {
  %0 = arith.constant 1 : i4
  // expected-error @+1 {{needs integers of 1, 8, 16, 32 or 64 bits; extend its operands first}}
  %1 = gpu.all_reduce add %0 {} : (i4) -> i4
}
