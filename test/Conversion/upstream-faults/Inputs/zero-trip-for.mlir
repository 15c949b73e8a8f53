// Nothing is stored to the result before the loop.
// CHECK: %[[RESULT:[0-9]+]] = OpVariable {{.*}} Function{{$}}
// CHECK-NOT: OpStore %[[RESULT]]
// CHECK: OpLoopMerge
// CHECK: OpLoad %uint %[[RESULT]]
gpu.func @k(%data: memref<8xi32>) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %data[%i] : memref<8xi32>
  %four = gpu.block_dim x
  %last = scf.for %trip = %four to %i step %four iter_args(%now = %x) -> i32 {
    %twice = arith.addi %now, %now : i32
    scf.yield %twice : i32
  }
  memref.store %last, %data[%i] : memref<8xi32>
  gpu.return
}
