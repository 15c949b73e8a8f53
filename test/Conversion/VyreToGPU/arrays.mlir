// RUN: vyre-opt %s --convert-vyre-to-gpu --vyre-simplify | FileCheck %s

// Zeroing comes first, wherever the declaration is, since it needs a barrier.
// CHECK-LABEL: gpu.module @zeroed
// CHECK-SAME: shared_bytes = 512
// CHECK: workgroup(%[[SHARED:.*]] : memref<128xi32, #spirv.storage_class<Workgroup>>)
// CHECK-COUNT-2: memref.store %c0_i32, %[[SHARED]]
// CHECK-NEXT: vyre.barrier workgroup
// CHECK: scf.if
vyre.kernel @zeroed(%c: i1, %i: i32) workgroup_size(64) {
  scf.if %c {
    %shared = vyre.array : !vyre.array<128 x i32, workgroup>
    vyre.store %i, %shared[%i] : !vyre.array<128 x i32, workgroup>
  }
}

// CHECK-LABEL: gpu.module @left_as_it_is
// CHECK-SAME: shared_bytes = 8
// CHECK: workgroup(%{{.*}} : memref<2xi32,
// CHECK-NEXT: gpu.return
vyre.kernel @left_as_it_is() workgroup_size(64) {
  %0 = vyre.array uninit : !vyre.array<5 x i8, workgroup>
}

// CHECK-LABEL: gpu.func @in_rows
// CHECK-SAME: workgroup(%{{.*}} : memref<16x4xi32,
// CHECK: vector.store
vyre.kernel @in_rows(%i: i32) workgroup_size(1) {
  %shared = vyre.array uninit : !vyre.array<64 x i32, workgroup>
  vyre.store %i, %i, %i, %i, %shared[%i] : !vyre.array<64 x i32, workgroup>
}

// A private array is zeroed where it is declared, and needs no atomics.
// CHECK-LABEL: gpu.func @own
// CHECK-SAME: private(%[[OWN:.*]] : memref<2xi32, #spirv.storage_class<Function>>)
// CHECK: scf.if
// CHECK-COUNT-2: memref.store %c0_i32, %[[OWN]]
// CHECK-NOT: atomic_rmw
// CHECK: memref.load %[[OWN]]
// CHECK: memref.store %{{.*}}, %[[OWN]]
vyre.kernel @own(%c: i1, %i: i32, %x: i8) workgroup_size(1) {
  scf.if %c {
    %own = vyre.array : !vyre.array<8 x i8, private>
    vyre.store %x, %own[%i] : !vyre.array<8 x i8, private>
  }
}

// CHECK-LABEL: gpu.func @long_array
// CHECK: scf.while
// CHECK: memref.store %c0_i32
// CHECK-NOT: memref.store
vyre.kernel @long_array() workgroup_size(1) {
  %0 = vyre.array : !vyre.array<1000 x i32, private>
}

// CHECK-LABEL: gpu.module @table
// CHECK: memref.global "private" constant @[[TABLE:.*]] : memref<2xi32, {{.*}}> = dense<[513, 255]>
// CHECK: memref.get_global @[[TABLE]]
// CHECK: arith.cmpi ult, %{{.*}}, %c5_i32
vyre.kernel @table(%i: i32) workgroup_size(1) {
  %table = vyre.table dense<[1, 2, 0, 0, -1]> : tensor<5xi8>
  %x = vyre.load %table[%i] : !vyre.array<5 x i8, constant>
  %0 = vyre.shuffle %x from %i : i8
}
