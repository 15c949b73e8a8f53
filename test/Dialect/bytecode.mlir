// Every type and attribute of the dialect, as version 1 wrote them. That file
// must always load.
// RUN: round-trip.sh %s | FileCheck %s
// RUN: basenc --base16 --decode %S/Inputs/version-1.hex > %t
// RUN: vyre-opt %t | FileCheck %s

// The last of these bytes is the version, doubled, plus 1.
// RUN: sed s/050107070303/050107070307/ %S/Inputs/version-1.hex | basenc --base16 --decode > %t
// RUN: fails.sh vyre-opt %t | FileCheck %s --check-prefix=LATER
// LATER: the bytecode has version 3 of the vyre dialect, and this vyre reads up to 2

// CHECK:      test.abi = #vyre.abi<names = ["out"], signature = (!vyre.buffer<i8, read_write>) -> (), workgroup_size = [2, 3, 4], full_subgroups = true, shared_bytes = 300, loops = checked, widened_by = 4>
// CHECK-SAME: test.array = !vyre.array<70000 x !vyre.struct<tag: i1, box: vector<4xf32>>, private>
// CHECK-SAME: test.binding = #vyre.binding<5, uniform, coherent = true>
// CHECK-SAME: test.var = !vyre.var<i64>
// CHECK:      vyre.kernel private @stored(%in: !vyre.buffer<f32>) workgroup_size(8) full_subgroups
module attributes {
  test.abi = #vyre.abi<names = ["out"], signature = (!vyre.buffer<i8, read_write>) -> (),
      workgroup_size = [2, 3, 4], full_subgroups = true, shared_bytes = 300, loops = checked,
      widened_by = 4>,
  test.array = !vyre.array<70000 x !vyre.struct<tag: i1, box: vector<4xf32>>, private>,
  test.binding = #vyre.binding<5, uniform, coherent = true>,
  test.var = !vyre.var<i64>
} {
  vyre.kernel private @stored(%in: !vyre.buffer<f32>) workgroup_size(8) full_subgroups {}
}
