// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @buffers
// CHECK-SAME: %bits: !vyre.buffer<i1>
// CHECK-SAME: %bytes: !vyre.buffer<i8>
// CHECK-SAME: %halves: !vyre.buffer<i16, read_write>
// CHECK-SAME: %longs: !vyre.buffer<i64, uniform>
// CHECK-SAME: %boxes: !vyre.buffer<vector<4xf32>, read_write>
vyre.func @buffers(%bits: !vyre.buffer<i1>, %bytes: !vyre.buffer<i8, read>,
                   %halves: !vyre.buffer<i16, read_write>, %longs: !vyre.buffer<i64, uniform>,
                   %boxes: !vyre.buffer<vector<4xf32>, read_write>) {}

// CHECK-LABEL: @arrays
// CHECK-SAME: %shared: !vyre.array<256 x i32, workgroup>
// CHECK-SAME: %own: !vyre.array<1 x vector<3xi8>, private>
// CHECK-SAME: %longest: !vyre.array<4294967295 x f32, constant>
// CHECK-SAME: %records: !vyre.array<2 x !vyre.struct<a: i1>, private>
vyre.func @arrays(%shared: !vyre.array<256xi32, workgroup>,
                  %own: !vyre.array<1 x vector<3xi8>, private>,
                  %longest: !vyre.array<4294967295 x f32, constant>,
                  %records: !vyre.array<2 x !vyre.struct<a: i1>, private>) {}

// CHECK-LABEL: @structs
// CHECK-SAME: %node: !vyre.struct<kind: i32, box: vector<4xf32>>
// CHECK-SAME: %nested: !vyre.struct<inner: !vyre.struct<x: i8>, y: i64>
// CHECK-SAME: %names: !vyre.struct<plain: i1, "two words": i1, "0": i1, i32: i32>
vyre.func @structs(%node: !vyre.struct<kind: i32, box: vector<4xf32>>,
                   %nested: !vyre.struct<inner: !vyre.struct<x: i8>, y: i64>,
                   %names: !vyre.struct<"plain": i1, "two words": i1, "0": i1, i32: i32>) {}

// CHECK-LABEL: @variables
// CHECK-SAME: types = [!vyre.var<i32>, !vyre.var<!vyre.struct<a: f32>>]
vyre.func @variables() attributes {types = [!vyre.var<i32>, !vyre.var<!vyre.struct<a: f32>>]} {}

// CHECK-LABEL: @layouts
// CHECK-SAME: %tight: !vyre.struct<size: vector<3xf32> at 0, at: i8 at 13, size 20>
// CHECK-SAME: %list: !vyre.struct<3 x !vyre.struct<2 x i16>>
// CHECK-SAME: %spelled: !vyre.struct<2 x f32>
vyre.func @layouts(%tight: !vyre.struct<size: vector<3xf32> at 0, at: i8 at 13, size 20>,
                   %list: !vyre.struct<3 x !vyre.struct<2xi16>>,
                   %spelled: !vyre.struct<"0": f32, "1": f32>) {}
