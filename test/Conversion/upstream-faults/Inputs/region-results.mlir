// CHECK: error: {{.*}}Id is 0
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @k() "None" {
    %one = spirv.Constant 1 : i32
    %holds = spirv.Constant false
    %first = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%one : i32)
    ^header(%now: i32):
      %chosen = spirv.mlir.selection -> i32 {
        spirv.BranchConditional %holds, ^then, ^else
      ^then:
        spirv.Branch ^join(%one : i32)
      ^else:
        spirv.Branch ^join(%now : i32)
      ^join(%either: i32):
        spirv.mlir.merge %either : i32
      }
      spirv.BranchConditional %holds, ^next, ^merge
    ^next:
      spirv.Branch ^header(%chosen : i32)
    ^merge:
      spirv.mlir.merge %now : i32
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
  spirv.ExecutionMode @k "LocalSize", 1, 1, 1
}
