// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @ids
vyre.func @ids() {
  // CHECK-NEXT: = vyre.global_id x
  %0 = vyre.global_id x
  // CHECK-NEXT: = vyre.local_id y
  %1 = vyre.local_id y
  // CHECK-NEXT: = vyre.workgroup_id z
  %2 = vyre.workgroup_id z
  // CHECK-NEXT: = vyre.workgroup_size x
  %3 = vyre.workgroup_size x
  // CHECK-NEXT: = vyre.num_workgroups y {note}
  %4 = vyre.num_workgroups y {note}
  // CHECK-NEXT: = vyre.local_index
  %5 = vyre.local_index
  // CHECK-NEXT: = vyre.lane_id
  %6 = vyre.lane_id
  // CHECK-NEXT: = vyre.subgroup_id
  %7 = vyre.subgroup_id
  // CHECK-NEXT: = vyre.subgroup_size
  %8 = vyre.subgroup_size
  // CHECK-NEXT: = vyre.num_subgroups {note}
  %9 = vyre.num_subgroups {note}
}

// CHECK-LABEL: @synchronisation
vyre.func @synchronisation() {
  // CHECK-NEXT: vyre.barrier
  vyre.barrier
  // CHECK-NEXT: vyre.barrier workgroup
  vyre.barrier workgroup
  // CHECK-NEXT: vyre.barrier storage {note}
  vyre.barrier storage {note}
  // CHECK-NEXT: vyre.barrier {note}
  vyre.barrier {note}
  // CHECK-NEXT: vyre.fence workgroup
  vyre.fence workgroup
  // CHECK-NEXT: vyre.fence device
  vyre.fence device
}

// CHECK-LABEL: @combiners
vyre.func @combiners(%n: i32, %byte: i8, %long: i64, %x: f32) {
  // CHECK-NEXT: = vyre.subgroup reduce add %n : i32
  %0 = vyre.subgroup reduce add %n : i32
  // CHECK-NEXT: = vyre.subgroup inclusive_scan mul %x : f32
  %1 = vyre.subgroup inclusive_scan mul %x : f32
  // CHECK-NEXT: = vyre.subgroup exclusive_scan and %byte : i8
  %2 = vyre.subgroup exclusive_scan and %byte : i8
  // CHECK-NEXT: = vyre.subgroup reduce or %long : i64
  %3 = vyre.subgroup reduce or %long : i64
  // CHECK-NEXT: = vyre.subgroup reduce xor %n : i32
  %4 = vyre.subgroup reduce xor %n : i32
  // CHECK-NEXT: = vyre.subgroup reduce minu %n : i32
  %5 = vyre.subgroup reduce minu %n : i32
  // CHECK-NEXT: = vyre.subgroup reduce mins %n : i32
  %6 = vyre.subgroup reduce mins %n : i32
  // CHECK-NEXT: = vyre.subgroup reduce maxu %n : i32
  %7 = vyre.subgroup reduce maxu %n : i32
  // CHECK-NEXT: = vyre.subgroup reduce maxs %n : i32
  %8 = vyre.subgroup reduce maxs %n : i32
  // CHECK-NEXT: = vyre.subgroup reduce minf %x : f32
  %9 = vyre.subgroup reduce minf %x : f32
  // CHECK-NEXT: = vyre.subgroup reduce maxf %x : f32
  %10 = vyre.subgroup reduce maxf %x : f32
}

// CHECK-LABEL: @across_lanes
vyre.func @across_lanes(%c: i1, %lane: i32, %box: vector<4xf32>, %record: !vyre.struct<a: i8>) {
  // CHECK-NEXT: = vyre.shuffle %box from %lane : vector<4xf32>
  %0 = vyre.shuffle %box from %lane : vector<4xf32>
  // CHECK-NEXT: = vyre.shuffle %record from %lane : !vyre.struct<a: i8>
  %1 = vyre.shuffle %record from %lane : !vyre.struct<a: i8>
  // CHECK-NEXT: = vyre.ballot %c
  %2 = vyre.ballot %c
  // CHECK-NEXT: = vyre.vote_all %c
  %3 = vyre.vote_all %c
  // CHECK-NEXT: = vyre.vote_any %c
  %4 = vyre.vote_any %c
}
