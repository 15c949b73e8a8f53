// CHECK: OpVariable {{.*}} Function %uint_100
// CHECK: OpLoopMerge
// CHECK-NOT: OpStore
// CHECK: OpFunctionEnd
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @k() "None" {
    %hundred = spirv.Constant 100 : i32
    %again = spirv.Constant false
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %again, ^body, ^merge
    ^body:
      %variable = spirv.Variable init(%hundred) : !spirv.ptr<i32, Function>
      spirv.Branch ^next
    ^next:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
  spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
