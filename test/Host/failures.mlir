// What can be known only when it runs is an error at the op, with status 1.
// DEFINE: %{fails} = fails.sh vyre-run %s --entry

func.func @launch(%threads: index, %at: index, %reals: memref<?xf32>, %words: memref<?xi32>) {
  %c1 = arith.constant 1 : index
  // BLOCK:   failures.mlir:[[@LINE+3]]:3: error: a block has from 0 to 1024 threads along each axis
  // PUNNED:  failures.mlir:[[@LINE+2]]:3: error: 'arg2' is written, so it may not overlap 'arg0'
  // PROFILE: failures.mlir:[[@LINE+1]]:3:
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) {
    %real = memref.load %reals[%at] : memref<?xf32>
    %word = arith.fptosi %real : f32 to i32
    memref.store %word, %words[%tx] : memref<?xi32>
    gpu.terminator
  }
  return
}

func.func @launchOnViews(%threads: index, %at: index, %gap: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %bytes = gpu.alloc() : memref<16xi8>
  %reals = memref.view %bytes[%c0][%c2] : memref<16xi8> to memref<?xf32>
  %words = memref.view %bytes[%gap][%c2] : memref<16xi8> to memref<?xi32>
  call @launch(%threads, %at, %reals, %words) : (index, index, memref<?xf32>, memref<?xi32>) -> ()
  return
}

// RUN: %{fails} stride | FileCheck %s --check-prefix=STRIDE
func.func @strided(%rows: memref<1x1xi32, strided<[?, 1]>>) {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  // STRIDE: :[[@LINE+1]]:3: error: a size, a stride or the offset of argument {{.}} does not fit 32 bits
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %zero, %rows[%bx, %bx] : memref<1x1xi32, strided<[?, 1]>>
    gpu.terminator
  }
  return
}
func.func @stride() {
  %far = arith.constant 4294967296 : index
  %one = memref.alloc() : memref<1xi32>
  %rows = memref.reinterpret_cast %one to offset: [0], sizes: [1, 1], strides: [%far, 1]
      : memref<1xi32> to memref<1x1xi32, strided<[?, 1]>>
  call @strided(%rows) : (memref<1x1xi32, strided<[?, 1]>>) -> ()
  return
}

// RUN: %{fails} block | FileCheck %s --check-prefix=BLOCK
func.func @block() {
  %c8 = arith.constant 8 : index
  %negative = arith.constant -1 : index
  call @launchOnViews(%negative, %c8, %c8) : (index, index, index) -> ()
  return
}

// RUN: %{fails} punned | FileCheck %s --check-prefix=PUNNED
func.func @punned() {
  %c4 = arith.constant 4 : index
  call @launchOnViews(%c4, %c4, %c4) : (index, index, index) -> ()
  return
}

// RUN: %{fails} beyond | FileCheck %s --check-prefix=BEYOND
// BEYOND: error: a memref reaches beyond the 16 bytes that gpu.alloc gave it
func.func @beyond() {
  %c12 = arith.constant 12 : index
  call @launchOnViews(%c12, %c12, %c12) : (index, index, index) -> ()
  return
}

// RUN: sh -c 'vyre-run %s --entry status --profile 2>&1; test $? = 7' | FileCheck %s --check-prefix=PROFILE
// PROFILE-NEXT: Compute shader execution time: {{[0-9.]+}}us
// PROFILE-NEXT: Command buffer submit time: {{[0-9.]+}}us
// PROFILE-NEXT: Wait idle time: {{[0-9.]+}}us
// PROFILE:      launch_kernel
func.func @status() -> i32 {
  %c8 = arith.constant 8 : index
  call @launchOnViews(%c8, %c8, %c8) : (index, index, index) -> ()
  %status = arith.constant 7 : i32
  return %status : i32
}

vyre.program @same(%in: !vyre.buffer<i32>) -> (out: !vyre.buffer<i32>) {
  vyre.return %in : !vyre.buffer<i32>
}

// RUN: %{fails} small | FileCheck %s --check-prefix=SMALL
func.func @small() {
  %in = gpu.alloc() : memref<3xi32>
  %out = gpu.alloc() : memref<2xi32>
  // SMALL: :[[@LINE+1]]:3: error: the result 'out' has 3 elements, and its memref has room for 2
  vyre.invoke @same(%in : memref<3xi32>) outs(%out : memref<2xi32>)
  return
}

// RUN: %{fails} lanes | FileCheck %s --check-prefix=LANES
// LANES: error: the kernel works across 256 lanes, and the subgroups of {{.*}} have
vyre.kernel @wide() workgroup_size(1) {}
func.func @lanes() {
  %c1 = arith.constant 1 : index
  vyre.invoke @wide grid(%c1) () {min_subgroup_size = 256 : i32}
  return
}

// RUN: %{fails} twice | FileCheck %s --check-prefix=TWICE
func.func @twice() {
  %device = gpu.alloc() : memref<0xi32>
  gpu.dealloc %device : memref<0xi32>
  // TWICE: :[[@LINE+1]]:3: error: the memref is not from gpu.alloc, or is already freed
  gpu.dealloc %device : memref<0xi32>
  return
}

// RUN: %{fails} huge | FileCheck %s --check-prefix=HUGE
// HUGE: error: a size is negative, or too large
func.func @huge() {
  %n = arith.constant 4294967296 : index
  %device = gpu.alloc(%n, %n) : memref<?x?xi8>
  return
}

// RUN: %{fails} shapes | FileCheck %s --check-prefix=SHAPES
// SHAPES: error: along dimension 0 the target has 2 elements, and the source 3
func.func @shapes() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %two = gpu.alloc(%c2) : memref<?xi8>
  %three = gpu.alloc(%c3) : memref<?xi8>
  gpu.memcpy %two, %three : memref<?xi8>, memref<?xi8>
  return
}

// RUN: %{fails} touches | FileCheck %s --check-prefix=TOUCHES
// TOUCHES: error: the host code touched memory on the device
func.func @read(%value: memref<i32>) -> i32 {
  %0 = memref.load %value[] : memref<i32>
  return %0 : i32
}
func.func @touches() -> i32 {
  %device = gpu.alloc() : memref<i32>
  %0 = call @read(%device) : (memref<i32>) -> i32
  return %0 : i32
}

// RUN: %{fails} read | FileCheck %s --check-prefix=ENTRY
// ENTRY: error: @read must take nothing, and return nothing or an exit status of i32
// RUN: %{fails} status --grid 1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: a host function takes no --grid

// The file's programs can still be run alone.
// RUN: vyre-run %s --entry same --input in=4,5 | FileCheck %s --check-prefix=ALONE
// ALONE: out = [4, 5]
