// Memrefs that a kernel chooses, copies or views as another type.
// DEFINE: %{entry} = %run %s --grid 1 --entry

!any = memref<?xi32, strided<[?], offset: ?>>
!shared = memref<?xi8, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
gpu.module @kernels {
  memref.global "private" constant @tens : memref<4xi32> = dense<[10, 20, 30, 40]>

  // Even threads add an element of the table to `a`, and odd ones one of `a` to every other of `b`.
  // RUN: %{entry} selects --input arg0=1,2,3,4 --input arg1=0,0,0,0,0,0,0,0 | FileCheck %s --check-prefix=SELECTS
  // SELECTS:      arg0 = [11, 2, 33, 4]
  // SELECTS-NEXT: arg1 = [0, 0, 0, 2, 0, 0, 0, 4]
  gpu.func @selects(%a: memref<4xi32>, %b: memref<8xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %is_odd = arith.index_castui %i : index to i1
    %table = memref.get_global @tens : memref<4xi32>
    %source = arith.select %is_odd, %a, %table : memref<4xi32>
    %target = scf.if %is_odd -> !any {
      %odd = memref.subview %b[1] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2], offset: 1>>
      %cast = memref.cast %odd : memref<4xi32, strided<[2], offset: 1>> to !any
      scf.yield %cast : !any
    } else {
      %cast = memref.cast %a : memref<4xi32> to !any
      scf.yield %cast : !any
    }
    %x = memref.load %source[%i] : memref<4xi32>
    %old = memref.atomic_rmw addi %x, %target[%i] : (i32, !any) -> i32
    gpu.return
  }

  // A prefix sum between two workgroup buffers, which swap in each trip.
  // RUN: %{entry} swaps --input arg0=1,2,3,4,5,6,7,8 | FileCheck %s --check-prefix=SWAPS
  // SWAPS: arg0 = [1, 3, 6, 10, 15, 21, 28, 36]
  gpu.func @swaps(%data: memref<8xi32>) workgroup(%ping: memref<8xi32, 3>, %pong: memref<8xi32, 3>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %i = gpu.thread_id x
    %x = memref.load %data[%i] : memref<8xi32>
    memref.store %x, %ping[%i] : memref<8xi32, 3>
    gpu.barrier
    %last:3 = scf.while (%d = %c1, %from = %ping, %to = %pong) : (index, memref<8xi32, 3>, memref<8xi32, 3>)
        -> (index, memref<8xi32, 3>, memref<8xi32, 3>) {
      %goes_on = arith.cmpi ult, %d, %c8 : index
      scf.condition(%goes_on) %d, %from, %to : index, memref<8xi32, 3>, memref<8xi32, 3>
    } do {
    ^bb0(%d: index, %from: memref<8xi32, 3>, %to: memref<8xi32, 3>):
      %own = memref.load %from[%i] : memref<8xi32, 3>
      %j = arith.subi %i, %d : index
      %has_left = arith.cmpi uge, %i, %d : index
      %sum = scf.if %has_left -> i32 {
        %left = memref.load %from[%j] : memref<8xi32, 3>
        %both = arith.addi %left, %own : i32
        scf.yield %both : i32
      } else {
        scf.yield %own : i32
      }
      memref.store %sum, %to[%i] : memref<8xi32, 3>
      gpu.barrier
      %next = arith.addi %d, %d : index
      scf.yield %next, %to, %from : index, memref<8xi32, 3>, memref<8xi32, 3>
    }
    %total = memref.load %last#1[%i] : memref<8xi32, 3>
    memref.store %total, %data[%i] : memref<8xi32>
    gpu.return
  }

  // A loop drops a view's first element in each trip. A branch then gives that view, or a copy of its own.
  // RUN: %{entry} shrinks --input arg0=1,2,3,4,5 --param arg0.size0=5 --param arg1=3 | FileCheck %s --check-prefix=SHORT
  // RUN: %{entry} shrinks --input arg0=1,2,3,4,5 --param arg0.size0=5 --param arg1=1 | FileCheck %s --check-prefix=LONG
  // SHORT: 2 from 4
  // LONG:  3 from 2
  gpu.func @shrinks(%data: memref<?xi32>, %trips: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %whole = memref.cast %data : memref<?xi32> to !any
    %tail = scf.for %trip = %c0 to %trips step %c1 iter_args(%view = %whole) -> !any {
      %size = memref.dim %view, %c0 : !any
      %less = arith.subi %size, %c1 : index
      %rest = memref.subview %view[1] [%less] [1] : !any to !any
      scf.yield %rest : !any
    }
    %size = memref.dim %tail, %c0 : !any
    %is_long = arith.cmpi ugt, %size, %c3 : index
    cf.cond_br %is_long, ^cuts, ^prints(%tail : !any)
  ^cuts:
    %own = memref.alloca() : memref<3xi32>
    %head = memref.subview %tail[0] [3] [1] : !any to memref<3xi32, strided<[?], offset: ?>>
    memref.copy %head, %own : memref<3xi32, strided<[?], offset: ?>> to memref<3xi32>
    %cast = memref.cast %own : memref<3xi32> to !any
    cf.br ^prints(%cast : !any)
  ^prints(%result: !any):
    %count = memref.dim %result, %c0 : !any
    %first = memref.load %result[%c0] : !any
    gpu.printf "%d from %d\n", %count, %first : index, i32
    gpu.return
  }

  // RUN: %{entry} copies --input arg0=1,2,3,4,5,6 --size arg1=6 | FileCheck %s --check-prefix=COPIES
  // COPIES: arg1 = [1, 4, 2, 5, 3, 6]
  gpu.func @copies(%in: memref<2x3xi32>, %out: memref<3x2xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %turned = memref.transpose %in (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
    memref.copy %turned, %out : memref<3x2xi32, strided<[1, 3]>> to memref<3x2xi32>
    gpu.return
  }

  // RUN: %{entry} rows --input arg0=1,2,3,4,5,6 | FileCheck %s --check-prefix=ROWS
  // ROWS: arg0 = [2, 3, 3, 5, 6, 6]
  gpu.func @rows(%data: memref<2x3xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %right = vector.load %data[%c0, %c1] : memref<2x3xi32>, vector<2x2xi32>
    vector.store %right, %data[%c0, %c0] : memref<2x3xi32>, vector<2x2xi32>
    gpu.return
  }

  // An argument's bytes 1 to 4 are 1.5, which is doubled. Its bytes 6 to 9 are two i16, which swap.
  // RUN: %{entry} puns --input arg0=9,0,0,192,63,9,1,2,3,4 | FileCheck %s --check-prefix=PUNS
  // PUNS: arg0 = [9, 0, 0, 64, 64, 9, 3, 4, 1, 2]
  gpu.func @puns(%bytes: memref<10xi8>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %real = memref.view %bytes[%c1][] : memref<10xi8> to memref<f32>
    %x = memref.load %real[] : memref<f32>
    %twice = arith.addf %x, %x : f32
    memref.store %twice, %real[] : memref<f32>
    %halves = memref.view %bytes[%c6][] : memref<10xi8> to memref<2xi16>
    %pair = vector.type_cast %halves : memref<2xi16> to memref<vector<2xi16>>
    %both = memref.load %pair[] : memref<vector<2xi16>>
    %swapped = vector.shuffle %both, %both [1, 0] : vector<2xi16>, vector<2xi16>
    vector.store %swapped, %halves[%c0] : memref<2xi16>, vector<2xi16>
    gpu.return
  }

  // With no launch, dynamic memory is all that the other arrays leave. It holds a float, a count, and an i64.
  // RUN: %{entry} dynamic --target portable+max_shared_bytes=100 | FileCheck %s --check-prefix=DYNAMIC
  // DYNAMIC: 2 4 -1 of 80
  gpu.func @dynamic() workgroup(%fixed: memref<4xi32, 3>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c72 = arith.constant 72 : index
    %one = arith.constant 1 : i32
    %half = arith.constant 0.5 : f32
    %ones = arith.constant -1 : i64
    %i = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : !shared
    %sum = memref.view %bytes[%c0][] : !shared to memref<f32, #gpu.address_space<workgroup>>
    %same = gpu.dynamic_shared_memory : !shared
    %count = memref.view %same[%c4][] : !shared to memref<i32, #gpu.address_space<workgroup>>
    %wide = memref.view %bytes[%c72][] : !shared to memref<i64, #gpu.address_space<workgroup>>
    memref.store %one, %fixed[%i] : memref<4xi32, 3>
    %old_sum = memref.atomic_rmw addf %half, %sum[] : (f32, memref<f32, #gpu.address_space<workgroup>>) -> f32
    %old_count = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32, #gpu.address_space<workgroup>>) -> i32
    gpu.barrier
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      memref.store %ones, %wide[] : memref<i64, #gpu.address_space<workgroup>>
      %a = memref.load %sum[] : memref<f32, #gpu.address_space<workgroup>>
      %b = memref.load %count[] : memref<i32, #gpu.address_space<workgroup>>
      %c = memref.load %wide[] : memref<i64, #gpu.address_space<workgroup>>
      %size = memref.dim %bytes, %c0 : !shared
      gpu.printf "%g %d %d of %d\n", %a, %b, %c, %size : f32, i32, i64, index
    }
    gpu.return
  }
}
}
