// RUN: vyre-opt %s --vyre-totalize | FileCheck %s

// CHECK-LABEL: @one_to_one
vyre.func @one_to_one(%a: i32, %b: i32, %x: f32, %v: vector<2xf32>) {
  // CHECK-NEXT: vyre.divu %a, %b
  %0 = arith.divui %a, %b exact : i32
  // CHECK-NEXT: vyre.divs %a, %b
  %1 = arith.divsi %a, %b : i32
  // CHECK-NEXT: vyre.remu %a, %b
  %2 = arith.remui %a, %b : i32
  // CHECK-NEXT: vyre.rems %a, %b
  %3 = arith.remsi %a, %b : i32
  // CHECK-NEXT: vyre.shl %a, %b
  %4 = arith.shli %a, %b overflow<nuw> : i32
  // CHECK-NEXT: vyre.shru %a, %b
  %5 = arith.shrui %a, %b : i32
  // CHECK-NEXT: vyre.shrs %a, %b
  %6 = arith.shrsi %a, %b : i32
  // CHECK-NEXT: vyre.fptoui %x : f32 to i8
  %7 = arith.fptoui %x : f32 to i8
  // CHECK-NEXT: vyre.fptosi %v : vector<2xf32> to vector<2xi64>
  %8 = arith.fptosi %v : vector<2xf32> to vector<2xi64>
  // CHECK-NEXT: math.fma %v, %v, %v
  %9 = vector.fma %v, %v, %v : vector<2xf32>
}

// CHECK-LABEL: @flags
vyre.func @flags(%a: i32, %x: f32) {
  // CHECK-NEXT: arith.addi %a, %a : i32
  %0 = arith.addi %a, %a overflow<nsw, nuw> : i32
  // CHECK-NEXT: arith.trunci %a : i32 to i8
  %1 = arith.trunci %a overflow<nuw> : i32 to i8
  // CHECK-NEXT: arith.mulf %x, %x fastmath<contract,afn> : f32
  %2 = arith.mulf %x, %x fastmath<fast> : f32
  // CHECK-NEXT: math.sqrt %x : f32
  %3 = math.sqrt %x fastmath<nnan> : f32
}

// Folding first would turn this into poison.
// CHECK-LABEL: @constant_operands
// CHECK: vyre.shl
vyre.func @constant_operands() -> i32 {
  %n = arith.constant 33 : i32
  %0 = arith.shli %n, %n : i32
  vyre.return %0 : i32
}

// CHECK-LABEL: @rounds_up
// CHECK-DAG: %[[Q:.*]] = vyre.divu %a, %b
// CHECK-DAG: %[[R:.*]] = vyre.remu %a, %b
// CHECK-DAG: %[[EXACT:.*]] = arith.cmpi eq, %[[R]], %c0
// CHECK-DAG: %[[MORE:.*]] = arith.addi %[[Q]], %c1
// CHECK: %[[RESULT:.*]] = arith.select %[[EXACT]], %[[Q]], %[[MORE]]
// CHECK: vyre.return %[[RESULT]]
vyre.func @rounds_up(%a: i32, %b: i32) -> i32 {
  %0 = arith.ceildivui %a, %b : i32
  vyre.return %0 : i32
}

// CHECK-LABEL: @rounds_signed
// CHECK: %[[UP:.*]] = vyre.divs %a, %b
// CHECK: arith.addi %[[UP]], %c1_i32
// CHECK: %[[DOWN:.*]] = vyre.divs %a, %b
// CHECK: arith.addi %[[DOWN]], %c-1_i32
vyre.func @rounds_signed(%a: i32, %b: i32) {
  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.floordivsi %a, %b : i32
}

// CHECK-LABEL: @narrowed
// CHECK-NEXT: %[[MOST:.*]] = arith.constant -1 : i32
// CHECK-NEXT: %[[SIGNED:.*]] = arith.extsi %byte : i8 to i32
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[SIGNED]], %[[MOST]] : i32
// CHECK-NEXT: %[[LONG:.*]] = arith.extui %[[SUM]] : i32 to i64
// CHECK-NEXT: vyre.return %[[LONG]], %[[SUM]]
vyre.func @narrowed(%byte: i8) -> (i64, i32) {
  %most = arith.constant 4294967295 : index
  %signed = arith.index_cast %byte : i8 to index
  %sum = arith.addi %signed, %most : index
  %long = arith.index_castui %sum : index to i64
  %word = arith.index_cast %sum : index to i32
  vyre.return %long, %word : i64, i32
}

// CHECK-LABEL: @reads_a_lane
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0.0
// CHECK-DAG: %[[X:.*]] = vector.extract %v[0]
// CHECK-DAG: %[[Y:.*]] = vector.extract %v[1]
// CHECK-DAG: %[[IS_X:.*]] = arith.cmpi eq, %n, %c0
// CHECK-DAG: %[[IS_Y:.*]] = arith.cmpi eq, %n, %c1
// CHECK-DAG: %[[REST:.*]] = arith.select %[[IS_X]], %[[X]], %[[ZERO]]
// CHECK: arith.select %[[IS_Y]], %[[Y]], %[[REST]]
vyre.func @reads_a_lane(%v: vector<2xf32>, %n: i32) {
  %i = arith.index_cast %n : i32 to index
  %0 = vector.extract %v[%i] : f32 from vector<2xf32>
}

// CHECK-LABEL: @writes_a_lane
// CHECK: %[[X:.*]] = arith.select %{{.*}}, %new, %
// CHECK: %[[Y:.*]] = arith.select %{{.*}}, %new, %
// CHECK-NEXT: %[[V:.*]] = vector.from_elements %[[X]], %[[Y]]
// CHECK-NEXT: vector.insert %new, %[[V]] [1]
vyre.func @writes_a_lane(%v: vector<2xf32>, %n: i32, %new: f32) {
  %i = arith.index_cast %n : i32 to index
  %0 = vector.insert %new, %v[%i] : f32 into vector<2xf32>
  %1 = vector.insert %new, %0[1] : f32 into vector<2xf32>
}

// CHECK-LABEL: @any_step
// CHECK: %[[ADVANCES:.*]] = arith.cmpi sgt, %step, %c0_i32
// CHECK: %[[END:.*]] = arith.select %[[ADVANCES]], %to, %from
// CHECK: %[[LAST:.*]]:2 = scf.while (%[[I:.*]] = %from, %{{.*}} = %x)
// CHECK:   arith.cmpi slt, %[[I]], %[[END]]
// CHECK: ^bb0(%[[I:.*]]: i32, %{{.*}}: f32):
// CHECK-DAG: %[[NEXT:.*]] = arith.addi %[[I]], %step
// CHECK-DAG: %[[LEFT:.*]] = arith.subi %[[END]], %[[I]]
// CHECK:   %[[FITS:.*]] = arith.cmpi ugt, %[[LEFT]], %step
// CHECK:   %[[CLAMPED:.*]] = arith.select %[[FITS]], %[[NEXT]], %[[END]]
// CHECK:   scf.yield %[[CLAMPED]],
// CHECK: vyre.return %[[LAST]]#1
vyre.func @any_step(%from: i32, %to: i32, %step: i32, %x: f32) -> f32 {
  %0 = scf.for %i = %from to %to step %step iter_args(%y = %x) -> f32 : i32 {
    %twice = arith.addf %y, %y : f32
    scf.yield %twice : f32
  }
  vyre.return %0 : f32
}

// A step of 1 cannot pass the bound.
// CHECK-LABEL: @unit_step
// CHECK: scf.while
// CHECK-NEXT: arith.cmpi ult
// CHECK: %[[NEXT:.*]] = arith.addi
// CHECK-NEXT: scf.yield %[[NEXT]]
vyre.func @unit_step(%from: i32, %to: i32) {
  %one = arith.constant 1 : i32
  scf.for unsigned %i = %from to %to step %one : i32 {}
}

// CHECK-LABEL: @on_the_host
// CHECK-NEXT: vyre.divu %m, %n
vyre.program @on_the_host(%m: i64, %n: i64) {
  %0 = arith.divui %m, %n : i64
}
