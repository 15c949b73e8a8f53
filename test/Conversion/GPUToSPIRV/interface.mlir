// RUN: vyre-opt %s --vyre-to-gpu | vyre-opt --convert-vyre-gpu-to-spirv | FileCheck %s
// RUN: validate-kernels.sh %s

!words = !vyre.buffer<i32, read_write>

// CHECK-LABEL: spirv.module @bindings Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []>
// CHECK-SAME: vyre.abi = #vyre.abi<names = ["in", "unused", "options", "out"]
// CHECK-DAG: spirv.GlobalVariable @binding0 bind(0, 0) {non_writable} : {{.*}}rtarray<i32, stride=4> [0])>, StorageBuffer>
// CHECK-DAG: spirv.GlobalVariable @binding2 bind(0, 2) : {{.*}}array<1024 x vector<4xi32>, stride=16> [0])>, Uniform>
// CHECK-DAG: spirv.GlobalVariable @binding3 bind(0, 3) {restrict}
// CHECK-DAG: spirv.GlobalVariable @push_constants : {{.*}}(i32 [0], i32 [4], {{.*}}, i32 [36])>, PushConstant>
// CHECK-DAG: spirv.GlobalVariable @[[LOCAL:.*]] built_in("LocalInvocationId")
// CHECK: spirv.func @bindings() "None"
// CHECK: spirv.EntryPoint "GLCompute" @bindings, @[[LOCAL]]{{$}}
// CHECK-NEXT: spirv.ExecutionMode @bindings "LocalSize", 8, 4, 2
vyre.kernel @bindings(%in: !vyre.buffer<i32>, %unused: !words,
                      %options: !vyre.buffer<i32, uniform>, %out: !words) workgroup_size(8, 4, 2) {
  %i = vyre.local_id x
  %x = vyre.load %in[%i] : !vyre.buffer<i32>
  %y = vyre.load %options[%x] : !vyre.buffer<i32, uniform>
  vyre.store %y, %out[%i] : !words
}

// CHECK-LABEL: spirv.module @arrays
// CHECK: spirv.GlobalVariable @shared : !spirv.ptr<!spirv.array<8 x i32>, Workgroup>
// CHECK-DAG: spirv.Variable : !spirv.ptr<!spirv.array<4 x i32>, Function>
// CHECK-DAG: %[[VALUES:.*]] = spirv.Constant dense<[7, 8, 9]>
// CHECK: spirv.Variable init(%[[VALUES]]) : !spirv.ptr<!spirv.array<3 x i32>, Function>
vyre.kernel @arrays(%i: i32) workgroup_size(1) {
  %shared = vyre.array : !vyre.array<8 x i32, workgroup>
  %own = vyre.array : !vyre.array<4 x i32, private>
  %table = vyre.table dense<[7, 8, 9]> : tensor<3xi32>
  %x = vyre.load %table[%i] : !vyre.array<3 x i32, constant>
  vyre.store %x, %shared[%i] : !vyre.array<8 x i32, workgroup>
  vyre.store %x, %own[%i] : !vyre.array<4 x i32, private>
}

// The names of the compiler's variables are not reserved.
// CHECK-LABEL: spirv.module @push_constants
// CHECK: spirv.EntryPoint "GLCompute" @push_constants
vyre.kernel @push_constants(%out: !words, %i: i32) workgroup_size(1) {
  vyre.store %i, %out[%i] : !words
}

// CHECK-LABEL: spirv.module @largest_table
vyre.kernel @largest_table(%out: !words, %i: i32) workgroup_size(1) {
  %table = vyre.table dense<1> : tensor<1024xi32>
  %x = vyre.load %table[%i] : !vyre.array<1024 x i32, constant>
  vyre.store %x, %out[%i] : !words
}

// CHECK-LABEL: spirv.module @shortest_table
vyre.kernel @shortest_table(%out: !words, %i: i32) workgroup_size(1) {
  %table = vyre.table dense<1> : tensor<1xi32>
  %x = vyre.load %table[%i] : !vyre.array<1 x i32, constant>
  vyre.store %x, %out[%i] : !words
}
