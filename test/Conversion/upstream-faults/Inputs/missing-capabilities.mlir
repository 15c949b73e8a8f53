// CHECK: error: {{.*}}Int64Atomics
gpu.func @k(%data: memref<8xi64>) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %data[%i] : memref<8xi64>
  %old = memref.atomic_rmw addi %x, %data[%i] : (i64, memref<8xi64>) -> i64
  gpu.return
}
