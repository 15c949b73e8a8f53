// Kernels with no host code run alone, so the interpreter checks them for races.
// DEFINE: %{entry} = %run %s --grid 1 --entry

module attributes {gpu.container_module} {
gpu.module @kernels {
  memref.global "private" @staged : memref<5xi32, #gpu.address_space<workgroup>>
  memref.global "private" constant @weights : memref<2x2xi32> = dense<[[1, 10], [100, 1000]]>

  func.func @stage(%value: i32) {
    %i = gpu.thread_id x
    %staged = memref.get_global @staged : memref<5xi32, #gpu.address_space<workgroup>>
    memref.store %value, %staged[%i] : memref<5xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    return
  }

  // Reverses twice, through an attribution and a global, and weights the first.
  // RUN: %{entry} memory --input arg0=1,2,3,4,5 | FileCheck %s --check-prefix=MEMORY
  // MEMORY: arg0 = [5001, 4002, 3003, 2004, 1005]
  gpu.func @memory(%data: memref<5xi32>)
      workgroup(%shared: memref<5xi32, #gpu.address_space<workgroup>>)
      private(%own: memref<2xi32, #gpu.address_space<private>>)
      kernel attributes {known_block_size = array<i32: 5, 1, 1>} {
    %c1 = arith.constant 1 : index
    %i = gpu.thread_id x
    %n = gpu.block_dim x
    %mirror = affine.apply affine_map<(i)[n] -> (n - 1 - i)>(%i)[%n]
    %value = memref.load %data[%i] : memref<5xi32>
    memref.store %value, %shared[%i] : memref<5xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %once = memref.load %shared[%mirror] : memref<5xi32, #gpu.address_space<workgroup>>
    %weights = memref.get_global @weights : memref<2x2xi32>
    %weight = memref.load %weights[%c1, %c1] : memref<2x2xi32>
    %weighted = arith.muli %once, %weight : i32
    memref.store %weighted, %own[%c1] : memref<2xi32, #gpu.address_space<private>>
    func.call @stage(%once) : (i32) -> ()
    %staged = memref.get_global @staged : memref<5xi32, #gpu.address_space<workgroup>>
    %twice = memref.load %staged[%mirror] : memref<5xi32, #gpu.address_space<workgroup>>
    %kept = memref.load %own[%c1] : memref<2xi32, #gpu.address_space<private>>
    %sum = arith.addi %kept, %twice : i32
    memref.store %sum, %data[%i] : memref<5xi32>
    gpu.return
  }

  // With 7 x 3 threads, numbered from 1: the sum, the greatest, the last (which
  // is not commutative), and the sum of three sums.
  // RUN: %{entry} reduce --size arg0=4 | FileCheck %s --check-prefix=REDUCE
  // REDUCE: arg0 = [231, 21, 21, 693]
  gpu.func @reduce(%out: memref<4xi32>)
      kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [7, 3, 1]>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %number = affine.apply affine_map<(x, y) -> (7 * y + x + 1)>(%x, %y)
    %value = arith.index_cast %number : index to i32
    %real = arith.sitofp %value : i32 to f32
    %sum = gpu.all_reduce add %value uniform {} : (i32) -> i32
    %greatest = gpu.all_reduce maximumf %real {} : (f32) -> f32
    %last = gpu.all_reduce %value uniform {
    ^bb0(%left: i32, %right: i32):
      %zero = arith.constant 0 : i32
      %isEmpty = arith.cmpi eq, %right, %zero : i32
      cf.cond_br %isEmpty, ^first, ^second
    ^first:
      gpu.yield %left : i32
    ^second:
      gpu.yield %right : i32
    } : (i32) -> i32
    %none = arith.constant 0 : i32
    %thrice = affine.for %trip = 0 to 3 iter_args(%total = %none) -> i32 {
      %again = gpu.all_reduce add %value uniform {} : (i32) -> i32
      %more = arith.addi %total, %again : i32
      affine.yield %more : i32
    }
    %c9 = arith.constant 9 : index
    %writes = arith.cmpi eq, %number, %c9 : index
    scf.if %writes {
      %c0 = arith.constant 0 : index
      %whole = arith.fptosi %greatest : f32 to i32
      %all = vector.from_elements %sum, %whole, %last, %thrice : vector<4xi32>
      vector.store %all, %out[%c0] : memref<4xi32>, vector<4xi32>
    }
    gpu.return
  }

  // Floats are held as their bits: 0x44070000 is 540, and 0x41f80000 is 31.
  // RUN: %{entry} atomics --input arg0=0,1,0 --input arg1=44,0 \
  // RUN:   | FileCheck %s --check-prefix=ATOMICS
  // ATOMICS:      arg0 = [496, 3793632897, 528]
  // ATOMICS-NEXT: arg1 = [540, 31]
  gpu.func @atomics(%integers: memref<3xi32>, %reals: memref<2xf32>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %i = gpu.thread_id x
    %value = arith.index_cast %i : index to i32
    %real = arith.sitofp %value : i32 to f32
    memref.atomic_rmw addi %value, %integers[%c0] : (i32, memref<3xi32>) -> i32
    memref.atomic_rmw muli %three, %integers[%c1] : (i32, memref<3xi32>) -> i32
    memref.generic_atomic_rmw %integers[%c2] : memref<3xi32> {
    ^bb0(%old: i32):
      %more = arith.addi %old, %value : i32
      %new = arith.addi %more, %one : i32
      memref.atomic_yield %new : i32
    }
    memref.atomic_rmw addf %real, %reals[%c0] : (f32, memref<2xf32>) -> f32
    memref.atomic_rmw maximumf %real, %reals[%c1] : (f32, memref<2xf32>) -> f32
    gpu.return
  }

  // Four lanes hold 1, 2, 4 and 8. A lane that is not valid writes 99.
  // RUN: %{entry} subgroups --size arg0=36 | FileCheck %s --check-prefix=SUBGROUPS
  // SUBGROUPS: arg0 = [2, 1, 8, 4, 99, 1, 2, 4, 4, 8, 99, 99, 2, 4, 8, 1, 4, 4, 4, 4,
  // SUBGROUPS-SAME: 15, 15, 15, 15, 5, 10, 5, 10, 8, 8, 8, 8, 0, 2, 2, 2]
  gpu.func @subgroups(%out: memref<9x4xi32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %four = arith.constant 4 : i32
    %blank = arith.constant 99 : i32
    %lane = gpu.lane_id
    %count = arith.index_cast %lane : index to i32
    %value = arith.shli %one, %count : i32
    %xor, %isXor = gpu.shuffle xor %value, %one, %four : i32
    %up, %isUp = gpu.shuffle up %value, %one, %four : i32
    %down, %isDown = gpu.shuffle down %value, %two, %four : i32
    %0 = arith.select %isXor, %xor, %blank : i32
    %1 = arith.select %isUp, %up, %blank : i32
    %2 = arith.select %isDown, %down, %blank : i32
    %3, %isRotated = gpu.rotate %value, 1, 4 : i32
    %4 = gpu.subgroup_broadcast %value, specific_lane %two : i32
    %5 = gpu.subgroup_reduce add %value : (i32) -> i32
    %6 = gpu.subgroup_reduce or %value cluster(size = 2, stride = 2) : (i32) -> i32
    %positive = arith.sitofp %value : i32 to f32
    %negative = arith.negf %positive : f32
    %least = gpu.subgroup_reduce minimumf %negative : (f32) -> f32
    %size = arith.negf %least : f32
    %7 = arith.fptosi %size : f32 to i32
    affine.store %0, %out[0, symbol(%lane)] : memref<9x4xi32>
    affine.store %1, %out[1, symbol(%lane)] : memref<9x4xi32>
    affine.store %2, %out[2, symbol(%lane)] : memref<9x4xi32>
    affine.store %3, %out[3, symbol(%lane)] : memref<9x4xi32>
    affine.store %4, %out[4, symbol(%lane)] : memref<9x4xi32>
    affine.store %5, %out[5, symbol(%lane)] : memref<9x4xi32>
    affine.store %6, %out[6, symbol(%lane)] : memref<9x4xi32>
    affine.store %7, %out[7, symbol(%lane)] : memref<9x4xi32>
    %isLater = arith.cmpi ne, %lane, %c0 : index
    scf.if %isLater {
      %8 = gpu.subgroup_broadcast %value, first_active_lane : i32
      affine.store %8, %out[8, symbol(%lane)] : memref<9x4xi32>
    }
    gpu.return
  }

  func.func @collatz(%start: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    cf.br ^test(%start, %zero : i32, i32)
  ^test(%n: i32, %steps: i32):
    %more = arith.addi %steps, %one : i32
    cf.switch %n : i32, [default: ^step, 0: ^none, 1: ^done]
  ^step:
    %isOdd = arith.trunci %n : i32 to i1
    cf.cond_br %isOdd, ^odd, ^even
  ^odd:
    %tripled = arith.muli %n, %three : i32
    %next = arith.addi %tripled, %one : i32
    cf.br ^test(%next, %more : i32, i32)
  ^even:
    %half = arith.shrui %n, %one : i32
    cf.br ^test(%half, %more : i32, i32)
  ^none:
    %never = arith.constant 999 : i32
    return %never : i32
  ^done:
    return %steps : i32
  }

  // RUN: %{entry} branches --input arg0=0,1,6,27,5 --param arg0.size0=4 \
  // RUN:   | FileCheck %s --check-prefix=BRANCHES
  // BRANCHES: arg0 = [999, 0, 8, 111, 5]
  gpu.func @branches(%data: memref<?xi32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.global_id x
    %n = memref.dim %data, %c0 : memref<?xi32>
    %isPast = index.cmp uge(%i, %n)
    cf.cond_br %isPast, ^leave, ^work
  ^leave:
    gpu.return
  ^work:
    %start = memref.load %data[%i] : memref<?xi32>
    %steps = func.call @collatz(%start) : (i32) -> i32
    memref.store %steps, %data[%i] : memref<?xi32>
    gpu.return
  }

  // RUN: %{entry} switches --input arg0=-2,-1,0,1 --input arg1=1,0x100000001,-1,0xffffffff \
  // RUN:   | FileCheck %s --check-prefix=SWITCHES
  // SWITCHES: arg0 = [11, 2, 23, 4]
  gpu.func @switches(%narrow: memref<4xi32>, %wide: memref<4xi64>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %0 = arith.constant 0 : i32
    %1 = arith.constant 1 : i32
    %2 = arith.constant 2 : i32
    %3 = arith.constant 3 : i32
    %4 = arith.constant 4 : i32
    %10 = arith.constant 10 : i32
    %20 = arith.constant 20 : i32
    %x = memref.load %narrow[%i] : memref<4xi32>
    %y = memref.load %wide[%i] : memref<4xi64>
    cf.switch %x : i32, [default: ^next(%3 : i32), -2: ^next(%1 : i32), -1: ^next(%2 : i32), 1: ^next(%4 : i32)]
  ^next(%units: i32):
    cf.switch %y : i64, [default: ^last(%0 : i32), 1: ^last(%10 : i32), -1: ^last(%20 : i32)]
  ^last(%tens: i32):
    %sum = arith.addi %tens, %units : i32
    memref.store %sum, %narrow[%i] : memref<4xi32>
    gpu.return
  }

  // A read across the end of a row is padded, and a write down a column is cut.
  // RUN: %{entry} transfers --input arg0=1,2,3,4,5,6,7,8,9 --size arg1=1 \
  // RUN:   | FileCheck %s --check-prefix=TRANSFERS
  // TRANSFERS:      arg0 = [3, 2, 3, 9.5, 5, 6, 2, 8, 9]
  // TRANSFERS-NEXT: arg1 = [0.8427{{[0-9]*}}]
  gpu.func @transfers(%data: memref<3x3xf32>, %erf: memref<f32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = memref.load %data[%c0, %c0] : memref<3x3xf32>
    %0 = math.erf %first : f32
    memref.store %0, %erf[] : memref<f32>
    %padding = arith.constant 9.5 : f32
    %row = vector.transfer_read %data[%c0, %c1], %padding : memref<3x3xf32>, vector<4xf32>
    %even, %odd = vector.deinterleave %row : vector<4xf32> -> vector<2xf32>
    %mixed = vector.shuffle %odd, %even [0, 1, 2, 3] : vector<2xf32>, vector<2xf32>
    vector.transfer_write %mixed, %data[%c0, %c0] {permutation_map = affine_map<(i, j) -> (i)>}
        : vector<4xf32>, memref<3x3xf32>
    gpu.return
  }
}
}
