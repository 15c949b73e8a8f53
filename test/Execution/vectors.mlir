// Vectors of any shape, and integers of any width, in vyre's own kernels and regions.
// DEFINE: %{run} = %run %s --entry

!bytes = !vyre.buffer<vector<4xi8>>
#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]

// [[1, -2], [3, 100]] times itself: plain, with the least for the sum, and with k = 0 alone.
// RUN: %{run} products --grid 1 --input in=1,-2,3,100 --param depth=1 | FileCheck %s --check-prefix=PRODUCTS
// PRODUCTS:      ( ( -5, -202 ), ( 303, 9994 ) )
// PRODUCTS-NEXT: ( ( -6, -200 ), ( 0, -6 ) )
// PRODUCTS-NEXT: ( ( 1, -2 ), ( 3, -6 ) )
// PRODUCTS-NEXT: ( ( -5, -207 ), ( 303, 10297 ) )
vyre.kernel @products(%in: !bytes, %depth: i32) workgroup_size(1) {
  %first = arith.constant 0 : i32
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %flat = vyre.load %in[%first] : !bytes
  %m = vector.shape_cast %flat : vector<4xi8> to vector<2x2xi8>
  %sums = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      %m, %m, %zeros : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  vector.print %sums : vector<2x2xi32>
  %least = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"],
                            kind = #vector.kind<minsi>}
      %m, %m, %zeros : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  vector.print %least : vector<2x2xi32>
  %k = arith.index_cast %depth : i32 to index
  %mask = vector.create_mask %c2, %c2, %k : vector<2x2x2xi1>
  %part = vector.mask %mask {
    vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
        %m, %m, %zeros : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  } : vector<2x2x2xi1> -> vector<2x2xi32>
  vector.print %part : vector<2x2xi32>
  %start = arith.constant dense<0> : vector<2xi32>
  %running, %totals = vector.scan <add>, %sums, %start {inclusive = true, reduction_dim = 1}
      : vector<2x2xi32>, vector<2xi32>
  vector.print %running : vector<2x2xi32>
}

// A lane out of range reads as 0, and is not written.
// RUN: %{run} lanes --grid 1 --param at=1 | FileCheck %s --check-prefix=INSIDE
// RUN: %{run} lanes --grid 1 --param at=3 | FileCheck %s --check-prefix=OUTSIDE
// INSIDE:       5
// INSIDE-NEXT:  ( ( 1, 9, 3 ), ( 4, 5, 6 ) )
// OUTSIDE:      0
// OUTSIDE-NEXT: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
vyre.kernel @lanes(%at: i32) workgroup_size(1) {
  %i = arith.index_cast %at : i32 to index
  %nine = arith.constant 9 : i32
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %x = vector.extract %m[1, %i] : i32 from vector<2x3xi32>
  %changed = vector.insert %nine, %m[0, %i] : i32 into vector<2x3xi32>
  vector.print %x : i32
  vector.print %changed : vector<2x3xi32>
}

// A counter of i4 that passes from negative to positive.
// RUN: %{run} counts --grid 1 --param from=14 | FileCheck %s --check-prefix=COUNTS
// COUNTS:      -2 14
// COUNTS-NEXT: 2 2
// COUNTS-NEXT: 6 6
// COUNTS-NOT:  {{.}}
vyre.kernel @counts(%from: i32) workgroup_size(1) {
  %begin = arith.trunci %from : i32 to i4
  %end = arith.constant 7 : i4
  %step = arith.constant 4 : i4
  scf.for %i = %begin to %end step %step : i4 {
    gpu.printf "%d %u\n", %i, %i : i4, i4
  }
}

// The sum of each word's eight signed nibbles.
// RUN: %{run} nibbles --input in=0x12345670,0xf8000001 | FileCheck %s --check-prefix=NIBBLES
// NIBBLES: sums = [28, 4294967288]
vyre.program @nibbles(%in: !vyre.buffer<i32>) -> (sums: !vyre.buffer<i32>) {
  %sums = vyre.map %in : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%word: i32):
    %one = vector.broadcast %word : i32 to vector<1xi32>
    %eight = vector.bitcast %one : vector<1xi32> to vector<8xi4>
    %wide = arith.extsi %eight : vector<8xi4> to vector<8xi32>
    %sum = vector.reduction <add>, %wide : vector<8xi32> into i32
    vyre.yield %sum : i32
  }
  vyre.return %sums : !vyre.buffer<i32>
}
