// RUN: vyre-translate %s --vyre-reflect --target portable+int64+check_loops -o %t.json
// RUN: python3 -m json.tool --compact --sort-keys %t.json | FileCheck %s

// CHECK: {"abi_version":2,"kernels":[

// CHECK-SAME: {"bindings":[
// CHECK-SAME: {"access":"uniform","binding":0,"element_size":32,"element_type":"!vyre.struct<kind: i8, box: vector<3xf32>>","name":"nodes","set":0},
// CHECK-SAME: {"access":"read_write","binding":1,"element_size":8,"element_type":"i64","name":"out","set":0},
// CHECK-SAME: {"access":"read","binding":2,"element_size":1,"element_type":"i8","name":"text","set":0}],
// CHECK-SAME: "capabilities":["Shader","Int64"],
// CHECK-SAME: "extensions":[],"fault_binding":null,"full_subgroups":true,
// CHECK-SAME: "min_subgroup_size":0,"name":"everything","push_constant_bytes":52,"push_constants":[
// CHECK-SAME: {"kind":"base_workgroup","offset":0,"size":12,"type":"vector<3xi32>"},
// CHECK-SAME: {"kind":"grid_size","offset":12,"size":12,"type":"vector<3xi32>"},
// CHECK-SAME: {"kind":"length","name":"nodes","offset":24,"size":4,"type":"i32"},
// CHECK-SAME: {"kind":"length","name":"out","offset":28,"size":4,"type":"i32"},
// CHECK-SAME: {"kind":"length","name":"text","offset":32,"size":4,"type":"i32"},
// CHECK-SAME: {"kind":"scalar","name":"flag","offset":36,"size":4,"type":"i1"},
// CHECK-SAME: {"kind":"scalar","name":"seed","offset":40,"size":8,"type":"i64"},
// CHECK-SAME: {"kind":"scalar","name":"i","offset":48,"size":4,"type":"i32"}],
// CHECK-SAME: "shared_bytes":40,"widened_by":1,"workgroup_size":[32,2,1]}
!node = !vyre.struct<kind: i8, box: vector<3xf32>>
vyre.kernel @everything(%flag: i1, %nodes: !vyre.buffer<!node, uniform>, %seed: i64,
                        %out: !vyre.buffer<i64, read_write>, %text: !vyre.buffer<i8>, %i: i32)
    workgroup_size(32, 2) full_subgroups {
  %shared = vyre.array : !vyre.array<5 x i64, workgroup>
  %x = vyre.load %shared[%i] : !vyre.array<5 x i64, workgroup>
  %y = arith.muli %x, %seed : i64
  vyre.store %y, %out[%i] : !vyre.buffer<i64, read_write>
}

// CHECK-SAME: "fault_binding":1,"full_subgroups":false,"min_subgroup_size":0,"name":"looping","push_constant_bytes":36
// CHECK-SAME: {"kind":"loop_probe","offset":32,"size":4,"type":"i32"}]
vyre.kernel @looping(%out: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(64) {
  %i = vyre.global_id x
  scf.for %j = %i to %n step %n : i32 {
    vyre.store %j, %out[%j] : !vyre.buffer<i32, read_write>
  }
}

// CHECK-SAME: "target":"portable+int64+check_loops"}
