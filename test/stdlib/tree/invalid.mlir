// RUN: vyre-opt %s --split-input-file --verify-diagnostics

// expected-note @+1 {{prior use here}}
vyre.program @words(%nodes: !vyre.buffer<i32>) {
  // expected-error @+1 {{'!vyre.buffer<!vyre.struct<kind: i32, box: vector<4xf32>>>' vs '!vyre.buffer<i32>'}}
  %0:2 = vyre.tree.bbox_union %nodes
}

// -----

vyre.program @combiner(%values: !vyre.buffer<f32>, %kinds: !vyre.buffer<i32>, %seed: f32) {
  // expected-error @+1 {{needs a combiner that takes two of 'f32' and yields one}}
  %0:2 = vyre.tree.scan_up %values, %kinds : !vyre.buffer<f32> identity {
    vyre.yield %seed : f32
  } combine {
    vyre.yield %seed : f32
  }
}
