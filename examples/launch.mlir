// Plain upstream IR: y = a * x + y on the device, twice.
//
//   vyre-run examples/launch.mlir

func.func private @printMemrefF32(memref<*xf32>)

memref.global "private" constant @numbers : memref<5xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0]>

func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %n = memref.dim %y, %c0 : memref<?xf32>
  %blocks = arith.ceildivui %n, %c128 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c128, %sy = %c1, %sz = %c1) {
    %i = gpu.global_id x
    %isInside = arith.cmpi ult, %i, %n : index
    scf.if %isInside {
      %xi = memref.load %x[%i] : memref<?xf32>
      %yi = memref.load %y[%i] : memref<?xf32>
      %sum = math.fma %a, %xi, %yi : f32
      memref.store %sum, %y[%i] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}

func.func @main() {
  %n = arith.constant 5 : index
  %a = arith.constant 1.25 : f32
  %numbers = memref.get_global @numbers : memref<5xf32>
  %x = memref.cast %numbers : memref<5xf32> to memref<?xf32>
  // It starts as zeros, and stays on the device between the launches.
  %y = gpu.alloc(%n) : memref<?xf32>
  call @saxpy(%a, %x, %y) : (f32, memref<?xf32>, memref<?xf32>) -> ()
  call @saxpy(%a, %x, %y) : (f32, memref<?xf32>, memref<?xf32>) -> ()

  %result = memref.alloca(%n) : memref<?xf32>
  gpu.memcpy %result, %y : memref<?xf32>, memref<?xf32>
  gpu.dealloc %y : memref<?xf32>
  %shown = memref.cast %result : memref<?xf32> to memref<*xf32>
  call @printMemrefF32(%shown) : (memref<*xf32>) -> ()
  return
}
