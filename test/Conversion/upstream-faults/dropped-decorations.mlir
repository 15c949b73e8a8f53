// Upstream loses the decorations of a gpu.func's arguments, and a workgroup size
// that is a specialisation constant. Ours are on the globals, and literal.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/dropped-decorations.mlir | FileCheck %S/Inputs/dropped-decorations.mlir

// RUN: validate-kernels.sh %s > %t
// RUN: not grep OpSpecConstant %t
// RUN: FileCheck %s < %t
// CHECK: OpExecutionMode %copies LocalSize 8 4 2
// CHECK-DAG: OpDecorate %binding0 NonWritable
// CHECK-DAG: OpDecorate %binding1 Restrict
// CHECK-DAG: OpDecorate %binding1 Coherent

vyre.kernel @copies(%in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>)
    workgroup_size(8, 4, 2) {
  %i = vyre.local_index
  %x = vyre.load %in[%i] : !vyre.buffer<i32>
  vyre.store %x, %out[%i] : !vyre.buffer<i32, read_write>
  vyre.fence device
}
