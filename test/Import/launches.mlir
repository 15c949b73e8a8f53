// RUN: vyre-opt %s --split-input-file --convert-gpu-to-vyre --verify-diagnostics | FileCheck %s

// Only the sizes and strides that the kernel uses are passed, and launches of
// one shape share a kernel.
// CHECK-LABEL: func.func @metadata
// CHECK:         vyre.invoke @copy grid({{.*}}) (%arg0, %{{.*}}, %{{.*}}, %{{.*}} : memref<?x?xf32, strided<[?, 1], offset: ?>>, i32, i32, memref<4xf32>)
// CHECK:         vyre.invoke @copy grid
// CHECK:         vyre.invoke @copy_1 grid
// CHECK-NOT:   gpu.module
// CHECK:       vyre.kernel @copy(%arg0: !vyre.buffer<f32>, %arg0.base: i32, %arg0.offset: i32, %arg0.stride0: i32, %arg1: !vyre.buffer<f32, read_write>) workgroup_size(4)
// CHECK:       vyre.kernel @copy_1({{.*}}) workgroup_size(2)
// CHECK-NOT:   vyre.kernel
!rows = memref<?x?xf32, strided<[?, 1], offset: ?>>
module attributes {gpu.container_module} {
  gpu.module @copy {
    gpu.func @copy(%from: !rows, %to: memref<4xf32>, %unused: i32) kernel {
      %i = gpu.thread_id x
      %value = memref.load %from[%i, %i] : !rows
      memref.store %value, %to[%i] : memref<4xf32>
      gpu.return
    }
  }
  func.func @metadata(%from: !rows, %n: i32) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.addi %c2, %c2 : index
    %to = memref.alloc() : memref<4xf32>
    gpu.launch_func @copy::@copy blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%from : !rows, %to : memref<4xf32>, %n : i32)
    gpu.launch_func @copy::@copy blocks in (%c2, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%from : !rows, %to : memref<4xf32>, %n : i32)
    gpu.launch_func @copy::@copy blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1)
        args(%from : !rows, %to : memref<4xf32>, %n : i32)
    return
  }
}

// -----

// Memrefs that may overlap need an aliased copy, unlike one that is passed twice.
// CHECK-LABEL: func.func @overlaps
// CHECK:       vyre.kernel @move(%arg0: !vyre.buffer<i32>, %arg1: !vyre.buffer<i32, read_write>)
// CHECK:       vyre.kernel @move.aliased(%arg0: !vyre.buffer<i32, read_write>, %arg0.base: i32, %arg1.base: i32)
// CHECK:       vyre.kernel @move_1(%arg0: !vyre.buffer<i32, read_write>)
// CHECK-NOT:   vyre.kernel
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @move(%from: memref<2xi32>, %to: memref<2xi32>) kernel {
      %value = affine.load %from[0] : memref<2xi32>
      affine.store %value, %to[1] : memref<2xi32>
      gpu.return
    }
  }
  func.func @overlaps(%a: memref<2xi32>, %b: memref<2xi32>) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@move blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : memref<2xi32>, %b : memref<2xi32>)
    gpu.launch_func @kernels::@move blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : memref<2xi32>, %a : memref<2xi32>)
    return
  }
}

// -----

// A block that no workgroup of the target can hold is run in turns, and a helper
// that only the device can run is gone.
// CHECK-NOT:   func.func @thread
// CHECK-LABEL: func.func @large
// CHECK:       vyre.kernel @large_kernel(%block_size0: i32, %block_size1: i32, %block_size2: i32, {{.*}}) workgroup_size(64)
// CHECK:         scf.for
func.func @thread() -> index {
  %i = gpu.thread_id x
  return %i : index
}
func.func @large(%out: memref<1024xindex>) {
  %c1 = arith.constant 1 : index
  %n = arith.constant 1024 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %c1, %sz = %c1) {
    %i = func.call @thread() : () -> index
    memref.store %i, %out[%i] : memref<1024xindex>
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: func.func @stated
// CHECK:       vyre.kernel @wide() workgroup_size(8)
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @wide() kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
      gpu.return
    }
  }
  func.func @stated() {
    %c1 = arith.constant 1 : index
    // expected-warning @+1 {{the launch's threads are passed over, since the kernel states that it has 8, 1, 1}}
    gpu.launch_func @kernels::@wide blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    return
  }
}
