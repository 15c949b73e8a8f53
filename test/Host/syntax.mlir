// RUN: round-trip.sh %s | FileCheck %s
// RUN: vyre-opt %s --convert-vyre-host-to-runtime | FileCheck %s --check-prefix=CALLS

vyre.kernel @fill(%out: !vyre.buffer<vector<2xf32>, read_write>, %value: f32) workgroup_size(1) {}

// CHECK-LABEL: @calls
func.func @calls(%pairs: memref<?x2xf32>, %value: f32, %groups: index, %words: memref<8xindex, 1>) -> index {
  // CHECK: vyre.invoke @fill grid(%arg2, %arg2) (%arg0, %arg1 : memref<?x2xf32>, f32) {min_subgroup_size = 4 : i32}
  vyre.invoke @fill grid(%groups, %groups) (%pairs, %value : memref<?x2xf32>, f32) {min_subgroup_size = 4 : i32}
  // CHECK: = vyre.invoke_op "scan.prefix_sum"(values = %arg3 : memref<8xindex, 1>) outs(sums = %arg3 : memref<8xindex, 1>) flags {exclusive}
  %n = vyre.invoke_op "scan.prefix_sum"(values = %words : memref<8xindex, 1>)
      outs(sums = %words : memref<8xindex, 1>) flags {exclusive}
  vyre.invoke_op "scan.prefix_sum"(values = %words : memref<8xindex, 1>)
      outs(sums = %words : memref<8xindex, 1>) flags {exclusive}
  return %n : index
}

// One bundle serves all three calls, and one program both scans.
// CALLS-NOT:     vyre.
// CALLS:         func.func @calls({{.*}}memref<8xindex>) -> index
// CALLS-COUNT-3: llvm.call @vyreHostQueue
// CALLS:         llvm.mlir.global private constant @vyre_bundle(
// CALLS-NOT:     @vyre_bundle
// CALLS:         ("scan.prefix_sum\00")
// CALLS-NOT:     scan.prefix_sum
