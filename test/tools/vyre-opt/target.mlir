// --target applies before any pass, wherever it stands, and overrides the module's.
// RUN: vyre-opt %s --vyre-to-spirv | FileCheck %s --check-prefix=OWN
// RUN: vyre-opt %s --vyre-to-spirv --target desktop-int64 | FileCheck %s --check-prefix=GIVEN
// OWN: vyre.target = "portable+int64"
// OWN: [Shader, Int64]
// GIVEN: vyre.target = "desktop-int64"
// GIVEN: [Shader]

// RUN: rm -f %t
// RUN: not vyre-opt %s --target laptop -o %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not test -e %t
// UNKNOWN: {{^}}vyre-opt: error: unknown target 'laptop': the targets are portable and desktop

// RUN: not vyre-opt %s --target portable --target desktop 2>&1 | FileCheck %s --check-prefix=TWO
// TWO: error: only a bundle can have several targets

module attributes {vyre.target = "portable+int64"} {
  vyre.kernel @square(%out: !vyre.buffer<i64, read_write>, %i: i32, %x: i64) workgroup_size(1) {
    %0 = arith.muli %x, %x : i64
    vyre.store %0, %out[%i] : !vyre.buffer<i64, read_write>
  }
}
