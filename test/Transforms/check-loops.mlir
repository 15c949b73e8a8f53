// DEFINE: %{check} = vyre-opt %s --convert-vyre-to-gpu --vyre-check-loops
// RUN: %{check} | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=atomic_rmw
// RUN: %{check} --target portable+check_loops | FileCheck %s --check-prefixes=CHECK,PROBED

// A second run adds no second probe.
// RUN: %{check} --vyre-check-loops --target portable+check_loops \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PROBED

// CHECK-LABEL: gpu.module @straight
// CHECK-SAME: loops = none
// CHECK-NOT: scf.while
vyre.kernel @straight() workgroup_size(64) {}

// The fault flag is bound after the buffers, even those that are not used.
// CHECK-LABEL: gpu.module @looping
// PLAIN-SAME: loops = unchecked
// PROBED-SAME: loops = checked
// PROBED: gpu.func @looping({{.*}}, %[[TRIPS:[a-z0-9]+]]: i32, %[[FAULT:[a-z0-9]+]]: memref
// PROBED-SAME: #vyre.binding<2, read_write>
// CHECK: scf.while
// PROBED: %[[LAST:.*]]:2 = scf.while
// PROBED-NEXT: arith.cmpi ult, %{{.*}}, %[[TRIPS]]
// PROBED: %[[CUT:.*]] = arith.cmpi ne, %[[LAST]]#0
// PROBED: scf.if %[[CUT]]
// PROBED: memref.atomic_rmw ori %c1_i32{{.*}}, %[[FAULT]]
// CHECK-NOT: scf.while
vyre.kernel @looping(%a: !vyre.buffer<i32>, %c: i1, %b: !vyre.buffer<i32>) workgroup_size(64) {
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
}
