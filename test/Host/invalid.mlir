// RUN: vyre-opt %s --split-input-file --vyre-to-llvm --verify-diagnostics

func.func @unknown() {
  // expected-error @+1 {{@unknown is not a vyre.program or a vyre.kernel}}
  vyre.invoke @unknown()
  return
}

// -----

vyre.kernel @kernel() workgroup_size(1) {}
func.func @gridless() {
  // expected-error @+1 {{needs a grid of one to three extents for a kernel}}
  vyre.invoke @kernel()
  return
}

// -----

vyre.program @same(%in: !vyre.buffer<i32>) -> (out: !vyre.buffer<i32>) {
  vyre.return %in : !vyre.buffer<i32>
}
func.func @few(%data: memref<?xi32>) {
  // expected-error @+1 {{has 1 arguments and 0 outs, but @same needs 1 and 1}}
  vyre.invoke @same(%data : memref<?xi32>)
  return
}

// -----

vyre.program @same(%in: !vyre.buffer<i32>) -> (out: !vyre.buffer<i32>) {
  vyre.return %in : !vyre.buffer<i32>
}
func.func @mistyped(%data: memref<?xi32>, %reals: memref<?xf32>) {
  // expected-error @+1 {{cannot give 'memref<?xf32>' for 'out', which is '!vyre.buffer<i32>'}}
  vyre.invoke @same(%data : memref<?xi32>) outs(%reals : memref<?xf32>)
  return
}

// -----

func.func @unknownOp(%data: memref<?xi32>) {
  // expected-error @+1 {{names no library op with ports: "sort.bubble"}}
  vyre.invoke_op "sort.bubble"(keys = %data : memref<?xi32>) outs(sorted_keys = %data : memref<?xi32>)
  return
}

// -----

func.func @unknownPort(%data: memref<?xi32>) {
  // expected-error @+1 {{has no output 'sorted'; it has sorted_keys, sorted_values}}
  vyre.invoke_op "sort.radix"(keys = %data : memref<?xi32>) outs(sorted = %data : memref<?xi32>)
  return
}

// -----

func.func @outputWithoutFlag(%data: memref<?xi32>) {
  // expected-error @+1 {{gives 'counts' only with the flag with_counts}}
  vyre.invoke_op "sort.unique"(keys = %data : memref<?xi32>) outs(counts = %data : memref<?xi32>)
  return
}

// -----

func.func @elements(%data: memref<?xf128>) {
  // expected-error @+1 {{cannot take elements of 'f128'}}
  vyre.invoke_op "sort.radix"(keys = %data : memref<?xf128>) outs(sorted_keys = %data : memref<?xf128>)
  return
}

// -----

func.func @unknownFlag(%data: memref<?xi32>) {
  // expected-error @+1 {{has no flag "backwards"}}
  vyre.invoke_op "sort.radix"(keys = %data : memref<?xi32>) outs(sorted_keys = %data : memref<?xi32>) flags {backwards}
  return
}

// -----

func.func @mistypedFlag(%data: memref<?xi32>) {
  // expected-error @+1 {{cannot give the flag "descending" the value false}}
  vyre.invoke_op "sort.radix"(keys = %data : memref<?xi32>) outs(sorted_keys = %data : memref<?xi32>) flags {descending = false}
  return
}

// -----

func.func @strayFlag(%data: memref<?xi32>) {
  // expected-error @+1 {{takes "descending" only after `flags`}}
  vyre.invoke_op "sort.radix"(keys = %data : memref<?xi32>) outs(sorted_keys = %data : memref<?xi32>) {descending}
  return
}

// -----

func.func @ignoredStatus(%data: memref<?xi8>) {
  // expected-error @+1 {{needs 'status'}}
  vyre.invoke_op "decode.base64url"(text = %data : memref<?xi8>) outs(bytes = %data : memref<?xi8>)
  return
}

// -----

func.func @touches() -> f32 {
  // expected-note @+1 {{the memory is from here}}
  %device = gpu.alloc() : memref<1x1xf32>
  %view = memref.collapse_shape %device [] : memref<1x1xf32> into memref<f32>
  // expected-error @+1 {{'memref.load' on the host cannot reach memory on the device}}
  %value = memref.load %view[] : memref<f32>
  return %value : f32
}

// -----

func.func @packed() {
  // expected-error @+1 {{'gpu.alloc' does not support 'memref<vector<4xi1>>'}}
  %device = gpu.alloc() : memref<vector<4xi1>>
  return
}

// -----

func.func @chooses(%index: i32) {
  // expected-error @+1 {{'gpu.set_default_device' is not supported in host code}}
  gpu.set_default_device %index
  return
}
