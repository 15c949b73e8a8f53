// RUN: vyre-opt %s --convert-linalg-to-vyre | FileCheck %s --implicit-check-not=vyre.dispatch

#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

// CHECK-LABEL: vyre.program @elements
// CHECK: vyre.dispatch @elements
func.func @elements(%x: tensor<6x10xf32>, %y: tensor<12x8xf32>) -> tensor<96xf32> {
  %zero = arith.constant 0.0 : f32
  %room = tensor.empty() : tensor<10x6xf32>
  %turned = linalg.transpose ins(%x : tensor<6x10xf32>) outs(%room : tensor<10x6xf32>) permutation = [1, 0]
  %padded = tensor.pad %turned low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<10x6xf32> to tensor<12x8xf32>
  %sum = arith.addf %padded, %y : tensor<12x8xf32>
  %flat = tensor.collapse_shape %sum [[0, 1]] : tensor<12x8xf32> into tensor<96xf32>
  %result = math.tanh %flat : tensor<96xf32>
  return %result : tensor<96xf32>
}

// CHECK-LABEL: vyre.program @softmax
// CHECK: vyre.dispatch @reduction
func.func @softmax(%x: tensor<100x777xf32>) -> tensor<100x777xf32> {
  %y = linalg.softmax dimension(1) ins(%x : tensor<100x777xf32>) outs(%x : tensor<100x777xf32>) -> tensor<100x777xf32>
  return %y : tensor<100x777xf32>
}

// CHECK-LABEL: vyre.program @long_sum
// CHECK-COUNT-2: vyre.dispatch @reduction
func.func @long_sum(%x: tensor<1000000xf32>, %initial: tensor<f32>) -> tensor<f32> {
  %sum = linalg.reduce {arith.addf} ins(%x : tensor<1000000xf32>) outs(%initial : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// Two rounds store a value and an index each, and the last only the index.
// CHECK-LABEL: vyre.program @argmax
// CHECK-COUNT-5: vyre.dispatch
func.func @argmax(%x: tensor<1000000xf32>) -> tensor<i32> {
  %y = tosa.argmax %x {axis = 0 : i32} : (tensor<1000000xf32>) -> tensor<i32>
  return %y : tensor<i32>
}

// CHECK-LABEL: vyre.program @layer
// CHECK: vyre.dispatch @contraction
func.func @layer(%x: tensor<100x77xf32>, %weights: tensor<77x301xf32>, %bias: tensor<301xf32>) -> tensor<100x301xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero : tensor<100x301xf32>
  %product = linalg.matmul ins(%x, %weights : tensor<100x77xf32>, tensor<77x301xf32>)
      outs(%zeros : tensor<100x301xf32>) -> tensor<100x301xf32>
  %result = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<100x301xf32>, tensor<301xf32>) outs(%zeros : tensor<100x301xf32>) {
  ^bb0(%value: f32, %offset: f32, %unused: f32):
    %sum = arith.addf %value, %offset : f32
    %positive = arith.maximumf %sum, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<100x301xf32>
  return %result : tensor<100x301xf32>
}

// CHECK-LABEL: vyre.program @equal_layers
// CHECK: vyre.dispatch @[[KERNEL:contraction[_0-9]*]][
// CHECK: vyre.dispatch @[[KERNEL]][
func.func @equal_layers(%x: tensor<64x64xf32>, %first: tensor<64x64xf32>, %second: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  %y = linalg.matmul ins(%x, %first : tensor<64x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %z = linalg.matmul ins(%y, %second : tensor<64x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %z : tensor<64x64xf32>
}

// The assertion shows that the gather is a copy, so the sum takes the softmax in place.
// CHECK-LABEL: vyre.program @dynamic_broadcast
// CHECK: vyre.dispatch @reduction
func.func @dynamic_broadcast(%x: tensor<100x?xf32>, %y: tensor<100x?xf32>) -> tensor<100x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %x, %c1 : tensor<100x?xf32>
  %wanted = tensor.dim %y, %c1 : tensor<100x?xf32>
  %are_equal = arith.cmpi eq, %size, %wanted : index
  cf.assert %are_equal, "the sizes differ"
  %weights = linalg.softmax dimension(1) ins(%x : tensor<100x?xf32>) outs(%x : tensor<100x?xf32>) -> tensor<100x?xf32>
  %spread = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]} outs(%y : tensor<100x?xf32>) {
  ^bb0(%unused: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %is_unit = arith.cmpi eq, %size, %c1 : index
    %at = arith.select %is_unit, %c0, %j : index
    %weight = tensor.extract %weights[%i, %at] : tensor<100x?xf32>
    linalg.yield %weight : f32
  } -> tensor<100x?xf32>
  %sum = arith.addf %spread, %y : tensor<100x?xf32>
  return %sum : tensor<100x?xf32>
}
