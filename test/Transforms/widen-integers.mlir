// RUN: vyre-opt %s --vyre-widen-integers | FileCheck %s

gpu.module @m {
  // CHECK-LABEL: @wraps
  // CHECK-SAME: (%[[bytes:.*]]: memref<?xi8>, %{{.*}}: index)
  // CHECK: %[[BYTE:.*]] = memref.load %[[bytes]]
  // CHECK: %[[WIDE:.*]] = arith.extui %[[BYTE]] : i8 to i32
  // CHECK: %[[SUM:.*]] = arith.addi %[[WIDE]], %c200_i32{{.*}} : i32
  // CHECK: %[[WRAPPED:.*]] = arith.andi %[[SUM]], %c255_i32
  // CHECK: %[[NARROW:.*]] = arith.trunci %[[WRAPPED]] : i32 to i8
  // CHECK: memref.store %[[NARROW]]
  gpu.func @wraps(%bytes: memref<?xi8>, %i: index) {
    %byte = memref.load %bytes[%i] : memref<?xi8>
    %k = arith.constant 200 : i8
    %sum = arith.addi %byte, %k : i8
    memref.store %sum, %bytes[%i] : memref<?xi8>
    gpu.return
  }

  // CHECK-LABEL: @reads_the_sign
  // CHECK-SAME: (%[[n:.*]]: i32)
  // CHECK: %[[HALF:.*]] = arith.andi %[[n]], %c65535_i32
  // CHECK: %[[TOP:.*]] = arith.shli %[[HALF]], %c16_i32
  // CHECK: %[[SIGNED:.*]] = arith.shrsi %[[TOP]], %c16_i32
  // CHECK: arith.cmpi slt, %[[SIGNED]], %c-2_i32{{.*}} : i32
  // CHECK: arith.cmpi ult, %[[HALF]], %c65534_i32{{.*}} : i32
  gpu.func @reads_the_sign(%n: i32) {
    %half = arith.trunci %n : i32 to i16
    %k = arith.constant -2 : i16
    %0 = arith.cmpi slt, %half, %k : i16
    %1 = arith.cmpi ult, %half, %k : i16
    gpu.return
  }

  // CHECK-LABEL: @bits
  // CHECK-SAME: (%[[c:.*]]: i1, %[[d:.*]]: i1)
  // CHECK-NEXT: arith.xori %[[c]], %[[d]] : i1
  // CHECK: arith.muli %{{.*}} : i32
  // CHECK-NEXT: arith.trunci %{{.*}} : i32 to i1
  gpu.func @bits(%c: i1, %d: i1) {
    %0 = arith.xori %c, %d : i1
    %1 = arith.muli %c, %d : i1
    gpu.return
  }

  // CHECK-LABEL: @through_control_flow
  // CHECK-SAME: (%[[c:.*]]: i1)
  // CHECK: arith.select %[[c]], %{{.*}} : i32
  // CHECK: %[[CHOSEN:.*]] = scf.if %[[c]] -> (i32)
  // CHECK: arith.extui %[[CHOSEN]] : i32 to i64
  gpu.func @through_control_flow(%c: i1) -> i64 {
    %one = arith.constant 1 : i8
    %two = arith.constant 2 : i8
    %0 = arith.select %c, %one, %two : i8
    %1 = scf.if %c -> i8 { scf.yield %0 : i8 } else { scf.yield %one : i8 }
    %2 = arith.extui %1 : i8 to i64
    gpu.return %2 : i64
  }

  // CHECK-LABEL: @wide_already
  // CHECK-SAME: (%[[n:.*]]: i32, %[[long:.*]]: i64)
  // CHECK-NEXT: arith.addi %[[n]], %[[n]] : i32
  // CHECK-NEXT: arith.addi %[[long]], %[[long]] : i64
  // CHECK-NEXT: gpu.return
  gpu.func @wide_already(%n: i32, %long: i64) {
    %0 = arith.addi %n, %n : i32
    %1 = arith.addi %long, %long : i64
    gpu.return
  }
}
