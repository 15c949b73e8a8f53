// CHECK-NOT: Restrict
// CHECK: OpFunctionEnd
gpu.func @k(%data: memref<8xi32> {spirv.decoration = #spirv.decoration<Restrict>}) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %data[%i] : memref<8xi32>
  memref.store %x, %data[%i] : memref<8xi32>
  gpu.return
}
