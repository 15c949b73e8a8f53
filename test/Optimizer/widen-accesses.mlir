// RUN: vyre-opt %s --vyre-widen-accesses --vyre-simplify --remarks-filter-missed=widening 2> %t | vyre-opt | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY --implicit-check-not=remark: < %t

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

// CHECK-LABEL: @gather
// CHECK-SAME: workgroup_size(256) widened_by(4)
// CHECK: %[[first:.*]] = arith.muli %{{.*}}, %c4_i32
// CHECK: vyre.num_workgroups x
// CHECK-COUNT-2: scf.if
// CHECK-NEXT: %{{.*}}:4 = vyre.load %from[%[[first]]]
// CHECK-COUNT-4: vyre.load %a
// CHECK-NEXT: vyre.store %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %out[%[[first]]]
// CHECK-NEXT: } else {
// CHECK-COUNT-4: scf.if
vyre.kernel @gather(%a: !words, %from: !words, %out: !out, %n: i32) workgroup_size(256) {
  %i = vyre.global_id x
  %inside = arith.cmpi ult, %i, %n : i32
  scf.if %inside {
    %j = vyre.load %from[%i] : !words
    %x = vyre.load %a[%j] : !words
    vyre.store %x, %out[%i] : !out
  }
}

// Nothing below is widened. The run from 2^32 - 1 would wrap to 0.
// CHECK-LABEL: @shifted
// CHECK-NOT: widened_by
vyre.kernel @shifted(%out: !out) workgroup_size(256) {
  %back = arith.constant -1 : i32
  %i = vyre.global_id x
  %j = arith.addi %i, %back : i32
  vyre.store %i, %out[%j] : !out
}

// WHY: remark: {{.*}}'waits' is not widened: it uses vyre.barrier
vyre.kernel @waits(%out: !out) workgroup_size(256) {
  %i = vyre.global_id x
  vyre.barrier
  vyre.store %i, %out[%i] : !out
}

// WHY: remark: {{.*}}it uses vyre.lane_id
vyre.kernel @lanes(%out: !out) workgroup_size(256) {
  %i = vyre.global_id x
  %lane = vyre.lane_id
  vyre.store %lane, %out[%i] : !out
}

// WHY: remark: {{.*}}more than one dimension
vyre.kernel @square(%out: !out) workgroup_size(64, 2) {
  %i = vyre.global_id x
  vyre.store %i, %out[%i] : !out
}

// WHY: remark: {{.*}}size is odd
vyre.kernel @odd(%out: !out) workgroup_size(33) {
  %i = vyre.global_id x
  vyre.store %i, %out[%i] : !out
}
