// Ops that upstream's conversions to LLVM leave to other passes.
// RUN: vyre-run %s | FileCheck %s --match-full-lines

func.func @show(%x: i32, %shape: memref<2xi32>, %pair: vector<2x2xi32>) {
  // CHECK: 27
  %power = math.ipowi %x, %x : i32
  vector.print %power : i32

  // CHECK-NEXT: 10
  %zero = arith.constant 0 : i32
  %sum = vector.multi_reduction <add>, %pair, %zero [0, 1] : vector<2x2xi32> to i32
  vector.print %sum : i32

  // CHECK-NEXT: 3
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %small = memref.alloc() : memref<2xi32>
  memref.store %x, %small[%c1] : memref<2xi32>
  %large = memref.realloc %small : memref<2xi32> to memref<4xi32>
  %square = memref.reshape %large(%shape) : (memref<4xi32>, memref<2xi32>) -> memref<?x?xi32>
  %kept = memref.load %square[%c0, %c1] : memref<?x?xi32>
  vector.print %kept : i32
  memref.dealloc %large : memref<4xi32>
  return
}

memref.global constant @shape : memref<2xi32> = dense<2>

func.func @main() {
  %three = arith.constant 3 : i32
  %shape = memref.get_global @shape : memref<2xi32>
  %pair = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  call @show(%three, %shape, %pair) : (i32, memref<2xi32>, vector<2x2xi32>) -> ()
  return
}
