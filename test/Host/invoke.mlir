// REQUIRES: whole-library
// RUN: %run %s | FileCheck %s --match-full-lines

vyre.program @decode(%text: !vyre.buffer<i8>) state(%total: !vyre.buffer<i32>)
    -> (bytes: !vyre.buffer<i8>, status: !vyre.buffer<i32>) {
  %bytes, %status = vyre.decode.base64url %text {skip_whitespace}
  %one = arith.constant 1 : i64
  %step = arith.constant 5 : i32
  %more = vyre.dispatch @add[%one](inout %total, %step) : !vyre.buffer<i32>, i32
  vyre.return %bytes, %status, %more : !vyre.buffer<i8>, !vyre.buffer<i32>, !vyre.buffer<i32>
}

vyre.kernel private @add(%values: !vyre.buffer<i32, read_write>, %step: i32) workgroup_size(64) {
  %i = vyre.global_id x
  %old = vyre.load %values[%i] : !vyre.buffer<i32, read_write>
  %new = arith.addi %old, %step : i32
  vyre.store %new, %values[%i] : !vyre.buffer<i32, read_write>
}

// Nothing invokes it, so it is not compiled, and its size does no harm.
vyre.kernel @unused() workgroup_size(4096) {
}

// "YW Jj"
memref.global "private" constant @text : memref<5xi8> = dense<[89, 87, 32, 74, 106]>
memref.global "private" @numbers : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>

func.func @show(%numbers: memref<6xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %numbers[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %all : vector<6xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %text = memref.get_global @text : memref<5xi8>
  %numbers = memref.get_global @numbers : memref<6xi32>

  // The result's memref need only hold its length, not its capacity.
  %bytes = memref.alloca() : memref<3xi8>
  %status = memref.alloca() : memref<2xi32>
  %lengths:2 = vyre.invoke @decode(%text, %numbers : memref<5xi8>, memref<6xi32>)
      outs(%bytes, %status : memref<3xi8>, memref<2xi32>)
  %decoded = vector.load %bytes[%c0] : memref<3xi8>, vector<3xi8>
  %code = memref.load %status[%c0] : memref<2xi32>
  // CHECK:      3
  // CHECK-NEXT: ( 97, 98, 99 )
  // CHECK-NEXT: 0
  // CHECK-NEXT: ( 6, 7, 8, 9, 10, 11 )
  vector.print %lengths#0 : index
  vector.print %decoded : vector<3xi8>
  vector.print %code : i32
  call @show(%numbers) : (memref<6xi32>) -> ()

  // A kernel sees a strided memref as its elements alone.
  %odd = memref.subview %numbers[1] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2], offset: 1>>
  %step = arith.constant -7 : i32
  vyre.invoke @add grid(%c1) (%odd, %step : memref<3xi32, strided<[2], offset: 1>>, i32)
  // CHECK-NEXT: ( 6, 0, 8, 2, 10, 4 )
  call @show(%numbers) : (memref<6xi32>) -> ()

  // On the device: to another memref, in place, and within a part.
  %a = gpu.alloc() : memref<6xi32>
  %b = gpu.alloc() : memref<6xi32>
  gpu.memcpy %a, %numbers : memref<6xi32>, memref<6xi32>
  vyre.invoke_op "scan.prefix_sum"(values = %a : memref<6xi32>) outs(sums = %b : memref<6xi32>)
  vyre.invoke_op "scan.prefix_sum"(values = %b : memref<6xi32>) outs(sums = %b : memref<6xi32>)
  %part = memref.subview %b[1] [3] [1] : memref<6xi32> to memref<3xi32, strided<[1], offset: 1>>
  vyre.invoke_op "scan.prefix_sum"(values = %part : memref<3xi32, strided<[1], offset: 1>>)
      outs(sums = %part : memref<3xi32, strided<[1], offset: 1>>) flags {exclusive}
  gpu.memcpy %numbers, %b : memref<6xi32>, memref<6xi32>
  // CHECK-NEXT: ( 6, 0, 12, 38, 68, 98 )
  call @show(%numbers) : (memref<6xi32>) -> ()

  // The output alone gives the type; there is a second type; an output needs a flag.
  %six = arith.constant 6 : i32
  %floats = memref.alloca() : memref<6xf64>
  vyre.invoke_op "data.iota"(count = %six : i32) outs(values = %floats : memref<6xf64>)
  vyre.invoke_op "sort.radix"(keys = %numbers : memref<6xi32>, values = %floats : memref<6xf64>)
      outs(sorted_values = %floats : memref<6xf64>) flags {descending}
  vyre.invoke_op "sort.unique"(keys = %floats : memref<6xf64>)
      outs(inverse = %numbers : memref<6xi32>) flags {with_inverse}
  // CHECK-NEXT: ( 5, 4, 3, 2, 0, 1 )
  call @show(%numbers) : (memref<6xi32>) -> ()
  return
}
