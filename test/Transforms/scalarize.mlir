// RUN: vyre-opt %s --vyre-scalarize --vyre-simplify | FileCheck %s

!two = vector<2xi32>
!record = !vyre.struct<tag: i1, pair: !two, last: i32>

gpu.module @m {
  // CHECK-LABEL: @lane_by_lane
  // CHECK-SAME: (%[[a:.*]]: i32, %[[b:.*]]: i32, %[[c:.*]]: i1)
  // CHECK-NOT: vector
  // CHECK-DAG: %[[X:.*]] = vyre.divu %[[a]], %c3_i32 : i32
  // CHECK-DAG: %[[Y:.*]] = vyre.divu %[[b]], %c5_i32 : i32
  // CHECK-DAG: %[[P:.*]] = arith.select %[[c]], %[[X]], %[[a]] : i32
  // CHECK-DAG: %[[Q:.*]] = arith.select %[[c]], %[[Y]], %[[a]] : i32
  // CHECK: gpu.return %[[P]], %[[Q]]
  gpu.func @lane_by_lane(%a: i32, %b: i32, %c: i1) -> (i32, i32) {
    %v = vector.from_elements %a, %b : !two
    %k = arith.constant dense<[3, 5]> : !two
    %q = vyre.divu %v, %k : !two
    %all = vector.broadcast %a : i32 to !two
    %chosen = arith.select %c, %q, %all : !two
    %x, %y = vector.to_elements %chosen : !two
    gpu.return %x, %y : i32, i32
  }

  // CHECK-LABEL: @moves
  // CHECK-SAME: (%[[a:.*]]: i32, %[[b:.*]]: i32, %[[d:.*]]: i32, %{{.*}}: i1)
  // CHECK-NEXT: gpu.return %[[d]], %[[b]], %[[a]]
  gpu.func @moves(%a: i32, %b: i32, %d: i32, %c: i1) -> (i32, i32, i32) {
    %v = vector.from_elements %a, %b : !two
    %record = vyre.pack %c, %v, %b : !record
    %w = vector.insert %d, %v[0] : i32 into !two
    %mixed = vector.shuffle %v, %w [2, 1] : !two, !two
    %changed = vyre.insert %mixed, %record["pair"] : !two into !record
    %again = vyre.insert %a, %changed["last"] : i32 into !record
    %pair = vyre.extract %again["pair"] : !record
    %last = vyre.extract %again["last"] : !record
    %x = vector.extract %pair[0] : i32 from !two
    %y = vector.extract %pair[1] : i32 from !two
    gpu.return %x, %y, %last : i32, i32, i32
  }

  // CHECK-LABEL: @through_a_loop
  // CHECK-NEXT: %[[R:.*]]:4 = scf.while ({{.*}}) : (i1, i32, i32, i32) -> (i1, i32, i32, i32)
  // CHECK: gpu.return %[[R]]#3
  gpu.func @through_a_loop(%a: i32, %c: i1) -> i32 {
    %v = vector.broadcast %a : i32 to !two
    %first = vyre.pack %c, %v, %a : !record
    %final = scf.while (%now = %first) : (!record) -> !record {
      scf.condition(%c) %now : !record
    } do {
    ^bb0(%now: !record):
      scf.yield %now : !record
    }
    %last = vyre.extract %final["last"] : !record
    gpu.return %last : i32
  }

  // Floats are summed from the left.
  // CHECK-LABEL: @reduction
  // CHECK-SAME: (%[[start:.*]]: f32, %[[x:.*]]: f32, %[[y:.*]]: f32)
  // CHECK-NEXT: %[[PART:.*]] = arith.addf %[[start]], %[[x]]
  // CHECK-NEXT: %[[SUM:.*]] = arith.addf %[[PART]], %[[y]]
  // CHECK-NEXT: gpu.return %[[SUM]]
  gpu.func @reduction(%start: f32, %x: f32, %y: f32) -> f32 {
    %v = vector.from_elements %x, %y : vector<2xf32>
    %sum = vector.reduction <add>, %v, %start : vector<2xf32> into f32
    gpu.return %sum : f32
  }

  // CHECK-LABEL: @bitcast
  // CHECK-SAME: (%{{.*}}: i32, %[[b:.*]]: i32)
  // CHECK: arith.shrui %[[b]], %c16_i32
  // CHECK: %[[HALF:.*]] = arith.trunci %{{.*}} : i32 to i16
  // CHECK: gpu.return %[[HALF]]
  gpu.func @bitcast(%a: i32, %b: i32) -> i16 {
    %words = vector.from_elements %a, %b : !two
    %halves = vector.bitcast %words : !two to vector<4xi16>
    %last = vector.extract %halves[3] : i16 from vector<4xi16>
    gpu.return %last : i16
  }

  // CHECK-LABEL: @shuffle
  // CHECK-SAME: (%[[a:.*]]: i32, %[[b:.*]]: i32, %[[lane:.*]]: i32)
  // CHECK-NEXT: vyre.shuffle %[[a]] from %[[lane]] : i32
  // CHECK-NEXT: vyre.shuffle %[[b]] from %[[lane]] : i32
  gpu.func @shuffle(%a: i32, %b: i32, %lane: i32) {
    %v = vector.from_elements %a, %b : !two
    %theirs = vyre.shuffle %v from %lane : !two
    gpu.return
  }

  // CHECK-LABEL: @wide_accesses_stay
  // CHECK-SAME: (%{{.*}}: memref<?x4xi32>, %{{.*}}: index, %[[c:.*]]: i1)
  // CHECK-DAG: vector.load {{.*}} vector<4xi32>
  // CHECK-DAG: vyre.ballot %[[c]]
  // CHECK-COUNT-4: arith.andi %{{.*}} : i32
  // CHECK-NEXT: %[[ROW:.*]] = vector.from_elements
  // CHECK-NEXT: vector.store %[[ROW]]
  gpu.func @wide_accesses_stay(%rows: memref<?x4xi32>, %i: index, %c: i1) {
    %row = vector.load %rows[%i, %i] : memref<?x4xi32>, vector<4xi32>
    %mask = vyre.ballot %c
    %both = arith.andi %row, %mask : vector<4xi32>
    vector.store %both, %rows[%i, %i] : memref<?x4xi32>, vector<4xi32>
    gpu.return
  }
}
