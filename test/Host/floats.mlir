// UNSUPPORTED: interpreter
// RUN: %run %s | FileCheck %s

// Narrow, wide and complex floats as a launch's scalars and elements.

func.func private @printMemrefF64(memref<*xf64>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  %out = memref.alloc() : memref<4xf64>
  %halves = memref.alloc() : memref<2xf16>
  %brains = memref.alloc() : memref<1xbf16>
  %numbers = memref.alloc() : memref<1xcomplex<f64>>
  %half = arith.constant 0.5 : f16
  %brain = arith.constant 3.0 : bf16
  %double = arith.constant 0x3ff0000000000001 : f64
  memref.store %half, %halves[%c0] : memref<2xf16>
  memref.store %half, %halves[%c1] : memref<2xf16>
  memref.store %brain, %brains[%c0] : memref<1xbf16>
  %i = complex.constant [0.0, 1.0] : complex<f64>
  memref.store %i, %numbers[%c0] : memref<1xcomplex<f64>>

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %old = memref.atomic_rmw addf %half, %halves[%c1] : (f16, memref<2xf16>) -> f16
    %n = arith.index_cast %tx : index to i32
    %mine = arith.sitofp %n : i32 to bf16
    %was = memref.atomic_rmw maximumf %mine, %brains[%c0] : (bf16, memref<1xbf16>) -> bf16
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %sum = memref.load %halves[%c1] : memref<2xf16>
    %0 = arith.extf %sum : f16 to f64
    %most = memref.load %brains[%c0] : memref<1xbf16>
    %1 = arith.extf %most : bf16 to f64
    %sin, %cos = math.sincos %1 : f64
    %one = arith.constant 1.0 : f64
    %2 = arith.subf %double, %one : f64
    %z = memref.load %numbers[%c0] : memref<1xcomplex<f64>>
    %square = complex.mul %z, %i : complex<f64>
    %3 = complex.re %square : complex<f64>
    memref.store %0, %out[%c0] : memref<4xf64>
    memref.store %cos, %out[%c1] : memref<4xf64>
    memref.store %2, %out[%c2] : memref<4xf64>
    memref.store %3, %out[%c3] : memref<4xf64>
    gpu.terminator
  }
  // CHECK: [32.5, 0.985897, 2.22045e-16, -1]
  %unranked = memref.cast %out : memref<4xf64> to memref<*xf64>
  call @printMemrefF64(%unranked) : (memref<*xf64>) -> ()
  return
}
