// RUN: vyre-opt %s --vyre-to-spirv --target desktop+float16+matrices | FileCheck %s
// RUN: %if current-spirv-val %{ validate-kernels.sh %s --target desktop+float16+matrices %}

// The f32 is not narrowed.
// CHECK:     spirv.module @contraction Logical Vulkan
// CHECK:     spirv.KHR.CooperativeMatrixMulAdd
// CHECK:     spirv.module @contraction_{{.*}} Logical GLSL450
// CHECK-NOT: Cooperative
func.func @products(%a: tensor<40x50xf16>, %b: tensor<50x60xf16>, %c: tensor<40x60xf32>,
                    %d: tensor<60x60xf32>) -> tensor<40x60xf32> {
  %x = linalg.matmul ins(%a, %b : tensor<40x50xf16>, tensor<50x60xf16>) outs(%c : tensor<40x60xf32>) -> tensor<40x60xf32>
  %y = linalg.matmul ins(%x, %d : tensor<40x60xf32>, tensor<60x60xf32>) outs(%c : tensor<40x60xf32>) -> tensor<40x60xf32>
  return %y : tensor<40x60xf32>
}
