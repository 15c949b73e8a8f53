// Upstream gives an atomic an ordering but no memory to order, which Vulkan
// forbids. Its emulation of narrow stores does too. Ours are relaxed.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/atomic-semantics.mlir | FileCheck %S/Inputs/atomic-semantics.mlir

// RUN: validate-kernels.sh %s | FileCheck %s --check-prefix=BINARY
// BINARY: OpAtomicIAdd %uint %{{[0-9]+}} %uint_1 %uint_0
// BINARY-COUNT-4: OpAtomic{{And|Or}} %uint %{{[0-9]+}} %uint_1 %uint_0

// RUN: %run %s --target portable --grid 1 --input given=1,2,3,4,5 --size sum=1 \
// RUN:   --input bytes=9,9,9,9,9 --input halves=9,9,9 | FileCheck %s
// CHECK: sum = [15]
// CHECK: bytes = [1, 2, 3, 4, 5]
// CHECK: halves = [1, 2, 3]

vyre.kernel @updates(%given: !vyre.buffer<i32>, %sum: !vyre.buffer<i32, read_write>,
                     %bytes: !vyre.buffer<i8, read_write>, %halves: !vyre.buffer<i16, read_write>)
    workgroup_size(16) {
  %zero = arith.constant 0 : i32
  %i = vyre.global_id x
  %x = vyre.load %given[%i] : !vyre.buffer<i32>
  %0 = vyre.atomic add %sum[%zero], %x : !vyre.buffer<i32, read_write>
  %byte = arith.trunci %x : i32 to i8
  %half = arith.trunci %x : i32 to i16
  vyre.store %byte, %bytes[%i] : !vyre.buffer<i8, read_write>
  vyre.store %half, %halves[%i] : !vyre.buffer<i16, read_write>
}
