// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.program @comparison(%x: !vyre.buffer<i32>) {
  // expected-error @+1 {{its comparison takes two elements and yields an i1}}
  %0 = vyre.sort.by %x : !vyre.buffer<i32> less {
  ^bb0(%a: i32, %b: i32):
    vyre.yield %a : i32
  }
}

// -----

vyre.program @no_order(%x: !vyre.buffer<vector<2xi32>>) {
  // expected-error @+1 {{takes elements of 'i32', 'i64', 'f32'}}
  %0 = vyre.sort.merge %x, %x : !vyre.buffer<vector<2xi32>>
}

// -----

vyre.program @two_types(%x: !vyre.buffer<i32>, %y: !vyre.buffer<f32>) {
  // expected-error @+1 {{'b' has the elements of 'a'}}
  %0 = "vyre.set.union"(%x, %y) : (!vyre.buffer<i32>, !vyre.buffer<f32>) -> !vyre.buffer<i32>
}

// -----

vyre.program @missing_counts(%x: !vyre.buffer<i32>) {
  // expected-error @+2 {{are incompatible with return type(s)}}
  // expected-error @+1 {{failed to infer returned types}}
  %0 = "vyre.sort.unique"(%x) <{with_counts}> : (!vyre.buffer<i32>) -> !vyre.buffer<i32>
}

// -----

vyre.program @combines_keys(%keys: !vyre.buffer<i32>, %values: !vyre.buffer<f32>, %zero: i32) {
  // expected-error @+1 {{needs an identity that takes nothing and yields 'f32'}}
  %0 = vyre.scan_by_key %keys, %values : !vyre.buffer<i32>, !vyre.buffer<f32> identity {
    vyre.yield %zero : i32
  } combine {
  ^bb0(%a: i32, %b: i32):
    vyre.yield %a : i32
  }
}
