// RUN: %run %s | FileCheck %s
// RUN: vyre-opt %s --emit-bytecode | %run - -O0 | FileCheck %s

!strided = memref<?x?xi32, strided<[?, ?], offset: ?>>
!deep = memref<?x?x?x?x?x?x?x?xi32, strided<[?, ?, ?, ?, ?, ?, ?, ?], offset: ?>>

module attributes {gpu.container_module} {
gpu.module @kernels {
  // out[y][x] = 100 * y + x + bias
  gpu.func @number(%out: !strided, %bias: i32) kernel {
    %x = gpu.thread_id x
    %y = gpu.block_id x
    %at = affine.apply affine_map<(y, x) -> (100 * y + x)>(%y, %x)
    %narrow = index.casts %at : index to i32
    %value = arith.addi %narrow, %bias : i32
    memref.store %value, %out[%y, %x] : !strided
    gpu.return
  }

  gpu.func @scalars(%out: memref<6xi64>, %flag: i1, %byte: i8, %wide: i64, %real: f32,
                    %count: index, %pair: vector<2xi32>, %unused: memref<1xf32>) kernel {
    %0 = arith.extui %flag : i1 to i64
    %1 = arith.extsi %byte : i8 to i64
    %3 = arith.fptosi %real : f32 to i64
    %4 = arith.index_cast %count : index to i64
    %second = vector.extract %pair[1] : i32 from vector<2xi32>
    %5 = arith.extsi %second : i32 to i64
    affine.store %0, %out[0] : memref<6xi64>
    affine.store %1, %out[1] : memref<6xi64>
    affine.store %wide, %out[2] : memref<6xi64>
    affine.store %3, %out[3] : memref<6xi64>
    affine.store %4, %out[4] : memref<6xi64>
    affine.store %5, %out[5] : memref<6xi64>
    gpu.return
  }
}

func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefI64(memref<*xi64>)
func.func private @fillResource2DInt(memref<?x?xi32>, i32)

func.func @show(%matrix: memref<?x?xi32>) {
  %any = memref.cast %matrix : memref<?x?xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

// The block's size is known only when it runs.
func.func @number(%out: !strided, %bias: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %out, %c0 : !strided
  %columns = memref.dim %out, %c1 : !strided
  gpu.launch_func @kernels::@number blocks in (%rows, %c1, %c1) threads in (%columns, %c1, %c1)
      args(%out : !strided, %bias : i32)
  return
}

func.func @numberWindows(%matrix: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %back = arith.constant -1 : index
  %c4 = arith.constant 4 : index
  %blank = arith.constant -1 : i32
  %none = arith.constant 0 : i32
  %more = arith.constant 1000 : i32
  call @fillResource2DInt(%matrix, %blank) : (memref<?x?xi32>, i32) -> ()
  %window = memref.subview %matrix[%c1, %c1] [%c2, %c2] [%c1, %c2] : memref<?x?xi32> to !strided
  call @number(%window, %none) : (!strided, i32) -> ()
  %reversed = memref.subview %matrix[%c0, %c4] [%c1, %c4] [%c1, %back] : memref<?x?xi32> to !strided
  call @number(%reversed, %more) : (!strided, i32) -> ()
  %empty = memref.subview %matrix[%c1, %c1] [%c2, %c0] [%c1, %c1] : memref<?x?xi32> to !strided
  call @number(%empty, %more) : (!strided, i32) -> ()
  return
}

// Views that the kernel makes for itself.
func.func @reshape(%from: memref<?x?xi32>, %to: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
    %turned = memref.transpose %from (i, j) -> (j, i) : memref<?x?xi32> to memref<?x?xi32, strided<[1, ?]>>
    %column = memref.subview %turned[3, 0] [1, 3] [1, 1]
        : memref<?x?xi32, strided<[1, ?]>> to memref<3xi32, strided<[?], offset: 3>>
    %value = memref.load %column[%tx] : memref<3xi32, strided<[?], offset: 3>>
    %flat = memref.collapse_shape %to [[0, 1]] : memref<?x?xi32> into memref<?xi32>
    %width = memref.dim %flat, %c0 : memref<?xi32>
    %last = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%tx)[%width]
    memref.store %value, %flat[%last] : memref<?xi32>
    gpu.terminator
  }
  return
}

// More strides than the push constants hold.
func.func @spill(%a: !deep, %b: !deep, %c: !deep) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %a[%bx, %bx, %bx, %bx, %bx, %bx, %bx, %c1] : !deep
    %y = memref.load %b[%c1, %bx, %bx, %bx, %bx, %bx, %bx, %c1] : !deep
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %c[%bx, %bx, %bx, %bx, %bx, %bx, %bx, %bx] : !deep
    gpu.terminator
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %host = memref.alloc(%c3, %c5) : memref<?x?xi32>
  call @numberWindows(%host) : (memref<?x?xi32>) -> ()
  // CHECK:      [-1, 1003, 1002, 1001, 1000]
  // CHECK-NEXT: [-1, 0, -1, 1, -1]
  // CHECK-NEXT: [-1, 100, -1, 101, -1]
  call @show(%host) : (memref<?x?xi32>) -> ()

  %device = gpu.alloc(%c3, %c5) : memref<?x?xi32>
  %fetched = gpu.alloc host_shared (%c3, %c5) : memref<?x?xi32>
  call @numberWindows(%device) : (memref<?x?xi32>) -> ()
  gpu.memcpy %fetched, %device : memref<?x?xi32>, memref<?x?xi32>
  // CHECK:      [-1, 1003, 1002, 1001, 1000]
  // CHECK-NEXT: [-1, 0, -1, 1, -1]
  // CHECK-NEXT: [-1, 100, -1, 101, -1]
  call @show(%fetched) : (memref<?x?xi32>) -> ()

  call @reshape(%device, %host) : (memref<?x?xi32>, memref<?x?xi32>) -> ()
  // CHECK:      [-1, 1003, 1002, 1001, 1000]
  // CHECK-NEXT: [-1, 0, -1, 1, -1]
  // CHECK-NEXT: [-1, 100, 101, 1, 1001]
  call @show(%host) : (memref<?x?xi32>) -> ()

  // A copy between strided views, on the device, in a chain of tokens.
  %left = memref.subview %device[0, 0] [3, 1] [1, 1] : memref<?x?xi32> to memref<3x1xi32, strided<[?, 1]>>
  %right = memref.subview %device[0, 3] [3, 1] [1, 1]
      : memref<?x?xi32> to memref<3x1xi32, strided<[?, 1], offset: 3>>
  %t0 = gpu.wait async
  %t1 = gpu.memcpy async [%t0] %left, %right
      : memref<3x1xi32, strided<[?, 1]>>, memref<3x1xi32, strided<[?, 1], offset: 3>>
  %t2 = gpu.memcpy async [%t1] %host, %device : memref<?x?xi32>, memref<?x?xi32>
  %t3 = gpu.dealloc async [%t2] %device : memref<?x?xi32>
  gpu.wait [%t3]
  gpu.dealloc %fetched : memref<?x?xi32>
  // CHECK:      [1001, 1003, 1002, 1001, 1000]
  // CHECK-NEXT: [1, 0, -1, 1, -1]
  // CHECK-NEXT: [101, 100, -1, 101, -1]
  call @show(%host) : (memref<?x?xi32>) -> ()

  %fixed = memref.reinterpret_cast %host to offset: [0], sizes: [2, 1, 1, 1, 1, 1, 1, 2],
      strides: [10, 2, 2, 2, 2, 2, 2, 1]
      : memref<?x?xi32> to memref<2x1x1x1x1x1x1x2xi32, strided<[10, 2, 2, 2, 2, 2, 2, 1]>>
  %deep = memref.cast %fixed : memref<2x1x1x1x1x1x1x2xi32, strided<[10, 2, 2, 2, 2, 2, 2, 1]>> to !deep
  call @spill(%deep, %deep, %deep) : (!deep, !deep, !deep) -> ()
  // CHECK: [1103, 1003, 1002, 1001, 1000]
  call @show(%host) : (memref<?x?xi32>) -> ()
  memref.dealloc %host : memref<?x?xi32>

  %out = memref.alloca() : memref<6xi64>
  %unused = memref.alloca() : memref<1xf32>
  %flag = arith.constant true
  %byte = arith.constant -3 : i8
  %wide = arith.constant 81985529216486895 : i64
  %real = arith.constant -7.5 : f32
  %count = arith.constant -2147483648 : index
  %pair = arith.constant dense<[8, -9]> : vector<2xi32>
  gpu.launch_func @kernels::@scalars blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%out : memref<6xi64>, %flag : i1, %byte : i8, %wide : i64, %real : f32, %count : index,
           %pair : vector<2xi32>, %unused : memref<1xf32>)
  %any = memref.cast %out : memref<6xi64> to memref<*xi64>
  // CHECK: [1, -3, 81985529216486895, -7, -2147483648, -9]
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  return
}
}
