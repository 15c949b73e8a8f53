// RUN: %run %s | FileCheck %s
// RUN: vyre-opt %s --convert-linalg-to-vyre | FileCheck %s --check-prefix=IR --implicit-check-not='{{ }}linalg.'

// IR-LABEL: func.func @main
// IR-COUNT-6: vyre.invoke

func.func private @printMemrefF32(tensor<*xf32>)

func.func @square(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = linalg.matmul ins(%x, %x : tensor<?x?xf32>, tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %ones = memref.alloc() : memref<4096xf32>
  %sum = memref.alloca() : memref<f32>
  linalg.fill ins(%one : f32) outs(%ones : memref<4096xf32>)
  linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
  linalg.reduce {arith.addf} ins(%ones : memref<4096xf32>) outs(%sum : memref<f32>) dimensions = [0]
  linalg.softmax dimension(0) ins(%ones : memref<4096xf32>) outs(%ones : memref<4096xf32>)
  %c9 = arith.constant 9 : index
  %weight = memref.load %ones[%c9] : memref<4096xf32>
  // CHECK: 0.000244141
  vector.print %weight : f32
  memref.dealloc %ones : memref<4096xf32>
  %total = memref.load %sum[] : memref<f32>
  // CHECK: 4096
  vector.print %total : f32

  %known = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %x = tensor.cast %known : tensor<2x2xf32> to tensor<?x?xf32>
  %y = call @square(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %shown = tensor.cast %y : tensor<?x?xf32> to tensor<*xf32>
  // CHECK: [8, 12]
  // CHECK: [18, 26]
  call @printMemrefF32(%shown) : (tensor<*xf32>) -> ()

  // CHECK-NEXT: 16
  // CHECK-NEXT: 32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %last = scf.for %trip = %c0 to %c2 step %c1 iter_args(%now = %y) -> tensor<?x?xf32> {
    %next = arith.addf %now, %now : tensor<?x?xf32>
    %corner = tensor.extract %next[%c0, %c0] : tensor<?x?xf32>
    vector.print %corner : f32
    scf.yield %next : tensor<?x?xf32>
  }
  return
}
