// DEFINE: %{import} = vyre-opt %s --convert-gpu-to-vyre --target
// RUN: %{import} portable+subgroup_size=32 | FileCheck %s --check-prefix=WIDE --implicit-check-not=vyre.barrier
// RUN: %{import} portable | FileCheck %s --check-prefix=UNKNOWN
// RUN: %{import} portable+subgroup_size=8 --verify-diagnostics
// RUN: vyre-translate %s --vyre-to-bundle -o %t.vyre
// RUN: fails.sh vyre-run %t.vyre --device swiftshader --entry first_warp --grid 1 --size arg0=64 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// RUN: fails.sh vyre-run %s --device interpreter --subgroup-size 8 --target portable \
// RUN:   --entry first_warp --grid 1 --size arg0=64 | FileCheck %s --check-prefix=REFUSED
// REFUSED: kernel 'first_warp' needs subgroups of at least 32

gpu.module @kernels {
  // WIDE-LABEL: vyre.kernel @all_warps
  // WIDE:         vyre.shuffle
  // The kernel finds out whether the device's subgroups will do.
  // UNKNOWN-LABEL: vyre.kernel @all_warps
  // UNKNOWN-NOT:     vyre.min_subgroup_size
  // UNKNOWN:         scf.for
  // UNKNOWN:           vyre.shuffle
  // UNKNOWN-NEXT:      scf.yield
  // UNKNOWN-NEXT:    } else {
  // UNKNOWN:           vyre.barrier workgroup
  gpu.func @all_warps(%data: memref<64xi32>, %trips: i32)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %i = gpu.thread_id x
    scf.for %offset = %one to %trips step %one : i32 {
      %mine = memref.load %data[%i] : memref<64xi32>
      %theirs, %valid = gpu.shuffle xor %mine, %offset, %width : i32
      memref.store %theirs, %data[%i] : memref<64xi32>
    }
    gpu.return
  }

  // WIDE-LABEL: vyre.kernel @first_warp
  // WIDE:         vyre.shuffle
  // UNKNOWN:    vyre.kernel @first_warp{{.*}} attributes {vyre.min_subgroup_size = 32 : i32}
  gpu.func @first_warp(%data: memref<64xi32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c32 = arith.constant 32 : index
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %i = gpu.thread_id x
    %isFirst = arith.cmpi ult, %i, %c32 : index
    // expected-note @+1 {{only some threads of the block might reach a subgroup op in here}}
    scf.if %isFirst {
      %mine = memref.load %data[%i] : memref<64xi32>
      // expected-error @+1 {{needs subgroups of 32 lanes, and the target's have at most 8}}
      %theirs, %valid = gpu.shuffle xor %mine, %one, %width : i32
      memref.store %theirs, %data[%i] : memref<64xi32>
    }
    gpu.return
  }

  // Any subgroup is as wide as itself.
  // UNKNOWN-LABEL: vyre.kernel @own_width
  // UNKNOWN-NOT:     vyre.{{barrier|min_subgroup_size}}
  gpu.func @own_width(%data: memref<64xi32>, %x: i32)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %size = gpu.subgroup_size : index
    %width = arith.index_cast %size : index to i32
    %i = gpu.thread_id x
    %theirs, %valid = gpu.shuffle down %x, %x, %width : i32
    memref.store %theirs, %data[%i] : memref<64xi32>
    gpu.return
  }
}
