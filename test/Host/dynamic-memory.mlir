// RUN: %run %s --target portable | FileCheck %s
// RUN: fails.sh %run %s --target portable --entry too_much | FileCheck %s --check-prefix=MUCH

!shared = memref<?xi8, #gpu.address_space<workgroup>>
!words = memref<?xi32, #gpu.address_space<workgroup>>

// Each thread leaves its id among the last words, and the first prints the size and the last word.
func.func private @body() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %i = gpu.thread_id x
  %id = arith.index_cast %i : index to i32
  %bytes = gpu.dynamic_shared_memory : !shared
  %size = memref.dim %bytes, %c0 : !shared
  %start = arith.subi %size, %c16 : index
  %words = memref.view %bytes[%start][%c4] : !shared to !words
  memref.store %id, %words[%i] : !words
  gpu.barrier
  %is_first = arith.cmpi eq, %i, %c0 : index
  scf.if %is_first {
    %last = memref.load %words[%c3] : !words
    gpu.printf "%d bytes end in %d\n", %size, %last : index, i32
  }
  return
}

func.func @launch(%bytes: i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  // MUCH: :[[@LINE+1]]:3: error: the kernel has room for 16384 bytes of dynamic workgroup memory on this target
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %bytes {
    func.call @body() : () -> ()
    gpu.terminator
  }
  return
}

// CHECK:      24 bytes end in 3
// CHECK-NEXT: 16384 bytes end in 3
// CHECK-NEXT: 24 bytes end in 3
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %few = arith.constant 24 : i32
  %all = arith.constant 16384 : i32
  call @launch(%few) : (i32) -> ()
  call @launch(%all) : (i32) -> ()
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) dynamic_shared_memory_size %few {
    func.call @body() : () -> ()
    gpu.terminator
  }
  return
}

func.func @too_much() {
  %more = arith.constant 16388 : i32
  call @launch(%more) : (i32) -> ()
  return
}
