// RUN: vyre-opt %s --vyre-to-gpu | FileCheck %s --check-prefixes=CHECK,GPU \
// RUN:   --implicit-check-not='{{vyre\.(kernel|func|call|var|if|loop|load|store|map)}}' \
// RUN:   --implicit-check-not='{{scf\.for|arith\.divsi|@unused}}'
// RUN: vyre-opt %s --vyre-to-spirv | FileCheck %s --check-prefixes=CHECK,SPIRV \
// RUN:   --implicit-check-not='{{gpu\.|scf\.|memref|unrealized|@unused}}'
// RUN: validate-kernels.sh %s
// RUN: validate-kernels.sh %s --target desktop+check_loops

// Threads do not change the output.
// RUN: vyre-opt %s --vyre-to-spirv -o %t
// RUN: vyre-opt %s --vyre-to-spirv --mlir-disable-threading | cmp %t -

!longs = !vyre.buffer<i64>

// GPU: gpu.module @quotient
// GPU: scf.while
// GPU-NOT: : i64
// SPIRV: spirv.module @quotient
// SPIRV: spirv.mlir.loop
vyre.kernel @quotient(%out: !vyre.buffer<i64, read_write>, %x: i64, %y: i64) workgroup_size(1) {
  %i = vyre.global_id x
  %q = vyre.call @divide(%x, %y) : (i64, i64) -> i64
  vyre.store %q, %out[%i] : !vyre.buffer<i64, read_write>
}

vyre.func @divide(%x: i64, %y: i64) -> i64 {
  %same = arith.cmpi eq, %x, %y : i64
  vyre.if %same { vyre.return %x : i64 }
  %q = arith.divsi %x, %y : i64
  vyre.return %q : i64
}

// A private kernel that nothing dispatches goes before it is held to the target.
vyre.kernel private @unused() workgroup_size(4096) {}

// The plan stays beside the lowered kernels.
// GPU: gpu.module @map
// SPIRV: spirv.module @map
// CHECK: vyre.program @halve
// CHECK: %[[NEW:.*]] = vyre.alloc uninit
// CHECK: vyre.dispatch @map[%{{.*}}](%in, inout %[[NEW]], %by)
vyre.program @halve(%in: !longs, %by: i64) -> !longs {
  %0 = vyre.map %in : !longs -> !longs {
  ^bb0(%x: i64):
    %q = vyre.call @divide(%x, %by) : (i64, i64) -> i64
    vyre.yield %q : i64
  }
  vyre.return %0 : !longs
}
