// A matmul of any size, on the host's memrefs.

func.func private @printMemrefF32(memref<*xf32>)

memref.global "private" constant @left : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @right : memref<3x2xf32> = dense<[[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]]>

func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<?x?xf32>)
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %left = memref.get_global @left : memref<2x3xf32>
  %right = memref.get_global @right : memref<3x2xf32>
  %a = memref.cast %left : memref<2x3xf32> to memref<?x?xf32>
  %b = memref.cast %right : memref<3x2xf32> to memref<?x?xf32>
  %c = memref.alloca(%c2, %c2) : memref<?x?xf32>
  call @matmul(%a, %b, %c) : (memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>) -> ()
  %shown = memref.cast %c : memref<?x?xf32> to memref<*xf32>
  call @printMemrefF32(%shown) : (memref<*xf32>) -> ()
  return
}
