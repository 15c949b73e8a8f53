// RUN: vyre-opt %s --convert-vyre-to-gpu | FileCheck %s
// RUN: vyre-opt %s --convert-vyre-to-gpu --emit-bytecode | vyre-opt | FileCheck %s
// RUN: vyre-translate %s --vyre-reflect | python3 -m json.tool --compact --sort-keys | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: gpu.module @talks
// CHECK-SAME:    vyre.messages = [#vyre.message<text = "%d %g", types = [i64, f32], location = "{{.*}}log.mlir:[[@LINE+9]]:3">,
// CHECK-SAME:    #vyre.message<text = "no", types = [], location = "{{.*}}", is_assertion = true>]
// CHECK:       gpu.func @talks({{.*}}#vyre.binding<1, read_write>
// JSON:      "log":{"binding":1,"messages":[{"kind":"print",{{[^}]*}}"text":"%d %g","types":["i64","f32"]},{"kind":"assert",
// JSON-SAME: {"kind":"log_length","offset":28,
// JSON-SAME: {"kind":"scalar","name":"n","offset":32,
// JSON-SAME: {"kind":"first_message","offset":48,
vyre.kernel @talks(%n: i64, %x: f32, %holds: i1, %in: !vyre.buffer<i32>) workgroup_size(1) {
  // The log follows the kernel's own buffers.
  gpu.printf "%d %g", %n, %x : i64, f32
  cf.assert %holds, "no"
}

// CHECK-LABEL: gpu.module @silent
// CHECK-NOT:     vyre.messages
// CHECK:       gpu.func @silent(%arg0: i32, %arg1: i32, %arg2: i32, %arg3: i32, %arg4: i32, %arg5: i32)
vyre.kernel @silent() workgroup_size(1) {}
