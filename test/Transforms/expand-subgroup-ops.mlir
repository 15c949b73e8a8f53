// RUN: vyre-opt %s --vyre-expand-subgroup-ops \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: vyre-opt %s --vyre-expand-subgroup-ops \
// RUN:   --target portable+subgroup_size=32 | FileCheck %s --check-prefixes=CHECK,KNOWN

gpu.module @m {
  // CHECK-LABEL: @native
  // CHECK-SAME: (%[[n:.*]]: i32, %[[x:.*]]: f32, %[[c:.*]]: i1)
  // CHECK-NEXT: vyre.subgroup reduce mins %[[n]] : i32
  // CHECK-NEXT: vyre.subgroup inclusive_scan add %[[x]] : f32
  // CHECK-NEXT: vyre.vote_any %[[c]]
  gpu.func @native(%n: i32, %x: f32, %c: i1) {
    %0 = vyre.subgroup reduce mins %n : i32
    %1 = vyre.subgroup inclusive_scan add %x : f32
    %2 = vyre.vote_any %c
    gpu.return
  }

  // CHECK-LABEL: @at_the_top_of_a_word
  // CHECK-SAME: (%[[byte:.*]]: i8)
  // CHECK: %[[WIDE:.*]] = arith.extui %[[byte]] : i8 to i32
  // CHECK: %[[TOP:.*]] = arith.shli %[[WIDE]], %c24_i32
  // CHECK: %[[LEAST:.*]] = vyre.subgroup exclusive_scan mins %[[TOP]] : i32
  // CHECK: arith.shrui %[[LEAST]], %c24_i32
  gpu.func @at_the_top_of_a_word(%byte: i8) {
    %0 = vyre.subgroup exclusive_scan mins %byte : i8
    gpu.return
  }

  // CHECK-LABEL: @narrow_product
  // CHECK-SAME: (%[[half:.*]]: i16)
  // CHECK: %[[WIDE:.*]] = arith.extui %[[half]] : i16 to i32
  // CHECK: vyre.subgroup reduce mul %[[WIDE]] : i32
  gpu.func @narrow_product(%half: i16) {
    %0 = vyre.subgroup reduce mul %half : i16
    gpu.return
  }

  // CHECK-LABEL: @in_parts
  // CHECK-COUNT-2: vyre.subgroup reduce xor %{{.*}} : i32
  // CHECK: vyre.subgroup inclusive_scan add %{{.*}} : i32
  // CHECK-COUNT-2: vyre.subgroup reduce add %{{.*}} : i32
  // CHECK-NOT: vyre.subgroup
  gpu.func @in_parts(%long: i64) {
    %0 = vyre.subgroup reduce xor %long : i64
    %1 = vyre.subgroup reduce add %long : i64
    gpu.return
  }

  // CHECK-LABEL: @lane_after_lane
  // CHECK: scf.while
  // CHECK-COUNT-2: gpu.shuffle idx
  // CHECK: arith.maxui %{{.*}} : i64
  // CHECK-NOT: vyre.subgroup
  gpu.func @lane_after_lane(%long: i64) {
    %0 = vyre.subgroup inclusive_scan maxu %long : i64
    gpu.return
  }

  // CHECK-LABEL: @passes_over_nans
  // CHECK-SAME: (%[[x:.*]]: f32)
  // CHECK-DAG: %[[IDENTITY:.*]] = arith.constant 0xFF800000 : f32
  // CHECK-DAG: %[[IS_NAN:.*]] = math.isnan %[[x]]
  // CHECK: %[[NUMBER:.*]] = arith.select %[[IS_NAN]], %[[IDENTITY]], %[[x]]
  // CHECK: vyre.subgroup reduce maxf %[[NUMBER]]
  gpu.func @passes_over_nans(%x: f32) {
    %0 = vyre.subgroup reduce maxf %x : f32
    gpu.return
  }

  // A known size says how many of the ballot's words matter.
  // CHECK-LABEL: @shuffle
  // CHECK-SAME: (%[[n:.*]]: i32, %[[lane:.*]]: i32)
  // CHECK: %[[EXISTING:.*]] = arith.andi %[[lane]], %
  // CHECK: %[[THEIRS:[^ ]*]], %{{.*}} = gpu.shuffle idx %[[n]], %[[EXISTING]]
  // CHECK: vyre.ballot %true
  // ANY-COUNT-4: arith.cmpi eq
  // KNOWN: arith.cmpi eq
  // CHECK-NOT: arith.cmpi eq
  // CHECK: %[[ACTIVE:.*]] = arith.cmpi ne
  // CHECK: %[[RESULT:.*]] = arith.select %[[ACTIVE]], %[[THEIRS]], %c0_i32
  // CHECK: gpu.return %[[RESULT]]
  gpu.func @shuffle(%n: i32, %lane: i32) -> i32 {
    %0 = vyre.shuffle %n from %lane : i32
    gpu.return %0 : i32
  }
}
