// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @variables
vyre.func @variables(%x: f32, %pair: vector<2xi8>) {
  // CHECK-NEXT: = vyre.var %x : f32
  %var = vyre.var %x : f32
  // CHECK-NEXT: = vyre.get %{{.*}} : f32
  %0 = vyre.get %var : f32
  // CHECK-NEXT: vyre.set %{{.*}}, %x : f32
  vyre.set %var, %x : f32
  // CHECK-NEXT: = vyre.var %pair {note} : vector<2xi8>
  %1 = vyre.var %pair {note} : vector<2xi8>
}

// CHECK-LABEL: @arrays
vyre.func @arrays() {
  // CHECK-NEXT: = vyre.array : !vyre.array<256 x i32, workgroup>
  %0 = vyre.array : !vyre.array<256 x i32, workgroup>
  // CHECK-NEXT: = vyre.array uninit {note} : !vyre.array<4 x f32, private>
  %1 = vyre.array uninit {note} : !vyre.array<4 x f32, private>
  // CHECK-NEXT: = vyre.table dense<[2, 3, 5, 7]> : tensor<4xi16>
  %2 = vyre.table dense<[2, 3, 5, 7]> : tensor<4xi16>
  // CHECK-NEXT: = vyre.table dense<5.000000e-01> : tensor<3xf32> {note}
  %3 = vyre.table dense<5.000000e-01> : tensor<3xf32> {note}
  // CHECK-NEXT: = vyre.table dense<[true, false]> : tensor<2xi1>
  %4 = vyre.table dense<[true, false]> : tensor<2xi1>
}

// CHECK-LABEL: @lengths
vyre.func @lengths(%buffer: !vyre.buffer<i8>, %array: !vyre.array<4 x i32, private>) {
  // CHECK-NEXT: = vyre.length %buffer : !vyre.buffer<i8>
  %0 = vyre.length %buffer : !vyre.buffer<i8>
  // CHECK-NEXT: = vyre.length %array : !vyre.array<4 x i32, private>
  %1 = vyre.length %array : !vyre.array<4 x i32, private>
}

// CHECK-LABEL: @elements
vyre.func @elements(%buffer: !vyre.buffer<f32, read_write>, %table: !vyre.array<4 x i8, constant>,
                    %i: i32, %x: f32, %y: f32) {
  // CHECK-NEXT: = vyre.load %table[%i] : !vyre.array<4 x i8, constant>
  %0 = vyre.load %table[%i] : !vyre.array<4 x i8, constant>
  // CHECK-NEXT: :4 = vyre.load %buffer[%i] {note} : !vyre.buffer<f32, read_write>
  %1:4 = vyre.load %buffer[%i] {note} : !vyre.buffer<f32, read_write>
  // CHECK-NEXT: vyre.store %x, %buffer[%i] : !vyre.buffer<f32, read_write>
  vyre.store %x, %buffer[%i] : !vyre.buffer<f32, read_write>
  // CHECK-NEXT: vyre.store %x, %y, %x, %buffer[%i] {note} : !vyre.buffer<f32, read_write>
  vyre.store %x, %y, %x, %buffer[%i] {note} : !vyre.buffer<f32, read_write>
}

// CHECK-LABEL: @words
vyre.func @words(%bytes: !vyre.buffer<i8, read_write>, %shared: !vyre.array<8 x i64, workgroup>,
                 %i: i32, %two: vector<2xi32>) {
  // CHECK-NEXT: = vyre.load_words %bytes[%i] : !vyre.buffer<i8, read_write> -> vector<4xi32>
  %0 = vyre.load_words %bytes[%i] : !vyre.buffer<i8, read_write> -> vector<4xi32>
  // CHECK-NEXT: = vyre.load_words %shared[%i] : !vyre.array<8 x i64, workgroup> -> vector<2xi32>
  %1 = vyre.load_words %shared[%i] : !vyre.array<8 x i64, workgroup> -> vector<2xi32>
  // CHECK-NEXT: vyre.store_words %i, %bytes[%i] : i32 -> !vyre.buffer<i8, read_write>
  vyre.store_words %i, %bytes[%i] : i32 -> !vyre.buffer<i8, read_write>
  // CHECK-NEXT: vyre.store_words %two, %shared[%i] : vector<2xi32> -> !vyre.array<8 x i64, workgroup>
  vyre.store_words %two, %shared[%i] : vector<2xi32> -> !vyre.array<8 x i64, workgroup>
}

// CHECK-LABEL: @updates
vyre.func @updates(%words: !vyre.buffer<i32, read_write>, %i: i32, %x: i32) {
  // CHECK-NEXT: = vyre.atomic add %words[%i], %x : !vyre.buffer<i32, read_write>
  %0 = vyre.atomic add %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic and %words[%i], %x : !vyre.buffer<i32, read_write>
  %1 = vyre.atomic and %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic or %words[%i], %x : !vyre.buffer<i32, read_write>
  %2 = vyre.atomic or %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic xor %words[%i], %x : !vyre.buffer<i32, read_write>
  %3 = vyre.atomic xor %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic minu %words[%i], %x : !vyre.buffer<i32, read_write>
  %4 = vyre.atomic minu %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic mins %words[%i], %x : !vyre.buffer<i32, read_write>
  %5 = vyre.atomic mins %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic maxu %words[%i], %x : !vyre.buffer<i32, read_write>
  %6 = vyre.atomic maxu %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic maxs %words[%i], %x : !vyre.buffer<i32, read_write>
  %7 = vyre.atomic maxs %words[%i], %x : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.atomic exchange %words[%i], %x : !vyre.buffer<i32, read_write>
  %8 = vyre.atomic exchange %words[%i], %x : !vyre.buffer<i32, read_write>
}

// CHECK-LABEL: @other_atomics
vyre.func @other_atomics(%shared: !vyre.array<8 x i64, workgroup>, %i: i32, %x: i64, %y: i64) {
  // CHECK-NEXT: = vyre.atomic_load %shared[%i] : !vyre.array<8 x i64, workgroup>
  %0 = vyre.atomic_load %shared[%i] : !vyre.array<8 x i64, workgroup>
  // CHECK-NEXT: vyre.atomic_store %x, %shared[%i] : !vyre.array<8 x i64, workgroup>
  vyre.atomic_store %x, %shared[%i] : !vyre.array<8 x i64, workgroup>
  // CHECK-NEXT: = vyre.compare_exchange %shared[%i], %x, %y : !vyre.array<8 x i64, workgroup>
  %1 = vyre.compare_exchange %shared[%i], %x, %y : !vyre.array<8 x i64, workgroup>
}

gpu.module @lowered {
  // CHECK-LABEL: @memrefs
  gpu.func @memrefs(%rows: memref<?x4xi32>, %i: index, %j: index, %x: i32, %y: i32) {
    // CHECK-NEXT: = vyre.memref_compare_exchange %arg0[%arg1, %arg2], %arg3, %arg4 : memref<?x4xi32>
    %0 = vyre.memref_compare_exchange %rows[%i, %j], %x, %y : memref<?x4xi32>
    gpu.return
  }
}

// CHECK-LABEL: @stale
vyre.func @stale(%words: !vyre.buffer<i32, read_write>, %i: i32) {
  // CHECK-NEXT: = vyre.load_stale %words[%i] : !vyre.buffer<i32, read_write>
  %0 = vyre.load_stale %words[%i] : !vyre.buffer<i32, read_write>
  // CHECK-NEXT: = vyre.assume_uniform %i : i32
  %1 = vyre.assume_uniform %i : i32
}
