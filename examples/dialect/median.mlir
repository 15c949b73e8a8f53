memref.global "private" @samples : memref<5xf32> = dense<[9.0, -2.0, 7.0, 4.5, 30.0]>

func.func @main() {
  %samples = memref.get_global @samples : memref<5xf32>
  %before = signal.median %samples : memref<5xf32>
  %limit = arith.constant 5.5 : f32
  signal.clip %samples to %limit : memref<5xf32>
  %after = signal.median %samples : memref<5xf32>
  vector.print %before : f32
  vector.print %after : f32
  return
}
