// The interpreter checks the launches of host code, with no Vulkan.
// DEFINE: %{interpret} = env VK_DRIVER_FILES=none vyre-run %s --device interpreter --entry

func.func @shift(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %next = arith.addi %tx, %c1 : index
    %x = memref.load %from[%tx] : memref<?xi32>
    // RACE:  interpreted.mlir:[[@LINE+3]]:5: error: {{.*}}race
    // RACE:  interpreted.mlir:[[@LINE-5]]:3: error: the interpreter stopped this launch
    // STRAY: interpreted.mlir:[[@LINE+1]]:5: warning: {{.*}}out of bounds
    memref.store %x, %to[%next] : memref<?xi32>
    gpu.terminator
  }
  return
}

// The two memrefs are one only as it runs.
// RUN: not %{interpret} races 2>&1 | FileCheck %s --check-prefix=RACE
func.func @races() {
  %c5 = arith.constant 5 : index
  %data = gpu.alloc(%c5) : memref<?xi32>
  call @shift(%data, %data) : (memref<?xi32>, memref<?xi32>) -> ()
  return
}

// RUN: %{interpret} strays --report-out-of-bounds --profile 2>&1 | FileCheck %s --check-prefix=STRAY
// STRAY: ops in
func.func @strays() {
  %c4 = arith.constant 4 : index
  %from = gpu.alloc(%c4) : memref<?xi32>
  %to = gpu.alloc(%c4) : memref<?xi32>
  call @shift(%from, %to) : (memref<?xi32>, memref<?xi32>) -> ()
  return
}

// RUN: %{interpret} lanes --subgroup-size 16 | FileCheck %s --check-prefix=LANES
// RUN: not %{interpret} lanes --max-steps 1 2>&1 | FileCheck %s --check-prefix=STEPS
// LANES: 16 lanes
// STEPS: error: {{.*}}step
func.func @lanes() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %size = gpu.subgroup_size : index
    scf.for %i = %tx to %size step %c1 {
      gpu.printf "%d lanes\n", %size : index
    }
    gpu.terminator
  }
  return
}
