// RUN: vyre-opt %s --vyre-check --split-input-file --verify-diagnostics

vyre.func @legal() {}
// expected-error @+1 {{expected a vyre.kernel, a vyre.func or a vyre.program, but got 'arith.constant'}}
%0 = arith.constant 0 : i32

// -----

gpu.module @legal attributes {vyre.abi = #vyre.abi<names = [], signature = () -> (),
    workgroup_size = [1, 1, 1], full_subgroups = false, shared_bytes = 0, loops = none>} {}
// expected-error @+1 {{but got 'gpu.module'}}
gpu.module @foreign {}

// -----

vyre.kernel @math(%x: f32) workgroup_size(1) {
  %0 = math.tanh %x : f32
  // expected-error @+1 {{'arith.scaling_truncf' op needs a scale of f8E8M0FNU}}
  %1 = arith.scaling_truncf %x, %x : f32, f32 to f16
}

// -----

vyre.func @nested(%c: i1) {
  vyre.loop {
    scf.if %c {
      // expected-error @+1 {{'scf.execute_region' op is not supported in a kernel}}
      scf.execute_region { scf.yield }
    }
  }
}

// -----

vyre.func @memrefs() {
  %0 = vyre.array : !vyre.array<4 x i32, private>
  // expected-error @+1 {{'memref.alloc' op is not supported in a kernel}}
  %1 = memref.alloc() : memref<4xi32>
}

// -----

vyre.func @quads(%x: f32) {
  // expected-error @+1 {{'arith.extf' op cannot use the type 'f128' in a kernel}}
  %0 = arith.extf %x : f32 to f128
}

// -----

vyre.func @long_vectors(%x: i8) {
  %0 = vector.broadcast %x : i8 to vector<4xi8>
  // expected-error @+1 {{cannot use the type 'vector<8xi8>' in a kernel}}
  %1 = vector.broadcast %x : i8 to vector<8xi8>
}

// -----

vyre.func @chosen_buffer(%c: i1, %s: !vyre.struct<a: i8>, %b: !vyre.buffer<i8>) {
  %0 = arith.select %c, %s, %s : !vyre.struct<a: i8>
  // expected-error @+1 {{cannot use the type '!vyre.buffer<i8>' in a kernel}}
  %1 = arith.select %c, %b, %b : !vyre.buffer<i8>
}

// -----

vyre.func @carried_variable(%n: i32) {
  %var = vyre.var %n : i32
  // expected-error @+1 {{'scf.for' op cannot use the type '!vyre.var<i32>' in a kernel}}
  scf.for %i = %n to %n step %n iter_args(%v = %var) -> !vyre.var<i32> : i32 {
    scf.yield %v : !vyre.var<i32>
  }
}

// -----

vyre.func @extracts_poison(%v: vector<2xi32>) {
  %0 = vector.extract %v[1] : i32 from vector<2xi32>
  // expected-error @+1 {{names the poison lane, -1}}
  %1 = vector.extract %v[-1] : i32 from vector<2xi32>
}

// -----

vyre.func @inserts_poison(%v: vector<2xi32>, %x: i32) {
  // expected-error @+1 {{names the poison lane, -1}}
  %0 = vector.insert %x, %v[-1] : i32 into vector<2xi32>
}

// -----

vyre.func @shuffles_poison(%v: vector<2xi32>) {
  %0 = vector.shuffle %v, %v [0, 3] : vector<2xi32>, vector<2xi32>
  // expected-error @+1 {{names the poison lane, -1}}
  %1 = vector.shuffle %v, %v [0, -1] : vector<2xi32>, vector<2xi32>
}

// -----

vyre.func @reinterprets_bits(%bytes: vector<4xi8>, %bits: vector<4xi1>) {
  %0 = vector.bitcast %bytes : vector<4xi8> to vector<2xi16>
  // expected-error @+1 {{cannot reinterpret i1}}
  %1 = vector.bitcast %bits : vector<4xi1> to vector<4xi1>
}

// -----

vyre.func @sparse_constant() {
  %0 = arith.constant dense<[0, 7]> : vector<2xi32>
  // expected-error @+1 {{needs a number or a dense list of them}}
  %1 = arith.constant sparse<[[1]], [7]> : vector<2xi32>
}

// -----

vyre.func @wide_index() {
  %0 = arith.constant -2147483648 : index
  %1 = arith.constant 4294967295 : index
  // expected-error @+1 {{does not fit an index, which has 32 bits}}
  %2 = arith.constant 4294967296 : index
}

// -----

vyre.program @signed_division(%n: i64) {
  %0 = arith.ceildivui %n, %n : i64
  // expected-error @+1 {{'arith.divsi' op is not supported in a program}}
  %1 = arith.divsi %n, %n : i64
}

// -----

vyre.program @reads_on_the_host(%b: !vyre.buffer<i8>, %i: i32, %n: i64) {
  vyre.repeat %trip to %n carry() {
    // expected-error @+1 {{'vyre.load' op is not supported in a program}}
    %0 = vyre.load %b[%i] : !vyre.buffer<i8>
  }
}

// -----

vyre.program @host_index() {
  %0 = arith.constant 1.0 : f32
  // expected-error @+1 {{cannot use the type 'index' in a program}}
  %1 = arith.constant 1 : index
}

// -----

vyre.func @itself() {
  // expected-error @+1 {{makes @itself recursive}}
  vyre.call @itself() : () -> ()
}

// -----

vyre.func @leaf() {}
vyre.func @ping() {
  vyre.call @leaf() : () -> ()
  vyre.call @pong() : () -> ()
}
vyre.func @pong() {
  vyre.call @leaf() : () -> ()
  // expected-error @+1 {{makes @ping recursive}}
  vyre.call @ping() : () -> ()
}

// -----

vyre.program @shared_in_a_map(%in: !vyre.buffer<i32>) {
  // expected-note @+1 {{the library op is here}}
  %0 = vyre.map %in : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%x: i32):
    %own = vyre.array : !vyre.array<4 x i32, private>
    // expected-error @+1 {{depends on the invocation, so a library op's region cannot use it}}
    %shared = vyre.array : !vyre.array<4 x i32, workgroup>
    vyre.yield %x : i32
  }
}

// -----

vyre.func @lane() -> i32 {
  // expected-error @+1 {{'vyre.lane_id' op depends on the invocation}}
  %lane = vyre.lane_id
  vyre.return %lane : i32
}
vyre.kernel @legal() workgroup_size(1) {
  vyre.call @lane() : () -> i32
}
vyre.program @id_through_a_helper(%in: !vyre.buffer<i32>) {
  // expected-note @+1 {{the library op is here}}
  %0 = vyre.map %in : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%x: i32):
    %lane = vyre.call @lane() : () -> i32
    vyre.yield %lane : i32
  }
}
