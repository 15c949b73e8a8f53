// RUN: vyre-opt %s --convert-linalg-to-vyre --split-input-file --verify-diagnostics

// expected-error @+1 {{a device needs to know the rank of 'tensor<*xf32>'}}
func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}

// -----

// expected-error @+1 {{a device cannot hold 'tensor<4xf80>'}}
func.func @long_double(%x: tensor<4xf80>) -> tensor<4xf80> {
  return %x : tensor<4xf80>
}

// -----

func.func @sized_by_data(%x: tensor<index>) -> tensor<?xf32> {
  %size = tensor.extract %x[] : tensor<index>
  // expected-error @+1 {{has a size that depends on a tensor's elements}}
  %y = tensor.empty(%size) : tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func @overlapping(%x: tensor<2x2xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{may write one element of an output for several positions of its loops}}
  %z = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j)>],
                       iterator_types = ["parallel", "parallel"]} ins(%x : tensor<2x2xf32>) outs(%y : tensor<3xf32>) {
  ^bb0(%new: f32, %old: f32):
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %z : tensor<3xf32>
}

// -----

func.func @elided() -> tensor<100xf32> {
  // expected-error @+1 {{needs dense values, or a resource that has all their bytes}}
  %x = arith.constant dense_resource<__elided__> : tensor<100xf32>
  return %x : tensor<100xf32>
}

// -----

func.func private @outside(f32) -> f32
func.func @calls_out(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{cannot run on a device, since it has both tensors and memrefs, or calls a function that is only declared}}
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%in: f32, %unused: f32) {
    %out = func.call @outside(%in) : (f32) -> f32
    linalg.yield %out : f32
  }
  return %y : tensor<4xf32>
}

// -----

func.func @softmax_of_integers(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  // expected-error @+1 {{needs a tensor of floats}}
  %y = linalg.softmax dimension(1) ins(%x : tensor<2x3xi32>) outs(%x : tensor<2x3xi32>) -> tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}
