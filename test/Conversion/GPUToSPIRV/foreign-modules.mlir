// RUN: vyre-opt %s --convert-vyre-gpu-to-spirv --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s

// CHECK: gpu.module @not_ours
// CHECK-NEXT: gpu.func @k
gpu.module @not_ours {
  gpu.func @k() kernel { gpu.return }
}

// -----

#abi = #vyre.abi<names = [], signature = () -> (), workgroup_size = [1, 1, 1],
                 full_subgroups = false, shared_bytes = 0, loops = none>
// expected-error @+1 {{expected one gpu.func}}
gpu.module @empty attributes {vyre.abi = #abi} {}

// -----

#abi = #vyre.abi<names = [], signature = () -> (), workgroup_size = [1, 1, 1],
                 full_subgroups = false, shared_bytes = 0, loops = none>
gpu.module @float_argument attributes {vyre.abi = #abi} {
  // expected-error @+1 {{the kernel does not follow vyre's ABI}}
  gpu.func @k(%x: f32) kernel { gpu.return }
}

// -----

#abi = #vyre.abi<names = [], signature = () -> (), workgroup_size = [1, 1, 1],
                 full_subgroups = false, shared_bytes = 0, loops = none>
gpu.module @no_storage_class attributes {vyre.abi = #abi} {
  // expected-error @+1 {{the kernel does not follow vyre's ABI}}
  gpu.func @k(%data: memref<?xi32> {vyre.binding = #vyre.binding<0, read>}) kernel { gpu.return }
}

// -----

#abi = #vyre.abi<names = [], signature = () -> (), workgroup_size = [1, 1, 1],
                 full_subgroups = false, shared_bytes = 0, loops = none>
gpu.module @not_expanded attributes {vyre.abi = #abi} {
  gpu.func @k(%n: i32) kernel {
    // expected-error @+1 {{failed to legalize operation 'vyre.divu'}}
    %0 = vyre.divu %n, %n : i32
    gpu.return
  }
}
