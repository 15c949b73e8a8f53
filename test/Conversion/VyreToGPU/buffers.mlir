// DEFINE: %{convert} = vyre-opt %s --convert-vyre-to-gpu --vyre-simplify
// RUN: %{convert} --target portable+int64+int64_atomics | FileCheck %s --check-prefixes=CHECK,WORDS
// RUN: %{convert} --target desktop+int64_atomics | FileCheck %s --check-prefixes=CHECK,BYTES

!words = !vyre.buffer<i32, read_write>

// CHECK-LABEL: gpu.func @guarded
// CHECK-SAME: %[[LENGTH:[a-z0-9]+]]: i32, %[[I:[a-z0-9]+]]: i32) kernel
// CHECK: %[[INSIDE:.*]] = arith.cmpi ult, %[[I]], %[[LENGTH]]
// CHECK: %[[X:.*]] = scf.if %[[INSIDE]]
// CHECK:   memref.load
// CHECK: } else {
// CHECK-NEXT: scf.yield %c0_i32
// CHECK: scf.if %[[INSIDE]] {
// CHECK:   memref.store %[[X]]
vyre.kernel @guarded(%data: !words, %i: i32) workgroup_size(1) {
  %x = vyre.load %data[%i] : !words
  vyre.store %x, %data[%i] : !words
}

// A run is one access if it is aligned and whole, and else one for each element.
// CHECK-LABEL: gpu.func @any_index
// CHECK-SAME: memref<?xi32, {{[^ ]*}}> {vyre.binding = #vyre.binding<0, read_write>}
// CHECK-SAME: memref<?x4xi32, {{.*}}> {vyre.binding = #vyre.binding<0, read_write>}
// CHECK: arith.andi %{{.*}}, %c3_i32
// CHECK: scf.if
// CHECK:   vector.store {{.*}} vector<4xi32>
// CHECK: } else {
// CHECK-COUNT-4: memref.store
vyre.kernel @any_index(%data: !words, %i: i32) workgroup_size(1) {
  vyre.store %i, %i, %i, %i, %data[%i] : !words
}

// CHECK-LABEL: gpu.func @aligned_index
// CHECK-NOT: arith.andi
// CHECK: vector.store
vyre.kernel @aligned_index(%data: !words, %i: i32) workgroup_size(1) {
  %four = arith.constant 4 : i32
  %first = arith.muli %i, %four : i32
  vyre.store %i, %i, %i, %i, %data[%first] : !words
}

// Another invocation may store to the same word.
// CHECK-LABEL: gpu.func @one_byte
// WORDS-NOT: memref.store
// WORDS: memref.atomic_rmw andi
// WORDS-NEXT: memref.atomic_rmw ori
// BYTES: memref.store {{.*}} : memref<?xi8,
vyre.kernel @one_byte(%data: !vyre.buffer<i8, read_write>, %i: i32, %x: i8) workgroup_size(1) {
  vyre.store %x, %data[%i] : !vyre.buffer<i8, read_write>
}

// A byte that is only moved leaves its bounds check as a byte.
// CHECK-LABEL: gpu.func @moved_byte
// BYTES: scf.if {{.*}} -> (i8)
// BYTES-NEXT: index_castui
// BYTES-NEXT: memref.load
vyre.kernel @moved_byte(%data: !vyre.buffer<i8, read_write>, %i: i32, %j: i32) workgroup_size(1) {
  %x = vyre.load %data[%i] : !vyre.buffer<i8, read_write>
  vyre.store %x, %data[%j] : !vyre.buffer<i8, read_write>
}

// An aligned word of bytes is one load, even where it crosses the end.
// CHECK-LABEL: gpu.func @word_of_bytes
// CHECK: memref.load
// CHECK-NOT: memref.load
// CHECK: memref.store
vyre.kernel @word_of_bytes(%data: !vyre.buffer<i8>, %out: !words, %i: i32) workgroup_size(1) {
  %four = arith.constant 4 : i32
  %first = arith.muli %i, %four : i32
  %x = vyre.load_words %data[%first] : !vyre.buffer<i8> -> i32
  vyre.store %x, %out[%i] : !words
}

// CHECK-LABEL: gpu.func @four_bytes
// CHECK-NOT: atomic_rmw
// CHECK: memref.store {{.*}} : memref<?xi32,
// CHECK-NEXT: } else {
vyre.kernel @four_bytes(%data: !vyre.buffer<i8, read_write>, %i: i32) workgroup_size(1) {
  vyre.store_words %i, %data[%i] : i32 -> !vyre.buffer<i8, read_write>
}

// CHECK-LABEL: gpu.func @whole_struct
// CHECK-COUNT-2: vector.load {{.*}} vector<4xi32>
// CHECK-NOT: .load
// CHECK: vyre.pack
!node = !vyre.struct<kind: i32, box: vector<4xf32>>
vyre.kernel @whole_struct(%nodes: !vyre.buffer<!node>, %i: i32) workgroup_size(1) {
  %node = vyre.load %nodes[%i] : !vyre.buffer<!node>
  %0 = vyre.shuffle %node from %i : !node
}

// CHECK-LABEL: gpu.func @atomics
// CHECK: scf.if
// CHECK: memref.atomic_rmw mins
// CHECK: memref.atomic_rmw ori %c0_i32
// CHECK: memref.atomic_rmw assign
// CHECK: vyre.memref_compare_exchange
// CHECK: memref.atomic_rmw addi {{.*}} memref<?xi64,
vyre.kernel @atomics(%data: !words, %longs: !vyre.buffer<i64, read_write>, %i: i32, %long: i64)
    workgroup_size(1) {
  %0 = vyre.atomic mins %data[%i], %i : !words
  %1 = vyre.atomic_load %data[%i] : !words
  vyre.atomic_store %i, %data[%i] : !words
  %2 = vyre.compare_exchange %data[%i], %0, %1 : !words
  %3 = vyre.atomic add %longs[%i], %long : !vyre.buffer<i64, read_write>
}
