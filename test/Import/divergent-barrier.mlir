// An imported kernel gets the same checks as any other.
// RUN: fails.sh vyre-translate %s --vyre-to-spirv | FileCheck %s

gpu.module @kernels {
  gpu.func @leavesEarly(%n: index) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %i = gpu.thread_id x
    %isPast = arith.cmpi uge, %i, %n : index
    cf.cond_br %isPast, ^leave, ^wait
  ^wait:
    // CHECK: divergent-barrier.mlir:[[@LINE+1]]:5: error: only some invocations of the workgroup might reach this barrier
    gpu.barrier
    cf.br ^leave
  ^leave:
    gpu.return
  }
}
