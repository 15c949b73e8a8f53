// DEFINE: %{run} = %run %s --entry

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

vyre.func @say(%trip: i32) {
  gpu.printf "trip %d\n", %trip : i32
  vyre.return
}

vyre.kernel private @announce(%trip: i32) workgroup_size(1) {
  vyre.call @say(%trip) : (i32) -> ()
}

vyre.kernel private @show(%unused: !out, %in: !words) workgroup_size(1) {
  %first = arith.constant 0 : i32
  %x = vyre.load %in[%first] : !words
  %pair = vector.broadcast %x : i32 to vector<2xi32>
  %index = arith.index_cast %x : i32 to index
  vector.print str "50% of "
  vector.print %pair : vector<2xi32> punctuation <comma>
  vector.print %index : index
  vyre.store %x, %unused[%first] : !out
}

// Dispatches run in order though nothing uses their results, and a repeat that
// ends its submissions prints each message once.
// RUN: %{run} ordered --input in=0xffffffff | FileCheck %s --match-full-lines
// RUN: %{run} ordered --input in=0xffffffff -O0 | FileCheck %s --match-full-lines
// CHECK:      trip 0
// CHECK-NEXT: trip 1
// CHECK-NEXT: trip 2
// CHECK-NEXT: 50% of ( -1, -1 ), 4294967295
// CHECK-NEXT: same = [4294967295]
vyre.program @ordered(%in: !words) -> (same: !words) {
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %spare = vyre.alloc %one : !words
  %carried = vyre.repeat %trip to %three carry(%same = %spare) batch 2 : !words {
    %narrow = arith.trunci %trip : i64 to i32
    vyre.dispatch @announce[%one](%narrow) : i32
    vyre.yield %same : !words
  }
  %unused = vyre.dispatch @show[%one](inout %carried, %in) : !words, !words
  vyre.return %in : !words
}

// RUN: %{run} bounded --grid 2,2 --input in=1,2,3,4,5,6,7,8,9,1,2,3 --size out=1 \
// RUN:   | FileCheck %s --check-prefix=HOLDS
// RUN: fails.sh %{run} bounded --grid 2,2 --input in=1,2,3,4,5,6,7,8,9,1,20,3 --size out=1 \
// RUN:   | FileCheck %s --check-prefix=FAILS
// RUN: fails.sh %{run} bounded --grid 1 --input in=1,0,1 --size out=1 | FileCheck %s --check-prefix=ZERO
// HOLDS: out = [51]
vyre.kernel @bounded(%in: !words, %out: !out) workgroup_size(3) {
  %x = vyre.global_id x
  %y = vyre.global_id y
  %zero = arith.constant 0 : i32
  %six = arith.constant 6 : i32
  %ten = arith.constant 10 : i32
  %row = arith.muli %y, %six : i32
  %i = arith.addi %row, %x : i32
  %digit = vyre.load %in[%i] : !words
  %is_small = arith.cmpi ult, %digit, %ten : i32
  // FAILS: messages.mlir:[[@LINE+1]]:3: {{.*}}assertion failed in invocation 1 of workgroup (1, 1, 0): not a digit, 100%s
  cf.assert %is_small, "not a digit, 100%s"
  %is_positive = arith.cmpi ne, %digit, %zero : i32
  // ZERO: messages.mlir:[[@LINE+1]]:3: {{.*}}assertion failed in invocation 1 of workgroup 0: zero
  cf.assert %is_positive, "zero"
  %old = vyre.atomic add %out[%zero], %digit : !out
}

// What was printed before the failure is shown.
// RUN: not %{run} last_words --grid 1 --param holds=0 2>&1 | FileCheck %s --check-prefix=LAST
// LAST:      about to fail
// LAST-NEXT: assertion failed in invocation 0 of workgroup 0: failed
vyre.kernel @last_words(%holds: i1) workgroup_size(1) {
  gpu.printf "about to fail\n"
  cf.assert %holds, "failed"
}
