// RUN: vyre-opt %s --convert-vyre-to-gpu --vyre-simplify | FileCheck %s

// The views come first. The words after them are the base workgroup, the grid, a
// length for each buffer, and the scalars.
// CHECK-LABEL: gpu.module @arguments
// CHECK-SAME: names = ["long", "in", "x", "out"]
// CHECK-SAME: workgroup_size = [8, 4, 1], full_subgroups = true, shared_bytes = 0
// CHECK: gpu.func @arguments(
// CHECK-SAME: %arg0: memref<?xi32, #spirv.storage_class<StorageBuffer>>
// CHECK-SAME: {vyre.binding = #vyre.binding<1, read_write>},
// CHECK-SAME: %arg11: i32) kernel attributes {known_block_size = array<i32: 8, 4, 1>}
// CHECK-DAG: arith.extui %arg9 : i32 to i64
// CHECK-DAG: arith.extui %arg10 : i32 to i64
// CHECK-DAG: arith.bitcast %arg11 : i32 to f32
// CHECK: arith.cmpi ult, %arg7, %arg8
vyre.kernel @arguments(%long: i64, %in: !vyre.buffer<i8>, %x: f32,
                       %out: !vyre.buffer<f32, read_write>) workgroup_size(8, 4) full_subgroups {
  %length = vyre.length %in : !vyre.buffer<i8>
  %converted = arith.sitofp %long : i64 to f32
  %sum = arith.addf %x, %converted : f32
  vyre.store %sum, %out[%length] : !vyre.buffer<f32, read_write>
}

// The runtime may split a grid, so ids add its base and its size is an argument.
// CHECK-LABEL: gpu.func @grid
// CHECK: %[[BLOCK:.*]] = gpu.block_id y
// CHECK: %[[WORD:.*]] = arith.index_castui %[[BLOCK]]
// CHECK: %[[GROUP:.*]] = arith.addi %[[WORD]], %arg1
// CHECK: %[[FIRST:.*]] = arith.muli %[[GROUP]], %c4_i32
// CHECK: gpu.thread_id y
// CHECK: %[[ID:.*]] = arith.addi %[[FIRST]], %
// CHECK: vyre.shuffle %[[ID]] from %arg5
// CHECK: vyre.shuffle %c0_i32 from %c8_i32
vyre.kernel @grid() workgroup_size(8, 4) {
  %id = vyre.global_id y
  %depth = vyre.num_workgroups z
  %0 = vyre.shuffle %id from %depth : i32
  %layer = vyre.local_id z
  %width = vyre.workgroup_size x
  %1 = vyre.shuffle %layer from %width : i32
}

// CHECK-LABEL: gpu.func @subgroup_ids
// CHECK: gpu.lane_id
// CHECK: gpu.subgroup_id
// CHECK: gpu.subgroup_size
// CHECK: gpu.num_subgroups
vyre.kernel @subgroup_ids() workgroup_size(64) {
  %lane = vyre.lane_id
  %group = vyre.subgroup_id
  %size = vyre.subgroup_size
  %count = vyre.num_subgroups
  %0 = vyre.shuffle %lane from %group : i32
  %1 = vyre.shuffle %size from %count : i32
}

// CHECK-LABEL: gpu.func @length_from_the_device
// CHECK-SAME: memref<1024x4xi32, #spirv.storage_class<Uniform>> {vyre.binding = #vyre.binding<1, uniform>}
// CHECK: %[[GIVEN:.*]] = scf.if
// CHECK: %[[LENGTH:.*]] = arith.minui %arg7, %[[GIVEN]]
// CHECK: vyre.shuffle %[[LENGTH]]
vyre.kernel @length_from_the_device(%data: !vyre.buffer<i8> {vyre.length_from = 1 : i32},
                                    %length: !vyre.buffer<i32, uniform>) workgroup_size(1) {
  %n = vyre.length %data : !vyre.buffer<i8>
  %0 = vyre.shuffle %n from %n : i32
}

// CHECK-LABEL: gpu.func @fenced
// CHECK-SAME: #vyre.binding<0, read>
// CHECK-SAME: #vyre.binding<1, read_write, coherent = true>
vyre.kernel @fenced(%in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>, %i: i32)
    workgroup_size(2) {
  %x = vyre.load %in[%i] : !vyre.buffer<i32>
  vyre.store %x, %out[%i] : !vyre.buffer<i32, read_write>
  vyre.fence device
}

// CHECK-LABEL: gpu.func @reloads_in_a_loop
// CHECK-SAME: #vyre.binding<0, read_write, coherent = true>
// CHECK-SAME: #vyre.binding<1, read_write>
vyre.kernel @reloads_in_a_loop(%both: !vyre.buffer<i32, read_write>,
                               %stored: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(1) {
  %first = vyre.load %stored[%n] : !vyre.buffer<i32, read_write>
  scf.for %i = %first to %n step %n : i32 {
    vyre.store %n, %both[%i] : !vyre.buffer<i32, read_write>
    %x = vyre.load %both[%n] : !vyre.buffer<i32, read_write>
    vyre.store %x, %stored[%i] : !vyre.buffer<i32, read_write>
  }
}

// CHECK-LABEL: gpu.func @orders_only_workgroup_memory
// CHECK-SAME: #vyre.binding<0, read_write>
vyre.kernel @orders_only_workgroup_memory(%out: !vyre.buffer<i32, read_write>, %i: i32)
    workgroup_size(2) {
  vyre.store %i, %out[%i] : !vyre.buffer<i32, read_write>
  vyre.barrier workgroup
}

// CHECK-LABEL: gpu.module @hidden
// CHECK-SAME: sym_visibility = "private"
vyre.kernel private @hidden() workgroup_size(1) {}
