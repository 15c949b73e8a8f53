// CHECK: OpBitcast %_ptr_StorageBuffer_v4uint
// CHECK: error: {{.*}}ointer
gpu.func @k(%data: memref<8xi32>) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %all = vector.load %data[%i] : memref<8xi32>, vector<4xi32>
  vector.store %all, %data[%i] : memref<8xi32>, vector<4xi32>
  gpu.return
}
