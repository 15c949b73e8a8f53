// RUN: vyre-opt %s --vyre-set-target | FileCheck %s -DTARGET=portable
// RUN: vyre-opt %s --vyre-set-target=target=desktop-int8 | FileCheck %s -DTARGET=desktop-int8
// CHECK: module attributes {vyre.target = "[[TARGET]]"}

// RUN: not vyre-opt %s --vyre-set-target=target=laptop 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown target 'laptop'

// Once kernels are lowered, the target may be respelled but not changed.
// RUN: vyre-opt %s --convert-vyre-to-gpu -o %t
// RUN: vyre-opt %t --vyre-set-target=target=portable+int8+int64 \
// RUN:   | FileCheck %s -DTARGET=portable+int8+int64
// RUN: not vyre-opt %t --vyre-set-target 2>&1 | FileCheck %s --check-prefix=LOWERED
// LOWERED: error: the module is already lowered for 'portable+int64+int8', not 'portable'

module attributes {vyre.target = "portable+int64+int8"} {
  vyre.kernel @k() workgroup_size(1) {}
}
