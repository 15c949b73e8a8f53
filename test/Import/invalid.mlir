// RUN: vyre-opt %s --split-input-file --vyre-to-spirv --verify-diagnostics

gpu.module @kernels {
  // expected-error @+1 {{a kernel that is never launched needs known_block_size or spirv.entry_point_abi}}
  gpu.func @unsized() kernel { gpu.return }
}

// -----

func.func @cooperates(%n: index) {
  // expected-error @+1 {{the kernel's threads work together, so its block size must be known}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    // expected-note @+1 {{they work together here}}
    gpu.barrier
    gpu.terminator
  }
  return
}

// -----

func.func @clusters(%n: index) {
  // expected-error @+1 {{has clusters, which Vulkan lacks}}
  gpu.launch clusters(%cx, %cy, %cz) in (%kx = %n, %ky = %n, %kz = %n)
             blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.barrier
    gpu.terminator
  }
  return
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{a kernel cannot take 'memref<4xf128>': a device lacks the type of its elements}}
  gpu.func @quads(%data: memref<4xf128>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{a kernel cannot take the type 'memref<*xf32>'}}
  gpu.func @unranked(%data: memref<*xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{its layout is not strided}}
  gpu.func @tiled(%data: memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @wide(%data: memref<2000xf32>, %i: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{a vector needs a fixed size of at most 1024 lanes, so tile it first}}
    %all = vector.load %data[%i] : memref<2000xf32>, vector<1025xf32>
    vector.print %all : vector<1025xf32>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @fresh(%first: memref<f32>, %n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %last = scf.for %i = %c1 to %n step %c1 iter_args(%old = %first) -> memref<f32> {
      // expected-error @+1 {{makes memory in each trip of a loop that carries it on; allocate it before the loop}}
      %new = memref.alloc() : memref<f32>
      memref.copy %old, %new : memref<f32> to memref<f32>
      scf.yield %new : memref<f32>
    }
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @punned(%bytes: memref<8xi8>, %at: index, %x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %word = memref.view %bytes[%at][] : memref<8xi8> to memref<i32>
    // expected-error @+1 {{cannot update a view of memory that is also accessed, or passed to the kernel, as narrower}}
    memref.atomic_rmw addi %x, %word[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @decomposed(%base: memref<f32>, %at: index, %value: f32)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{reaches beyond the argument's own elements}}
    %far = memref.reinterpret_cast %base to offset: [%at], sizes: [], strides: []
        : memref<f32> to memref<f32, strided<[], offset: ?>>
    memref.store %value, %far[] : memref<f32, strided<[], offset: ?>>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @growing(%n: index) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{a kernel cannot make 'memref<?xf32>': it needs a static shape}}
    %own = memref.alloca(%n) : memref<?xf32>
    %x = memref.load %own[%n] : memref<?xf32>
    vector.print %x : f32
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @narrow(%data: memref<i1>, %value: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{needs elements that are floats, or integers of 8 bits or more}}
    memref.atomic_rmw addi %value, %data[] : (i1, memref<i1>) -> i1
    gpu.return
  }
}

// -----

gpu.module @kernels {
  memref.global @count : memref<i32> = dense<0>
  gpu.func @mutable(%value: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{pass any other global as an argument}}
    %count = memref.get_global @count : memref<i32>
    memref.store %value, %count[] : memref<i32>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  func.func @again() {
    // expected-error @+1 {{makes @again recursive}}
    func.call @again() : () -> ()
    return
  }
  gpu.func @recurses() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    func.call @again() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  func.func private @elsewhere()
  gpu.func @calls() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @+1 {{in a kernel needs the body of @elsewhere}}
    func.call @elsewhere() : () -> ()
    gpu.return
  }
}

// -----

!part = memref<4xi32, strided<[1], offset: 4>>
gpu.module @kernels {
  gpu.func @widens(%part: !part, %i: index, %x: i32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %legal = memref.reinterpret_cast %part to offset: [4], sizes: [2], strides: [3]
        : !part to memref<2xi32, strided<[3], offset: 4>>
    memref.store %x, %legal[%i] : memref<2xi32, strided<[3], offset: 4>>
    // expected-error @+1 {{reaches beyond the argument's own elements}}
    %all = memref.reinterpret_cast %part to offset: [0], sizes: [16], strides: [1] : !part to memref<16xi32>
    memref.store %x, %all[%i] : memref<16xi32>
    gpu.return
  }
}

// -----

func.func @no_threads(%out: memref<i32>, %x: i32) {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{needs a positive workgroup size}}
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c0, %gy = %c0, %gz = %c0)
             threads(%tx, %ty, %tz) in (%sx = %c0, %sy = %c0, %sz = %c0) {
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    memref.store %sum, %out[] : memref<i32>
    gpu.terminator
  }
  return
}
