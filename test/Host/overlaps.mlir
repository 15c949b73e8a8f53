// A kernel sees its own writes through any memref that overlaps them.
// RUN: %run %s | FileCheck %s

!view = memref<?xi32, strided<[?], offset: ?>>

func.func private @printMemrefI32(memref<*xi32>)

// In order, to[i] = from[i] + step[0]. The barrier depends on what is loaded.
func.func @chain(%from: !view, %to: !view, %step: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %add = memref.load %step[%c0] : memref<2xi32>
    %trips = memref.load %step[%c1] : memref<2xi32>
    %count = arith.index_cast %trips : i32 to index
    scf.for %i = %c0 to %count step %c1 {
      %old = memref.load %from[%i] : !view
      %new = arith.addi %old, %add : i32
      memref.store %new, %to[%i] : !view
      gpu.barrier
    }
    gpu.terminator
  }
  return
}

memref.global "private" constant @step : memref<2xi32> = dense<[10, 4]>
memref.global "private" constant @start : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>

func.func @try(%data: memref<8xi32>, %step: memref<2xi32>, %first: index, %second: index, %stride: index) {
  %c4 = arith.constant 4 : index
  %start = memref.get_global @start : memref<8xi32>
  gpu.memcpy %data, %start : memref<8xi32>, memref<8xi32>
  %from = memref.subview %data[%first] [%c4] [%stride] : memref<8xi32> to !view
  %to = memref.subview %data[%second] [%c4] [%stride] : memref<8xi32> to !view
  call @chain(%from, %to, %step) : (!view, !view, memref<2xi32>) -> ()
  %shown = memref.alloca() : memref<8xi32>
  gpu.memcpy %shown, %data : memref<8xi32>, memref<8xi32>
  %any = memref.cast %shown : memref<8xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

func.func @tryAll(%data: memref<8xi32>, %step: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  call @try(%data, %step, %c0, %c4, %c1) : (memref<8xi32>, memref<2xi32>, index, index, index) -> ()
  call @try(%data, %step, %c2, %c2, %c1) : (memref<8xi32>, memref<2xi32>, index, index, index) -> ()
  call @try(%data, %step, %c1, %c2, %c1) : (memref<8xi32>, memref<2xi32>, index, index, index) -> ()
  call @try(%data, %step, %c1, %c0, %c2) : (memref<8xi32>, memref<2xi32>, index, index, index) -> ()
  return
}

// Apart, the same, shifted, and interleaved.
// CHECK: [1, 2, 3, 4, 11, 12, 13, 14]
// CHECK: [1, 2, 13, 14, 15, 16, 7, 8]
// CHECK: [1, 2, 12, 22, 32, 42, 7, 8]
// CHECK: [12, 2, 14, 4, 16, 6, 18, 8]
// CHECK: [1, 2, 3, 4, 11, 12, 13, 14]
// CHECK: [1, 2, 13, 14, 15, 16, 7, 8]
// CHECK: [1, 2, 12, 22, 32, 42, 7, 8]
// CHECK: [12, 2, 14, 4, 16, 6, 18, 8]
// CHECK: [1, 2, 3, 4, 11, 12, 13, 14]
// CHECK: [1, 2, 13, 14, 15, 16, 7, 8]
// CHECK: [1, 2, 12, 22, 32, 42, 7, 8]
// CHECK: [12, 2, 14, 4, 16, 6, 18, 8]
func.func @main() {
  // The step is in read-only memory, so nothing may be written back to it.
  %step = memref.get_global @step : memref<2xi32>
  %host = memref.alloca() : memref<8xi32>
  call @tryAll(%host, %step) : (memref<8xi32>, memref<2xi32>) -> ()
  %device = gpu.alloc() : memref<8xi32>
  call @tryAll(%device, %step) : (memref<8xi32>, memref<2xi32>) -> ()

  // Everything in one allocation, at offsets that the types do not show.
  %c8 = arith.constant 8 : index
  %c40 = arith.constant 40 : index
  %arena = gpu.alloc() : memref<48xi8>
  %data = memref.view %arena[%c8][] : memref<48xi8> to memref<8xi32>
  %near = memref.view %arena[%c40][] : memref<48xi8> to memref<2xi32>
  gpu.memcpy %near, %step : memref<2xi32>, memref<2xi32>
  call @tryAll(%data, %near) : (memref<8xi32>, memref<2xi32>) -> ()
  return
}
