// Numbers the 3 x 1000 elements of a matrix from 0, and sums each row. Only the
// sums leave the device.

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %matrix = gpu.alloc() : memref<3x1000xi32>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%matrix : memref<3x1000xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %position = affine.apply affine_map<(i, j) -> (1000 * i + j)>(%i, %j)
    %number = arith.index_cast %position : index to i32
    linalg.yield %number : i32
  }

  %zero = arith.constant 0 : i32
  %sums = memref.alloca() : memref<3xi32>
  linalg.fill ins(%zero : i32) outs(%sums : memref<3xi32>)
  linalg.reduce {arith.addi} ins(%matrix : memref<3x1000xi32>) outs(%sums : memref<3xi32>) dimensions = [1]
  gpu.dealloc %matrix : memref<3x1000xi32>

  %shown = memref.cast %sums : memref<3xi32> to memref<*xi32>
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  return
}
