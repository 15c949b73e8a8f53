// RUN: vyre-opt %s --vyre-totalize --vyre-simplify --vyre-remove-zeroing | FileCheck %s
// RUN: vyre-opt %s --vyre-to-gpu | FileCheck %s --check-prefix=WHOLE

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>
!pair = !vyre.array<2 x i32, private>
!tile = !vyre.array<128 x i32, workgroup>

// CHECK-LABEL: @private
// CHECK: vyre.array uninit
// CHECK-COUNT-2: vyre.array :
vyre.kernel @private(%out: !out, %i: i32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %whole = vyre.array : !pair
  %half = vyre.array : !pair
  %late = vyre.array : !pair
  vyre.store %i, %i, %whole[%zero] : !pair
  vyre.store %i, %half[%one] : !pair
  %a = vyre.load %whole[%i] : !pair
  %b = vyre.load %half[%i] : !pair
  %c = vyre.load %late[%i] : !pair
  vyre.store %i, %i, %late[%zero] : !pair
  vyre.store %a, %b, %c, %out[%zero] : !out
}

// CHECK-LABEL: @shared
// CHECK: vyre.array uninit
// CHECK-COUNT-3: vyre.array :
vyre.kernel @shared(%out: !out, %flag: i1) workgroup_size(64) {
  %size = arith.constant 64 : i32
  %i = vyre.local_index
  %j = arith.addi %i, %size : i32
  %whole = vyre.array : !tile
  %half = vyre.array : !tile
  %maybe = vyre.array : !tile
  %unordered = vyre.array : !tile
  vyre.store %i, %whole[%i] : !tile
  vyre.store %i, %whole[%j] : !tile
  vyre.store %i, %half[%j] : !tile
  vyre.store %i, %maybe[%i] : !tile
  scf.if %flag { vyre.store %i, %maybe[%j] : !tile }
  vyre.barrier
  vyre.store %i, %unordered[%i] : !tile
  vyre.store %i, %unordered[%j] : !tile
  %a = vyre.load %whole[%size] : !tile
  %b = vyre.load %half[%size] : !tile
  %c = vyre.load %maybe[%size] : !tile
  %d = vyre.load %unordered[%i] : !tile
  vyre.store %a, %b, %c, %d, %out[%i] : !out
}

vyre.kernel @fill(%out: !out) workgroup_size(64) {
  %i = vyre.global_id x
  vyre.store %i, %out[%i] : !out
}

vyre.kernel @update(%out: !out) workgroup_size(64) {
  %i = vyre.global_id x
  %old = vyre.load %out[%i] : !out
  vyre.store %old, %out[%i] : !out
}

// CHECK-LABEL: @allocations
// WHOLE: vyre.alloc uninit %a
// CHECK: vyre.alloc uninit %a
// CHECK: vyre.alloc %b
// CHECK: vyre.alloc %c
// CHECK: vyre.alloc %d
vyre.program @allocations(%a: i64, %b: i64, %c: i64, %d: i64)
    -> (covered: !words, too_few: !words, rounded_down: !words, read: !words) {
  %size = arith.constant 64 : i64
  %more = arith.constant 65 : i64
  %ga = arith.ceildivui %a, %size : i64
  %gb = arith.ceildivui %b, %more : i64
  %gc = arith.divui %c, %size : i64
  %gd = arith.ceildivui %d, %size : i64
  %za = vyre.alloc %a : !words
  %zb = vyre.alloc %b : !words
  %zc = vyre.alloc %c : !words
  %zd = vyre.alloc %d : !words
  %0 = vyre.dispatch @fill[%ga](inout %za) : !words
  %1 = vyre.dispatch @fill[%gb](inout %zb) : !words
  %2 = vyre.dispatch @fill[%gc](inout %zc) : !words
  %3 = vyre.dispatch @update[%gd](inout %zd) : !words
  vyre.return %0, %1, %2, %3 : !words, !words, !words, !words
}
