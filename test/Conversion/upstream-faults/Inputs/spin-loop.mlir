// CHECK: func.func @waits
// CHECK-NEXT: return
func.func @waits(%flag: memref<i1>) {
  scf.while : () -> () {
    %not_yet = memref.load %flag[] : memref<i1>
    scf.condition(%not_yet)
  } do {
    scf.yield
  }
  return
}
