// RUN: vyre-opt %s --convert-vyre-host-to-runtime | FileCheck %s --implicit-check-not="call @vyreHostWait"

vyre.kernel @touch(%out: !vyre.buffer<i32, read_write>) workgroup_size(1) {
  %i = vyre.global_id x
  vyre.store %i, %out[%i] : !vyre.buffer<i32, read_write>
}

func.func private @outside()

// Only the module calls this, so it returns with its launch still queued.
// CHECK-LABEL: func.func private @launch
// CHECK:         call @vyreHostQueue
func.func private @launch(%data: memref<4xi32>) {
  %one = arith.constant 1 : index
  vyre.invoke @touch grid(%one) (%data : memref<4xi32>)
  return
}

// CHECK-LABEL: func.func @main
func.func @main(%data: memref<4xi32>) {
  // CHECK-COUNT-2: call @launch
  %token = gpu.wait async
  call @launch(%data) : (memref<4xi32>) -> ()
  call @launch(%data) : (memref<4xi32>) -> ()
  // CHECK:      call @vyreHostWait
  // CHECK-NEXT: call @outside
  call @outside() : () -> ()
  // CHECK: call @launch
  call @launch(%data) : (memref<4xi32>) -> ()
  // CHECK: call @vyreHostWait
  gpu.wait [%token]
  // CHECK: call @launch
  call @launch(%data) : (memref<4xi32>) -> ()
  // CHECK:      call @vyreHostWait
  // CHECK-NEXT: return
  return
}
