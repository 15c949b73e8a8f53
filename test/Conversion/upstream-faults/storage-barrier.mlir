// Upstream's gpu.barrier orders only workgroup memory, so an invocation may miss
// what its neighbour wrote to a buffer.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/storage-barrier.mlir | FileCheck %S/Inputs/storage-barrier.mlir

// RUN: validate-kernels.sh %s | FileCheck %s --check-prefix=BINARY
// BINARY: OpDecorate %binding1 Coherent
// AcquireRelease (8), UniformMemory (64) and WorkgroupMemory (256).
// BINARY: OpControlBarrier %uint_2 %uint_2 %uint_328

// RUN: %run %s --grid 1 --input given=5,6,7 --size mail=256 --size out=3 | FileCheck %s
// CHECK: out = [5, 6, 7]

!words = !vyre.buffer<i32, read_write>
vyre.kernel @mirrors(%given: !vyre.buffer<i32>, %mail: !words, %out: !words) workgroup_size(256) {
  %last = arith.constant 255 : i32
  %me = vyre.local_id x
  %opposite = arith.subi %last, %me : i32
  %sent = vyre.load %given[%opposite] : !vyre.buffer<i32>
  vyre.store %sent, %mail[%me] : !words
  vyre.barrier
  %received = vyre.load %mail[%opposite] : !words
  vyre.store %received, %out[%me] : !words
}
