// RUN: vyre-opt %s --convert-vyre-to-gpu --convert-vyre-gpu-to-spirv | FileCheck %s
// RUN: validate-kernels.sh %s

// Values pass through variables, so no block has arguments.
// CHECK-LABEL: spirv.func @doubles
// CHECK: %[[CARRIED:.*]] = spirv.Variable
// CHECK-NEXT: %[[FORWARDED:.*]] = spirv.Variable
// CHECK-NEXT: spirv.Store "Function" %[[CARRIED]]
// CHECK-NEXT: spirv.mlir.loop {
// CHECK-NEXT:   spirv.Branch ^[[HEADER:bb[0-9]+]]
// CHECK-NEXT: ^[[HEADER]]:
// CHECK-NEXT:   spirv.Branch ^[[TEST:bb[0-9]+]]
// CHECK-NEXT: ^[[TEST]]:
// CHECK-NEXT:   %[[NOW:.*]] = spirv.Load "Function" %[[CARRIED]]
// CHECK-NEXT:   %[[MORE:.*]] = spirv.ULessThan %[[NOW]]
// CHECK-NEXT:   spirv.Store "Function" %[[FORWARDED]], %[[NOW]]
// CHECK-NEXT:   spirv.BranchConditional %[[MORE]], ^[[BODY:bb[0-9]+]], ^[[MERGE:bb[0-9]+]]
// CHECK-NEXT: ^[[BODY]]:
// CHECK:        %[[NEXT:.*]] = spirv.IAdd
// CHECK-NEXT:   spirv.Store "Function" %[[CARRIED]], %[[NEXT]]
// CHECK-NEXT:   spirv.Branch ^[[CONTINUE:bb[0-9]+]]
// CHECK-NEXT: ^[[CONTINUE]]:
// CHECK-NEXT:   spirv.Branch ^[[HEADER]]
// CHECK-NEXT: ^[[MERGE]]:
// CHECK-NEXT:   spirv.mlir.merge
// CHECK-NEXT: }
// CHECK-NEXT: spirv.Load "Function" %[[FORWARDED]]
vyre.kernel @doubles(%out: !vyre.buffer<i32, read_write>, %start: i32, %bound: i32)
    workgroup_size(1) {
  %last = scf.while (%now = %start) : (i32) -> i32 {
    %more = arith.cmpi ult, %now, %bound : i32
    scf.condition(%more) %now : i32
  } do {
  ^bb0(%now: i32):
    %next = arith.addi %now, %now : i32
    scf.yield %next : i32
  }
  vyre.store %last, %out[%start] : !vyre.buffer<i32, read_write>
}
