// RUN: %run %s --entry vectors --grid 1 --input in=1,2,3,4 --param lane=2 --size out=6 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,INSIDE
// RUN: %run %s --entry vectors --grid 1 --input in=1,2,3,4 --param lane=4 --size out=6 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OUTSIDE

// A lane out of range reads as 0 and is not written.
// CHECK:        out = [(4, 7, 1, 0), (1, 7, 0, 4), (10, 67305985, 2, 9), (1, 0, 2, 0),
// INSIDE-SAME:  (3, 3, 3, 3), (1, 2, 10, 4)]
// OUTSIDE-SAME: (0, 0, 0, 0), (1, 2, 3, 4)]
!four = vector<4xi32>
vyre.kernel @vectors(%in: !vyre.buffer<!four>, %lane: i32,
                     %out: !vyre.buffer<!four, read_write>) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %v = vyre.load %in[%zero] : !vyre.buffer<!four>
  %k = arith.constant dense<[7, 7, 0, 2]> : !four
  %shuffled = vector.shuffle %v, %k [3, 4, 0, 6] : !four, !four

  %quotients = arith.divui %v, %k : !four
  %differs = arith.cmpi ne, %quotients, %k : !four
  %both = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %takes = arith.cmpi eq, %differs, %both : vector<4xi1>
  %selected = arith.select %takes, %v, %k : vector<4xi1>, !four

  %sum = vector.reduction <add>, %v : !four into i32
  %bytes = arith.trunci %v : !four to vector<4xi8>
  %halves = vector.bitcast %bytes : vector<4xi8> to vector<2xi16>
  %wide = arith.extui %halves : vector<2xi16> to vector<2xi32>
  %parts:2 = vector.to_elements %wide : vector<2xi32>
  %sixteen = arith.constant 16 : i32
  %high = vyre.shl %parts#1, %sixteen : i32
  %word = arith.ori %parts#0, %high : i32
  %reals = arith.sitofp %v : !four to vector<4xf32>
  %fused = vector.fma %reals, %reals, %reals : vector<4xf32>
  %least = vector.reduction <minnumf>, %fused : vector<4xf32> into f32
  %whole = arith.fptosi %least : f32 to i32
  %nine = arith.constant 9 : i32
  %most = vector.reduction <maxui>, %v, %nine : !four into i32
  %mixed = vector.from_elements %sum, %word, %whole, %most : !four

  %pair = vector.shuffle %v, %v [0, 1] : !four, !four
  %longs = arith.extui %pair : vector<2xi32> to vector<2xi64>
  %split = vector.bitcast %longs : vector<2xi64> to !four

  %position = arith.index_cast %lane : i32 to index
  %picked = vector.extract %v[%position] : i32 from !four
  %spread = vector.broadcast %picked : i32 to !four
  %replaced = vector.insert %sum, %v[%position] : i32 into !four
  vyre.store %shuffled, %selected, %mixed, %split, %spread, %replaced, %out[%zero]
      : !vyre.buffer<!four, read_write>
}

// Structs pass through variables, loops, helpers, selects and shuffles.
// RUN: %run %s --entry structs --grid 1 --input items=1,5,0.5,1.5,0,9,2,3,1,250,4,8 --size out=1 \
// RUN:   | FileCheck %s --check-prefix=STRUCTS
// STRUCTS: out = [(1, 255, 4.5, 9.5)]
!inner = !vyre.struct<count: i8, point: vector<2xf32>>
!item = !vyre.struct<live: i1, inner: !inner>
vyre.func @merge(%a: !item, %b: !item) -> !item {
  %p = vyre.extract %a["inner"] : !item
  %q = vyre.extract %b["inner"] : !item
  %p.count = vyre.extract %p["count"] : !inner
  %q.count = vyre.extract %q["count"] : !inner
  %p.point = vyre.extract %p["point"] : !inner
  %q.point = vyre.extract %q["point"] : !inner
  %count = arith.addi %p.count, %q.count : i8
  %point = arith.addf %p.point, %q.point : vector<2xf32>
  %inner = vyre.pack %count, %point : !inner
  %merged = vyre.insert %inner, %b["inner"] : !inner into !item
  %live = vyre.extract %b["live"] : !item
  %result = arith.select %live, %merged, %a : !item
  vyre.return %result : !item
}

vyre.kernel @structs(%items: !vyre.buffer<!item>, %out: !vyre.buffer<!item, read_write>)
    workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = vyre.length %items : !vyre.buffer<!item>
  %nothing = vyre.load %items[%n] : !vyre.buffer<!item>
  %total = vyre.var %nothing : !item
  scf.for %i = %zero to %n step %one : i32 {
    %item = vyre.load %items[%i] : !vyre.buffer<!item>
    %so_far = vyre.get %total : !item
    %next = vyre.call @merge(%so_far, %item) : (!item, !item) -> !item
    vyre.set %total, %next : !item
  }
  %last = vyre.get %total : !item
  %lane = vyre.lane_id
  %same = vyre.shuffle %last from %lane : !item
  vyre.store %same, %out[%zero] : !vyre.buffer<!item, read_write>
}
