// What programs for upstream's CUDA and ROCm runners count on.
// RUN: %run %s | FileCheck %s
// RUN: vyre-opt %s --convert-gpu-to-vyre | FileCheck %s --check-prefix=IMPORTED
// IMPORTED: async.execute
// IMPORTED: vyre.invoke

func.func private @printMemrefI32(memref<*xi32>)
func.func private @mgpuMemGetDeviceMemRef1dInt32(memref<?xi32>) -> memref<?xi32>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ten = arith.constant 10 : i32
  %host = memref.alloc(%c3) : memref<?xi32>
  %mapped = call @mgpuMemGetDeviceMemRef1dInt32(%host) : (memref<?xi32>) -> memref<?xi32>
  %filled, %future = async.execute -> !async.value<memref<?xi32>> {
    %tens = gpu.alloc(%c3) : memref<?xi32>
    gpu.memset %tens, %ten : memref<?xi32>, i32
    async.yield %tens : memref<?xi32>
  }
  %added, %result = async.execute [%filled] (%future as %tens: !async.value<memref<?xi32>>)
      -> !async.value<memref<?xi32>> {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c3, %sy = %c1, %sz = %c1) {
      %id = arith.index_cast %tx : index to i32
      %x = memref.load %tens[%tx] : memref<?xi32>
      %sum = arith.addi %x, %id : i32
      memref.store %sum, %mapped[%tx] : memref<?xi32>
      gpu.terminator
    }
    async.yield %host : memref<?xi32>
  }
  async.await %added : !async.token
  %sums = async.await %result : !async.value<memref<?xi32>>
  %shown = memref.cast %sums : memref<?xi32> to memref<*xi32>
  // CHECK: [10, 11, 12]
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  return
}
