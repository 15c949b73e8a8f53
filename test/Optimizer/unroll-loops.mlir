// RUN: vyre-opt %s --pass-pipeline='builtin.module(vyre-totalize, vyre-lower-exits, vyre.kernel(vyre-promote-variables, vyre-simplify, vyre-unroll-loops, loop-invariant-code-motion, vyre-simplify))' | FileCheck %s

!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @doubling
// CHECK-NOT: scf.while
// CHECK:      vyre.store %x, %out[%c1_i32]
// CHECK-NEXT: vyre.store %x, %out[%c2_i32]
// CHECK-NEXT: vyre.store %x, %out[%c4_i32]
// CHECK-NEXT: }
vyre.kernel @doubling(%out: !out, %x: i32) workgroup_size(1) {
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %var = vyre.var %one : i32
  vyre.loop {
    %i = vyre.get %var : i32
    vyre.store %x, %out[%i] : !out
    %done = arith.cmpi eq, %i, %four : i32
    vyre.if %done { vyre.break }
    %next = arith.addi %i, %i : i32
    vyre.set %var, %next : i32
  }
}

// The invariant moves out, but not the subgroup op.
// CHECK-LABEL: @many_trips
// CHECK: vyre.divu
// CHECK: scf.while
// CHECK: vyre.shuffle
vyre.kernel @many_trips(%out: !out, %x: i32, %y: i32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  scf.for %i = %zero to %nine step %one : i32 {
    %q = vyre.divu %x, %y : i32
    %r = vyre.shuffle %q from %y : i32
    vyre.store %r, %out[%i] : !out
  }
}

// CHECK-LABEL: @unknown_trips
// CHECK: scf.while
vyre.kernel @unknown_trips(%out: !out, %n: i32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %zero to %n step %one : i32 {
    vyre.store %i, %out[%i] : !out
  }
}

// Its trips share one array.
// CHECK-LABEL: @has_an_array
// CHECK: scf.while
vyre.kernel @has_an_array(%out: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  scf.for %i = %zero to %two step %one : i32 {
    %shared = vyre.array : !vyre.array<1 x i32, workgroup>
    %old = vyre.atomic add %shared[%zero], %one : !vyre.array<1 x i32, workgroup>
    vyre.store %old, %out[%i] : !out
  }
}
