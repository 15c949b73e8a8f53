// AcquireRelease (8) and WorkgroupMemory (256), without UniformMemory (64).
// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
gpu.func @k(%data: memref<8xi32>) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %data[%i] : memref<8xi32>
  gpu.barrier
  memref.store %x, %data[%i] : memref<8xi32>
  gpu.return
}
