// Upstream lowers a vector.load from scalars by casting a pointer, which Vulkan
// forbids. We bind the buffer twice, and must say so if it is written.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/vector-load.mlir | FileCheck %S/Inputs/vector-load.mlir

// RUN: validate-kernels.sh %s > %t
// RUN: not grep -e Restrict -e 'OpBitcast %_ptr' %t
// RUN: FileCheck %s --check-prefix=BINARY < %t
// BINARY-DAG: OpDecorate %[[ONE:binding0[_0-9]*]] Binding 0
// BINARY-DAG: OpDecorate %[[OTHER:binding0[_0-9]*]] Binding 0
// BINARY-DAG: OpDecorate %[[ONE]] Aliased
// BINARY-DAG: OpDecorate %[[OTHER]] Aliased
// BINARY: OpLoad %v4uint

// What is stored through one view is loaded through the other.
// RUN: %run %s --grid 1 --input data=4,2,3,4,5,6,7,8 | FileCheck %s
// CHECK: data = [4, 2, 3, 4, 8, 7, 4, 5]

!words = !vyre.buffer<i32, read_write>
vyre.kernel @reverses(%data: !words) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %first = vyre.load %data[%zero] : !words
  vyre.store %first, %data[%five] : !words
  %a, %b, %c, %d = vyre.load %data[%first] : !words
  vyre.store %d, %c, %b, %a, %data[%first] : !words
}
