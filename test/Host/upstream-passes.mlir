// What upstream's passes leave runs as it is.
// Every thread stores the sum there, which is a race to the interpreter.
// UNSUPPORTED: interpreter
// DEFINE: %{map} = mlir-opt %s --convert-linalg-to-parallel-loops --gpu-map-parallel-loops \
// DEFINE:   --convert-parallel-loops-to-gpu
// RUN: %{map} --gpu-decompose-memrefs | %run - | FileCheck %s
// RUN: %{map} --gpu-kernel-outlining --gpu-async-region --map-memref-spirv-storage-class \
// RUN:   --lower-affine --convert-scf-to-cf | %run - | FileCheck %s

func.func private @printMemrefF32(memref<*xf32>)

func.func @sumRows(%matrix: memref<?x37xf32, strided<[?, 1], offset: ?>>, %sums: memref<3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c37 = arith.constant 37 : index
  %zero = arith.constant 0.0 : f32
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    %sum = scf.parallel (%j) = (%c0) to (%c37) step (%c1) init(%zero) -> f32 {
      %value = memref.load %matrix[%i, %j] : memref<?x37xf32, strided<[?, 1], offset: ?>>
      scf.reduce(%value : f32) {
      ^bb0(%x: f32, %y: f32):
        %both = arith.addf %x, %y : f32
        scf.reduce.return %both : f32
      }
    }
    memref.store %sum, %sums[%i] : memref<3xf32>
  }
  return
}

func.func @main() {
  %matrix = memref.alloca() : memref<4x40xf32>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%matrix : memref<4x40xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    %narrow = arith.index_cast %sum : index to i32
    %value = arith.sitofp %narrow : i32 to f32
    linalg.yield %value : f32
  }
  %part = memref.subview %matrix[1, 2] [3, 37] [1, 1]
      : memref<4x40xf32> to memref<3x37xf32, strided<[40, 1], offset: 42>>
  %rows = memref.cast %part
      : memref<3x37xf32, strided<[40, 1], offset: 42>> to memref<?x37xf32, strided<[?, 1], offset: ?>>
  %sums = memref.alloca() : memref<3xf32>
  call @sumRows(%rows, %sums) : (memref<?x37xf32, strided<[?, 1], offset: ?>>, memref<3xf32>) -> ()
  %shown = memref.cast %sums : memref<3xf32> to memref<*xf32>
  // The sums of 3 to 39, of 4 to 40, and of 5 to 41.
  // CHECK: [777, 814, 851]
  call @printMemrefF32(%shown) : (memref<*xf32>) -> ()
  return
}
