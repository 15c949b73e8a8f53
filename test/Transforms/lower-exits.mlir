// RUN: vyre-opt %s --vyre-lower-exits > %t
// RUN: not grep -F -e vyre.if -e vyre.loop %t
// RUN: FileCheck %s --implicit-check-not=vyre.return < %t

// CHECK-LABEL: @nothing_to_do
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: }
// CHECK-NEXT: vyre.return %c
vyre.func @nothing_to_do(%c: i1) -> i1 {
  scf.if %c {}
  vyre.return %c : i1
}

// CHECK-LABEL: @no_exit
// CHECK: scf.if %c {
// CHECK-NEXT: vyre.fence device
// CHECK-NEXT: } else {
// CHECK-NEXT: vyre.fence workgroup
// CHECK-NEXT: }
// CHECK-NEXT: vyre.barrier
vyre.kernel @no_exit(%c: i1) workgroup_size(1) {
  vyre.if %c { vyre.fence device } else { vyre.fence workgroup }
  vyre.barrier
}

// CHECK-LABEL: @early_return
// CHECK: %[[RESULT:.*]] = vyre.var %c0_i32
// CHECK: %[[SKIP:.*]] = vyre.var %false
// CHECK: scf.if %c {
// CHECK:   vyre.set %[[RESULT]], %a
// CHECK:   vyre.set %[[SKIP]], %true
// CHECK: %[[SKIPS:.*]] = vyre.get %[[SKIP]]
// CHECK: %[[RUNS:.*]] = arith.xori %[[SKIPS]], %true
// CHECK: scf.if %[[RUNS]] {
// CHECK:   vyre.set %[[RESULT]], %b
// CHECK: %[[LAST:.*]] = vyre.get %[[RESULT]]
// CHECK-NEXT: vyre.return %[[LAST]]
vyre.func @early_return(%c: i1, %a: i32, %b: i32) -> i32 {
  vyre.if %c { vyre.return %a : i32 }
  vyre.return %b : i32
}

// A test that only reads come before is the loop's own condition.
// CHECK-LABEL: @leading_test
// CHECK: scf.while
// CHECK:   %[[DONE:.*]] = arith.cmpi eq, %a, %b
// CHECK:   arith.xori %[[DONE]], %true
// CHECK:   scf.condition
// CHECK-NOT: scf.if
// CHECK:   vyre.barrier
vyre.func @leading_test(%a: i32, %b: i32) {
  vyre.loop {
    %done = arith.cmpi eq, %a, %b : i32
    vyre.if %done { vyre.break }
    vyre.barrier
  }
}

// CHECK-LABEL: @break_and_continue
// CHECK: scf.while
// CHECK-NEXT: vyre.get %[[STOP:[0-9]+]]
// CHECK: } do {
// CHECK-NEXT: %[[SKIP:.*]] = vyre.var %false
// CHECK-NEXT: vyre.barrier
// CHECK-NEXT: scf.if %c {
// CHECK:   vyre.set %[[SKIP]], %true
// CHECK-NEXT: vyre.set %[[STOP]], %true
// CHECK: scf.if %d {
// CHECK:   vyre.set %[[SKIP]], %true
// CHECK-NEXT: }
// CHECK: vyre.get %[[SKIP]]
// CHECK: scf.if
// CHECK-NEXT: vyre.fence workgroup
// CHECK: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: vyre.fence device
vyre.func @break_and_continue(%c: i1, %d: i1) {
  vyre.loop {
    vyre.barrier
    vyre.if %c { vyre.break }
    vyre.if %d { vyre.continue }
    vyre.fence workgroup
  }
  vyre.fence device
}

// CHECK-LABEL: @return_from_two_loops
// CHECK: %[[RETURNED:.*]] = vyre.var
// CHECK: scf.while
// CHECK-NEXT: vyre.get %[[OUTER:[0-9]+]]
// CHECK: scf.while
// CHECK-NEXT: vyre.get %[[INNER:[0-9]+]]
// CHECK: scf.if %c
// CHECK-DAG: vyre.set %[[RETURNED]], %true
// CHECK-DAG: vyre.set %[[INNER]], %true
// CHECK: %[[PASSED:.*]] = vyre.get %[[RETURNED]]
// CHECK-NEXT: vyre.set %[[OUTER]], %[[PASSED]]
// CHECK: vyre.get %[[RETURNED]]
// CHECK: scf.if
// CHECK-NEXT: vyre.barrier
vyre.func @return_from_two_loops(%c: i1) {
  vyre.loop { vyre.loop { vyre.if %c { vyre.return } } }
  vyre.barrier
}

// A value that is made under one guard and used under the next passes through a
// variable. An array cannot, so it is declared before both.
// CHECK-LABEL: @across_guards
// CHECK: scf.if %c
// CHECK-DAG: %[[ARRAY:.*]] = vyre.array
// CHECK-DAG: %[[KEPT:.*]] = vyre.var %c0_i32
// CHECK: scf.if
// CHECK:   %[[ID:.*]] = vyre.global_id
// CHECK:   vyre.set %[[KEPT]], %[[ID]]
// CHECK: scf.if %d
// CHECK: %[[AGAIN:.*]] = vyre.get %[[KEPT]]
// CHECK: vyre.store %[[AGAIN]], %[[ARRAY]][%i]
vyre.func @across_guards(%c: i1, %d: i1, %i: i32) {
  vyre.if %c { vyre.return }
  %array = vyre.array : !vyre.array<4 x i32, private>
  %id = vyre.global_id x
  vyre.if %d { vyre.return }
  vyre.store %id, %array[%i] : !vyre.array<4 x i32, private>
}

// CHECK-LABEL: @inside_scf
// CHECK: scf.if %c {
// CHECK: scf.while
vyre.func @inside_scf(%c: i1) {
  scf.if %c { vyre.loop { vyre.break } }
}

// Guards follow one another, so many exits in a row do not nest.
// RUN: python3 %S/../support/generate.py exits 300 | vyre-opt --vyre-lower-exits \
// RUN:   | FileCheck %s --check-prefix=FLAT --strict-whitespace
// FLAT-COUNT-300: {{^      vyre[.]barrier}}
