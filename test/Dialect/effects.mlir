// What upstream's passes may merge and remove, given the ops' declared effects.

// RUN: vyre-opt %s --cse --canonicalize | FileCheck %s
// RUN: vyre-opt %s --vyre-simplify | FileCheck %s

!words = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @unused
// CHECK-NEXT: }
vyre.func @unused(%words: !words, %i: i32) {
  %0 = vyre.load %words[%i] : !words
  %1 = vyre.load_words %words[%i] : !words -> vector<4xi32>
  %2 = vyre.length %words : !words
  %3 = vyre.global_id x
  %4 = vyre.divu %i, %3 : i32
  %5 = vyre.array : !vyre.array<4 x i32, private>
  %6 = vyre.table dense<1> : tensor<4xi32>
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %[[BEFORE:.*]] = vyre.load
// CHECK-NEXT: vyre.barrier
// CHECK-NEXT: %[[AFTER:.*]] = vyre.load
// CHECK-NEXT: vyre.return %[[BEFORE]], %[[BEFORE]], %[[AFTER]]
vyre.func @loads(%words: !words, %i: i32) -> (i32, i32, i32) {
  %0 = vyre.load %words[%i] : !words
  %1 = vyre.load %words[%i] : !words
  vyre.barrier
  %2 = vyre.load %words[%i] : !words
  vyre.return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @atomic_loads
// CHECK-COUNT-2: vyre.atomic_load
vyre.func @atomic_loads(%words: !words, %i: i32) {
  %0 = vyre.atomic_load %words[%i] : !words
  %1 = vyre.atomic_load %words[%i] : !words
}

// CHECK-LABEL: @distinct_memory
// CHECK-COUNT-2: vyre.var
// CHECK-COUNT-2: vyre.array
vyre.func @distinct_memory(%i: i32) {
  %a = vyre.var %i : i32
  %b = vyre.var %i : i32
  %c = vyre.array : !vyre.array<4 x i32, private>
  %d = vyre.array : !vyre.array<4 x i32, private>
  vyre.set %a, %i : i32
  vyre.set %b, %i : i32
  vyre.store %i, %c[%i] : !vyre.array<4 x i32, private>
  vyre.store %i, %d[%i] : !vyre.array<4 x i32, private>
}

// Fewer lanes are active inside the branch.
// CHECK-LABEL: @subgroup_ops
// CHECK: scf.if
// CHECK-NEXT: vyre.ballot
// CHECK-NEXT: vyre.vote_all
// CHECK-NEXT: vyre.subgroup
// CHECK-NEXT: vyre.shuffle
vyre.func @subgroup_ops(%c: i1, %d: i1, %i: i32) {
  %0 = vyre.ballot %d
  %1 = vyre.vote_all %d
  %2 = vyre.subgroup reduce add %i : i32
  %3 = vyre.shuffle %i from %i : i32
  scf.if %c {
    %4 = vyre.ballot %d
    %5 = vyre.vote_all %d
    %6 = vyre.subgroup reduce add %i : i32
    %7 = vyre.shuffle %i from %i : i32
  }
}

// CHECK-LABEL: @exits
// CHECK-NEXT: vyre.if %c {
// CHECK-NEXT: vyre.return %a
vyre.func @exits(%c: i1, %a: i32, %b: i32) -> i32 {
  vyre.if %c { vyre.return %a : i32 }
  vyre.return %b : i32
}

vyre.kernel @fill(%out: !words) workgroup_size(1) {}

// In a program buffers are values, so equal work merges and unused work goes.
// CHECK-LABEL: @values
// CHECK-NEXT: vyre.require %ok
// CHECK-NEXT: %[[NEW:.*]] = vyre.alloc %n
// CHECK-NEXT: %[[FILLED:.*]] = vyre.dispatch @fill[%n](inout %[[NEW]])
// CHECK-NEXT: vyre.return %[[FILLED]], %[[FILLED]]
!value = !vyre.buffer<i32>
vyre.program @values(%n: i64, %ok: i1, %text: !vyre.buffer<i8>) -> (!value, !value) {
  vyre.require %ok, "kept"
  %0 = vyre.alloc %n : !value
  %1 = vyre.alloc %n : !value
  %2 = vyre.dispatch @fill[%n](inout %0) : !value
  %3 = vyre.dispatch @fill[%n](inout %1) : !value
  %4 = vyre.repeat %trip to %n carry(%old = %2) : !value {
    %new = vyre.dispatch @fill[%n](inout %old) : !value
    vyre.yield %new : !value
  }
  %5:2 = vyre.decode.base64url %text
  vyre.return %2, %3 : !value, !value
}
