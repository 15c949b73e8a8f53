// RUN: round-trip.sh %s | FileCheck %s

// CHECK: module attributes {vyre.target = "desktop-int8+subgroup_size=32"}
module attributes {vyre.target = "desktop-int8+subgroup_size=32"} {
  // CHECK-LABEL: gpu.module @lowered
  // CHECK-SAME: #vyre.abi<names = ["out", "n"],
  // CHECK-SAME: signature = (!vyre.buffer<i32, read_write>, i64) -> (),
  // CHECK-SAME: workgroup_size = [8, 4, 1], full_subgroups = true,
  // CHECK-SAME: shared_bytes = 64, loops = checked>
  gpu.module @lowered attributes {vyre.abi = #vyre.abi<
      loops = checked, names = ["out", "n"], signature = (!vyre.buffer<i32, read_write>, i64) -> (),
      workgroup_size = [8, 4, 1], full_subgroups = true, shared_bytes = 64>} {
    // CHECK: gpu.func @bindings
    // CHECK-SAME: #vyre.binding<0, read>
    // CHECK-SAME: #vyre.binding<1, uniform>
    // CHECK-SAME: #vyre.binding<2, read_write>
    // CHECK-SAME: #vyre.binding<3, read_write, coherent = true>
    gpu.func @bindings(
        %a: memref<?xi32> {vyre.binding = #vyre.binding<0, read>},
        %b: memref<?xi32> {vyre.binding = #vyre.binding<1, uniform>},
        %c: memref<?xi32> {vyre.binding = #vyre.binding<2, read_write, coherent = false>},
        %d: memref<?xi32> {vyre.binding = #vyre.binding<3, read_write, coherent = true>}) kernel {
      gpu.return
    }
  }

  // CHECK-LABEL: @sized
  // CHECK-SAME: %data: !vyre.buffer<i8> {vyre.length_from = 1 : i32}
  vyre.kernel @sized(%data: !vyre.buffer<i8> {vyre.length_from = 1 : i32},
                     %length: !vyre.buffer<i32, uniform>) workgroup_size(1) {}

  // CHECK-LABEL: @explained
  // CHECK-SAME: -> (status: !vyre.buffer<i32>
  // CHECK-SAME: {vyre.status_input = 0 : i32, vyre.status_of = "decode.base64url"})
  vyre.program @explained(%in: !vyre.buffer<i32>) -> (status: !vyre.buffer<i32>
      {vyre.status_of = "decode.base64url", vyre.status_input = 0 : i32}) {
    vyre.return %in : !vyre.buffer<i32>
  }
}
