// One function prints on the host, through LLVM, and then in a kernel.
// RUN: vyre-run %s --entry host > %t.host
// RUN: %run %s --entry device > %t.device
// RUN: diff %t.host %t.device
// RUN: FileCheck %s --match-full-lines < %t.device

!grid = memref<5x7xi32>
memref.global "private" @numbers : !grid = dense<[
  [0, 1, 2, 3, 4, 5, 6], [10, 11, 12, 13, 14, 15, 16], [20, 21, 22, 23, 24, 25, 26],
  [30, -31, 32, 33, 34, 35, 36], [40, 41, 42, 43, 44, 45, -46]]>
memref.global "private" @nibbles : memref<3xi4> = dense<[7, -8, -3]>
memref.global "private" @rows : memref<2xvector<6xi16>> = uninitialized

func.func private @show(%in: !grid) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %all = vector.transfer_read %in[%c0, %c0], %pad : !grid, vector<5x7xi32>
  vector.print %all : vector<5x7xi32>
  return
}

func.func private @transfers(%in: !grid, %two: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %pad = arith.constant -1 : i32
  // CHECK: ( ( 35, 36, -1 ), ( 45, -46, -1 ), ( -1, -1, -1 ) )
  %corner = vector.transfer_read %in[%c3, %c5], %pad : !grid, vector<3x3xi32>
  vector.print %corner : vector<3x3xi32>

  // A mask has the memref's order of dimensions, and none for a broadcast.
  // CHECK-NEXT: ( ( 2, 12, -1 ), ( 3, 13, -1 ), ( 4, 14, -1 ), ( -1, -1, -1 ) )
  %mask = vector.create_mask %two, %c3 : vector<3x4xi1>
  %turned = vector.transfer_read %in[%c0, %two], %pad, %mask
      {permutation_map = affine_map<(i, j) -> (j, i)>} : !grid, vector<4x3xi32>
  vector.print %turned : vector<4x3xi32>
  %some = vector.create_mask %two : vector<3xi1>
  %spread = vector.transfer_read %in[%two, %c3], %pad, %some
      {permutation_map = affine_map<(i, j) -> (i, 0)>, in_bounds = [true, true]} : !grid, vector<3x2xi32>
  vector.print %spread : vector<3x2xi32>
  %wrapped = vector.mask %mask {
    vector.transfer_read %in[%two, %two], %pad : !grid, vector<3x4xi32>
  } : vector<3x4xi1> -> vector<3x4xi32>
  vector.print %wrapped : vector<3x4xi32>
  %one = vector.transfer_read %in[%two, %two], %pad : !grid, vector<i32>
  vector.print %one : vector<i32>

  vector.transfer_write %wrapped, %in[%c3, %c5] : vector<3x4xi32>, !grid
  vector.transfer_write %turned, %in[%c0, %c0], %mask
      {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<4x3xi32>, !grid
  call @show(%in) : (!grid) -> ()
  return
}

func.func private @scattered(%in: !grid, %two: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %others = arith.constant dense<[-1, -2, -3, -4, -5]> : vector<5xi32>
  %mask = arith.constant dense<[true, false, true, true, false]> : vector<5xi1>
  %places = arith.constant dense<[3, 100, -1, 4, 0]> : vector<5xi8>
  // CHECK: ( 24, -2, 20, 25, -5 )
  %gathered = vector.gather %in[%two, %c1] [%places], %mask, %others
      : !grid, vector<5xi8>, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %gathered : vector<5xi32>
  %masked = vector.maskedload %in[%two, %c1], %mask, %others
      : !grid, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %masked : vector<5xi32>
  %expanded = vector.expandload %in[%two, %c1], %mask, %others
      : !grid, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %expanded : vector<5xi32>
  vector.scatter %in[%c0, %c1] [%places], %mask, %masked : !grid, vector<5xi8>, vector<5xi1>, vector<5xi32>
  vector.maskedstore %in[%c1, %c0], %mask, %expanded : !grid, vector<5xi1>, vector<5xi32>
  vector.compressstore %in[%two, %two], %mask, %others : !grid, vector<5xi1>, vector<5xi32>
  call @show(%in) : (!grid) -> ()
  return
}

#matmul = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                   affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func private @arithmetic(%in: !grid, %two: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %a = vector.transfer_read %in[%two, %c0], %pad : !grid, vector<2x5xi32>
  %b = vector.transfer_read %in[%c0, %two], %pad : !grid, vector<5x3xi32>
  %c = vector.transfer_read %in[%c1, %c1], %pad : !grid, vector<2x3xi32>
  %product = vector.contract #matmul %a, %b, %c : vector<2x5xi32>, vector<5x3xi32> into vector<2x3xi32>
  vector.print %product : vector<2x3xi32>
  %x = arith.sitofp %a : vector<2x5xi32> to vector<2x5xf32>
  %y = arith.sitofp %b : vector<5x3xi32> to vector<5x3xf32>
  %z = arith.sitofp %c : vector<2x3xi32> to vector<2x3xf32>
  %real = vector.contract #matmul %x, %y, %z : vector<2x5xf32>, vector<5x3xf32> into vector<2x3xf32>
  vector.print %real : vector<2x3xf32>
  %fused = vector.fma %real, %z, %z : vector<2x3xf32>
  vector.print %fused : vector<2x3xf32>

  %row = vector.extract %a[%c1] : vector<5xi32> from vector<2x5xi32>
  %greatest = vector.multi_reduction <maxsi>, %b, %row [1] : vector<5x3xi32> to vector<5xi32>
  vector.print %greatest : vector<5xi32>
  %mask = vector.create_mask %c1, %two : vector<2x5xi1>
  %part = vector.mask %mask {
    vector.multi_reduction <add>, %a, %row [0] : vector<2x5xi32> to vector<5xi32>
  } : vector<2x5xi1> -> vector<5xi32>
  vector.print %part : vector<5xi32>
  %first = vector.create_mask %two : vector<5xi1>
  %least = vector.mask %first { vector.reduction <minui>, %row : vector<5xi32> into i32 } : vector<5xi1> -> i32
  vector.print %least : i32

  // Vectors pass through loops, and so do those of indices.
  %steps = vector.step : vector<6xindex>
  %last:2 = scf.for %trip = %c0 to %two step %c1 iter_args(%sum = %product, %at = %steps)
      -> (vector<2x3xi32>, vector<6xindex>) {
    %lane = vector.extract %sum[0, %trip] : i32 from vector<2x3xi32>
    %moved = vector.insert %lane, %sum[1, %trip] : i32 into vector<2x3xi32>
    %twice = arith.addi %at, %at : vector<6xindex>
    scf.yield %moved, %twice : vector<2x3xi32>, vector<6xindex>
  }
  vector.print %last#1 : vector<6xindex>
  %across = vector.transpose %last#0, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %flat = vector.shape_cast %across : vector<3x2xi32> to vector<6xi32>
  %even, %odd = vector.deinterleave %flat : vector<6xi32> -> vector<3xi32>
  %mixed = vector.interleave %odd, %even : vector<3xi32> -> vector<6xi32>
  vector.print %mixed : vector<6xi32>
  return
}

func.func private @bits(%in: !grid, %small: memref<3xi4>, %rows: memref<2xvector<6xi16>>, %step: i4,
                        %given: vector<2x3xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %words = vector.load %in[%c3, %c0] : !grid, vector<3xi32>
  %nibbles = vector.bitcast %words : vector<3xi32> to vector<24xi4>
  %signed = arith.extsi %nibbles : vector<24xi4> to vector<24xi32>
  vector.print %signed : vector<24xi32>
  %threes = vector.bitcast %words : vector<3xi32> to vector<4xi24>
  %wide = arith.extui %threes : vector<4xi24> to vector<4xi32>
  vector.print %wide : vector<4xi32>

  // CHECK:      -6
  // CHECK-NEXT: -5
  // CHECK-NEXT: 0
  scf.for %i = %c0 to %c3 step %c1 {
    %x = memref.load %small[%i] : memref<3xi4>
    %y = arith.addi %x, %step : i4
    memref.store %y, %small[%i] : memref<3xi4>
    %again = memref.load %small[%i] : memref<3xi4>
    vector.print %again : i4
  }

  %halves = vector.bitcast %words : vector<3xi32> to vector<6xi16>
  memref.store %halves, %rows[%c1] : memref<2xvector<6xi16>>
  vector.print %given : vector<2x3xi8>
  return
}

func.func private @all(%in: !grid, %small: memref<3xi4>, %rows: memref<2xvector<6xi16>>, %two: index, %step: i4,
                       %given: vector<2x3xi8>) {
  call @transfers(%in, %two) : (!grid, index) -> ()
  call @scattered(%in, %two) : (!grid, index) -> ()
  call @arithmetic(%in, %two) : (!grid, index) -> ()
  call @bits(%in, %small, %rows, %step, %given) : (!grid, memref<3xi4>, memref<2xvector<6xi16>>, i4, vector<2x3xi8>) -> ()
  return
}

func.func @run(%on_device: i1, %two: index, %step: i4, %given: vector<2x3xi8>) {
  %c1 = arith.constant 1 : index
  %in = memref.get_global @numbers : !grid
  %small = memref.get_global @nibbles : memref<3xi4>
  %rows = memref.get_global @rows : memref<2xvector<6xi16>>
  scf.if %on_device {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
               threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      func.call @all(%in, %small, %rows, %two, %step, %given)
          : (!grid, memref<3xi4>, memref<2xvector<6xi16>>, index, i4, vector<2x3xi8>) -> ()
      gpu.terminator
    }
  } else {
    func.call @all(%in, %small, %rows, %two, %step, %given)
        : (!grid, memref<3xi4>, memref<2xvector<6xi16>>, index, i4, vector<2x3xi8>) -> ()
  }
  %nibble = memref.load %small[%c1] : memref<3xi4>
  vector.print %nibble : i4
  %row = memref.load %rows[%c1] : memref<2xvector<6xi16>>
  vector.print %row : vector<6xi16>
  return
}

func.func @start(%on_device: i1) {
  %two = arith.constant 2 : index
  %step = arith.constant 3 : i4
  %given = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : vector<2x3xi8>
  call @run(%on_device, %two, %step, %given) : (i1, index, i4, vector<2x3xi8>) -> ()
  return
}

func.func @host() {
  %false = arith.constant false
  call @start(%false) : (i1) -> ()
  return
}

func.func @device() {
  %true = arith.constant true
  call @start(%true) : (i1) -> ()
  return
}
