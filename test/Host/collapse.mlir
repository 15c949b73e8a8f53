// A dimension of size 1 may have any stride, so a collapse must not take that.
// RUN: %run %s | FileCheck %s
// RUN: %run %s -O0 | FileCheck %s

!cube = memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

func.func private @printMemrefI32(memref<*xi32>)

memref.global "private" constant @numbers : memref<2x3x4xi32> = dense<[
  [[100, 101, 102, 103], [110, 111, 112, 113], [120, 121, 122, 123]],
  [[200, 201, 202, 203], [210, 211, 212, 213], [220, 221, 222, 223]]]>

// Prints the elements of a window as the host and then a kernel collapse it.
func.func @flatten(%planes: index, %rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %numbers = memref.get_global @numbers : memref<2x3x4xi32>
  %window = memref.subview %numbers[%c0, %c0, %c1] [%planes, %rows, %columns] [%c1, %c1, %c1]
      : memref<2x3x4xi32> to !cube
  %onHost = memref.collapse_shape %window [[0, 1, 2]] : !cube into !line
  %count = memref.dim %onHost, %c0 : !line
  %out = memref.alloc(%count) : memref<2x?xi32>
  scf.for %i = %c0 to %count step %c1 {
    %value = memref.load %onHost[%i] : !line
    memref.store %value, %out[%c0, %i] : memref<2x?xi32>
  }
  gpu.launch blocks(%i, %by, %bz) in (%gx = %count, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %onDevice = memref.collapse_shape %window [[0, 1, 2]] : !cube into !line
    %value = memref.load %onDevice[%i] : !line
    memref.store %value, %out[%c1, %i] : memref<2x?xi32>
    gpu.terminator
  }
  %any = memref.cast %out : memref<2x?xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  memref.dealloc %out : memref<2x?xi32>
  return
}

// Static sizes and strides stay in the result's type, beside a dynamic group.
func.func @flattenInner(%columns: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %numbers = memref.get_global @numbers : memref<2x3x4xi32>
  %window = memref.subview %numbers[0, 0, 3] [2, 3, %columns] [1, 1, 1]
      : memref<2x3x4xi32> to memref<2x3x?xi32, strided<[12, 4, 1], offset: 3>>
  %matrix = memref.collapse_shape %window [[0], [1, 2]]
      : memref<2x3x?xi32, strided<[12, 4, 1], offset: 3>> into memref<2x?xi32, strided<[12, ?], offset: 3>>
  %last = memref.load %matrix[%c1, %c2] : memref<2x?xi32, strided<[12, ?], offset: 3>>
  vector.print %last : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  // CHECK:      [101, 102, 103]
  // CHECK-NEXT: [101, 102, 103]
  call @flatten(%c1, %c1, %c3) : (index, index, index) -> ()
  // CHECK:      [101, 111, 121, 201, 211, 221]
  // CHECK-NEXT: [101, 111, 121, 201, 211, 221]
  call @flatten(%c2, %c3, %c1) : (index, index, index) -> ()
  // CHECK:      [101, 201]
  // CHECK-NEXT: [101, 201]
  call @flatten(%c2, %c1, %c1) : (index, index, index) -> ()
  // CHECK: {{^}}223
  call @flattenInner(%c1) : (index) -> ()
  return
}
