// RUN: vyre-opt %s --vyre-to-gpu | FileCheck %s
// RUN: vyre-opt %s --vyre-to-gpu -O0 | FileCheck %s --check-prefix=PLAIN

!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: gpu.func @inside_an_array
// CHECK-NOT: scf.if
// CHECK: gpu.return
// PLAIN-LABEL: gpu.func @inside_an_array
// PLAIN: scf.if
// PLAIN: gpu.return
vyre.kernel @inside_an_array(%x: i32) workgroup_size(64) {
  %shared = vyre.array uninit : !vyre.array<64 x i32, workgroup>
  %i = vyre.local_index
  vyre.store %x, %shared[%i] : !vyre.array<64 x i32, workgroup>
}

// CHECK-LABEL: gpu.func @past_an_array
// CHECK: scf.if
vyre.kernel @past_an_array(%x: i32) workgroup_size(64) {
  %shared = vyre.array uninit : !vyre.array<63 x i32, workgroup>
  %i = vyre.local_index
  vyre.store %x, %shared[%i] : !vyre.array<63 x i32, workgroup>
}

// CHECK-LABEL: gpu.func @tested_already
// CHECK: scf.if
// CHECK-NOT: scf.if
// CHECK: gpu.return
vyre.kernel @tested_already(%out: !out, %i: i32) workgroup_size(1) {
  %n = vyre.length %out : !out
  %past = arith.cmpi uge, %i, %n : i32
  vyre.if %past { vyre.return }
  vyre.store %i, %out[%i] : !out
}

// CHECK-LABEL: gpu.func @tested_loosely
// CHECK-COUNT-2: scf.if
vyre.kernel @tested_loosely(%out: !out, %i: i32) workgroup_size(1) {
  %n = vyre.length %out : !out
  %past = arith.cmpi ugt, %i, %n : i32
  vyre.if %past { vyre.return }
  vyre.store %i, %out[%i] : !out
}

// The test says nothing after its branch, or in the other one.
// CHECK-LABEL: gpu.func @tested_elsewhere
// CHECK: scf.if
// CHECK: } else {
// CHECK-NOT: memref.store
// CHECK: scf.if
// CHECK-NEXT: index_castui
// CHECK-NEXT: memref.store
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NOT: memref.store
// CHECK: scf.if
// CHECK-NEXT: index_castui
// CHECK-NEXT: memref.store
vyre.kernel @tested_elsewhere(%out: !out, %i: i32) workgroup_size(1) {
  %n = vyre.length %out : !out
  %inside = arith.cmpi ult, %i, %n : i32
  scf.if %inside {
    vyre.store %n, %out[%i] : !out
  } else {
    vyre.fence device
    vyre.store %n, %out[%i] : !out
  }
  vyre.store %i, %out[%i] : !out
}

// CHECK-LABEL: gpu.func @loop_over_the_length
// CHECK-NOT: scf.if
// CHECK: memref.store
// CHECK-NOT: scf.if
// CHECK: scf.yield
vyre.kernel @loop_over_the_length(%out: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = vyre.length %out : !out
  %var = vyre.var %zero : i32
  vyre.loop {
    %i = vyre.get %var : i32
    %done = arith.cmpi uge, %i, %n : i32
    vyre.if %done { vyre.break }
    vyre.store %i, %out[%i] : !out
    %next = arith.addi %i, %one : i32
    vyre.set %var, %next : i32
  }
}

// CHECK-LABEL: gpu.func @safe_arithmetic
// CHECK-NOT: {{arith.select|arith.andi}}
// CHECK: gpu.return
vyre.kernel @safe_arithmetic(%out: !out, %x: i32) workgroup_size(31) {
  %one = arith.constant 1 : i32
  %i = vyre.local_index
  %positive = arith.addi %i, %one : i32
  %q = vyre.divu %x, %positive : i32
  %s = vyre.shl %q, %positive : i32
  vyre.store %s, %out[%i] : !out
}

// CHECK-LABEL: gpu.func @unsafe_arithmetic
// CHECK: arith.select
// CHECK: arith.andi
vyre.kernel @unsafe_arithmetic(%out: !out, %x: i32) workgroup_size(33) {
  %i = vyre.local_index
  %q = vyre.divu %x, %i : i32
  %s = vyre.shl %q, %i : i32
  vyre.store %s, %out[%i] : !out
}
