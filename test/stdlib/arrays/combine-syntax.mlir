// RUN: vyre-opt %s --split-input-file --verify-diagnostics | vyre-opt --split-input-file | FileCheck %s

// CHECK-LABEL: @legal
// CHECK: vyre.scan %values {exclusive} : !vyre.buffer<f32> identity {
// CHECK: } combine {
// CHECK: %sums = vyre.scan.prefix_sum %values : !vyre.buffer<f32>
// CHECK: %sum = vyre.reduce.sum %values : !vyre.buffer<f32>
// CHECK: %sorted_keys, %sorted_values = vyre.sort.radix %values values(%ids) {descending} : !vyre.buffer<f32>
vyre.program @legal(%values: !vyre.buffer<f32>, %ids: !vyre.buffer<i32>, %seed: f32) {
  %0 = vyre.scan %values {exclusive} : !vyre.buffer<f32> identity {
    vyre.yield %seed : f32
  } combine {
  ^bb0(%a: f32, %b: f32):
    vyre.yield %b : f32
  }
  %1 = vyre.scan.prefix_sum %values : !vyre.buffer<f32>
  %2 = vyre.reduce.sum %values : !vyre.buffer<f32>
  %3:2 = vyre.sort.radix %values values(%ids) {descending} : !vyre.buffer<f32>
}

// -----

vyre.program @identity(%values: !vyre.buffer<f32>, %seed: i32) {
  // expected-error @+1 {{needs an identity that takes nothing and yields 'f32'}}
  %0 = vyre.reduce %values : !vyre.buffer<f32> identity {
    vyre.yield %seed : i32
  } combine {
  ^bb0(%a: f32, %b: f32):
    vyre.yield %b : f32
  }
}

// -----

vyre.program @combiner(%values: !vyre.buffer<f32>, %seed: f32) {
  // expected-error @+1 {{needs a combiner that takes two of 'f32' and yields one}}
  %0 = vyre.scan %values : !vyre.buffer<f32> identity {
    vyre.yield %seed : f32
  } combine {
  ^bb0(%a: f32):
    vyre.yield %a : f32
  }
}

// -----

vyre.program @element_type(%keys: !vyre.buffer<i1>) {
  // expected-error @+1 {{takes elements of 'i32', 'i64', 'f32', 'i8', 'i16', 'f16', 'bf16', 'f64', but got 'i1'}}
  %0:2 = vyre.sort.radix %keys : !vyre.buffer<i1>
}
