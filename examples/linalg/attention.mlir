// softmax(queries * keysᵀ + mask) * values, for a batch of any size. It is one kernel.

!batch = tensor<?x?x?xf32>
#left = affine_map<(b, i, j, k) -> (b, i, k)>
#turned = affine_map<(b, i, j, k) -> (b, j, k)>
#result = affine_map<(b, i, j, k) -> (b, i, j)>

func.func @attention(%queries: !batch, %keys: !batch, %values: !batch, %mask: !batch) -> !batch {
  %scores = linalg.batch_matmul indexing_maps = [#left, #turned, #result]
      ins(%queries, %keys : !batch, !batch) outs(%mask : !batch) -> !batch
  %weights = linalg.softmax dimension(2) ins(%scores : !batch) outs(%scores : !batch) -> !batch

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %count = tensor.dim %queries, %c0 : !batch
  %rows = tensor.dim %queries, %c1 : !batch
  %columns = tensor.dim %values, %c2 : !batch
  %zero = arith.constant 0.0 : f32
  %zeros = tensor.splat %zero[%count, %rows, %columns] : !batch
  %mixed = linalg.batch_matmul ins(%weights, %values : !batch, !batch) outs(%zeros : !batch) -> !batch
  return %mixed : !batch
}
