// RUN: vyre-opt %s --split-input-file --convert-gpu-to-vyre | FileCheck %s

// Ids, sizes and addresses need no more than 32 bits.
// CHECK-LABEL: vyre.kernel @rows
// CHECK-NOT:     i64
// CHECK:         arith.cmpi ult
// CHECK-NOT:     i64
// CHECK:         scf.for unsigned {{.*}} : i32
// CHECK-NOT:     i64
// CHECK:       {{^}}}
gpu.module @kernels {
  gpu.func @rows(%data: memref<?x?xf32>, %value: f32)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %block = gpu.block_id x
    %size = gpu.block_dim x
    %thread = gpu.thread_id x
    %first = arith.muli %block, %size : index
    %row = arith.addi %first, %thread : index
    %height = memref.dim %data, %c0 : memref<?x?xf32>
    %width = memref.dim %data, %c1 : memref<?x?xf32>
    %inside = arith.cmpi slt, %row, %height : index
    scf.if %inside {
      scf.for %i = %c0 to %width step %c1 {
        %column = affine.apply affine_map<(i) -> (i floordiv 3 + i mod 5)>(%i)
        memref.store %value, %data[%row, %column] : memref<?x?xf32>
      }
    }
    gpu.return
  }
}

// -----

// An argument has 64 bits, unless the launch shows that it fits 32.
// CHECK: vyre.kernel @last(%arg0: !vyre.buffer<i64, read_write>, %arg1: i64)
// CHECK: vyre.kernel @last_1(%arg0: !vyre.buffer<i64, read_write>, %arg1: i32)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @last(%out: memref<index>, %n: index) kernel {
      memref.store %n, %out[] : memref<index>
      gpu.return
    }
  }
  func.func @launches(%out: memref<index>, %n: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@last blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%out : memref<index>, %n : index)
    gpu.launch_func @kernels::@last blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%out : memref<index>, %c1 : index)
    return
  }
}
