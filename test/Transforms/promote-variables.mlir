// RUN: vyre-opt %s --vyre-promote-variables --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=vyre.var --implicit-check-not=vyre.get \
// RUN:     --implicit-check-not=vyre.set

// CHECK-LABEL: @straight
// CHECK-NEXT: arith.subi %a, %b
vyre.kernel @straight(%a: i32, %b: i32) workgroup_size(1) {
  %v = vyre.var %a : i32
  %old = vyre.get %v : i32
  vyre.set %v, %b : i32
  %new = vyre.get %v : i32
  %0 = arith.subi %old, %new : i32
}

// CHECK-LABEL: @one_branch_writes
// CHECK-NEXT: %[[V:.*]] = scf.if %c -> (i32) {
// CHECK-NEXT:   scf.yield %b
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %a
// CHECK: arith.addi %[[V]], %[[V]]
vyre.kernel @one_branch_writes(%c: i1, %a: i32, %b: i32) workgroup_size(1) {
  %v = vyre.var %a : i32
  scf.if %c { vyre.set %v, %b : i32 }
  %x = vyre.get %v : i32
  %0 = arith.addi %x, %x : i32
}

// The second branch must not see what the first wrote.
// CHECK-LABEL: @beside_results
// CHECK-NEXT: %[[R:.*]]:2 = scf.if %c -> (i32, i32) {
// CHECK-NEXT:   scf.yield %a, %b
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %a, %a
// CHECK: arith.subi %[[R]]#0, %[[R]]#1
vyre.kernel @beside_results(%c: i1, %a: i32, %b: i32) workgroup_size(1) {
  %v = vyre.var %a : i32
  %r = scf.if %c -> i32 {
    vyre.set %v, %b : i32
    scf.yield %a : i32
  } else {
    %seen = vyre.get %v : i32
    scf.yield %seen : i32
  }
  %x = vyre.get %v : i32
  %0 = arith.subi %r, %x : i32
}

// Only a variable from outside that the loop writes is carried.
// CHECK-LABEL: @loop
// CHECK-NEXT: %[[LAST:.*]] = scf.while (%[[I:.*]] = %a) : (i32) -> i32 {
// CHECK-NEXT:   %[[MORE:.*]] = arith.cmpi ult, %[[I]], %b
// CHECK-NEXT:   scf.condition(%[[MORE]]) %[[I]]
// CHECK: ^bb0(%[[I:.*]]: i32):
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[I]], %a
// CHECK-NEXT:   scf.yield %[[NEXT]]
// CHECK: arith.muli %[[LAST]], %[[LAST]]
vyre.kernel @loop(%a: i32, %b: i32) workgroup_size(1) {
  %counter = vyre.var %a : i32
  %bound = vyre.var %b : i32
  scf.while : () -> () {
    %i = vyre.get %counter : i32
    %n = vyre.get %bound : i32
    %more = arith.cmpi ult, %i, %n : i32
    scf.condition(%more)
  } do {
    %local = vyre.var %b : i32
    vyre.set %local, %a : i32
    %i = vyre.get %counter : i32
    %step = vyre.get %local : i32
    %next = arith.addi %i, %step : i32
    vyre.set %counter, %next : i32
    scf.yield
  }
  %x = vyre.get %counter : i32
  %0 = arith.muli %x, %x : i32
}

// -----

vyre.kernel @exits_not_lowered(%c: i1) workgroup_size(1) {
  // expected-error @+1 {{'vyre.if' op must first be lowered to scf.if or scf.while}}
  vyre.if %c {}
}

// -----

vyre.kernel @not_totalized(%n: i32) workgroup_size(1) {
  // expected-error @+1 {{'scf.for' op must first be lowered to scf.if or scf.while}}
  scf.for %i = %n to %n step %n : i32 {}
}
