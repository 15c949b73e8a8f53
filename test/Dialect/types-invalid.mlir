// RUN: vyre-opt %s --split-input-file --verify-diagnostics

!legal = !vyre.buffer<f32>
// expected-error @+1 {{expected i1, i8, i16, i32, i64, f16, bf16, f32, f64, a vector of 2 to 4 of them, a complex float or a struct, but got 'f128'}}
!quad = !vyre.buffer<f128>

// -----

// expected-error @+1 {{but got 'complex<i32>'}}
!gaussian = !vyre.buffer<complex<i32>>

// -----

// expected-error @+1 {{but got 'ui32'}}
!signedness = !vyre.buffer<ui32>

// -----

// expected-error @+1 {{but got 'i4'}}
!odd_width = !vyre.buffer<i4>

// -----

// expected-error @+1 {{but got 'index'}}
!index = !vyre.array<4 x index, private>

// -----

!legal = !vyre.buffer<vector<2xi32>>
// expected-error @+1 {{but got 'vector<1xi32>'}}
!short = !vyre.buffer<vector<1xi32>>

// -----

!legal = !vyre.buffer<vector<4xi32>>
// expected-error @+1 {{but got 'vector<5xi32>'}}
!long = !vyre.buffer<vector<5xi32>>

// -----

// expected-error @+1 {{but got 'vector<2x2xi32>'}}
!matrix = !vyre.buffer<vector<2x2xi32>>

// -----

// expected-error @+1 {{but got 'vector<[4]xi32>'}}
!scalable = !vyre.buffer<vector<[4]xi32>>

// -----

// expected-error @+1 {{but got '!vyre.buffer<i32>'}}
!reference = !vyre.var<!vyre.buffer<i32>>

// -----

// expected-error @+2 {{to be one of: read, read_write, uniform}}
// expected-error @+1 {{failed to parse Vyre_BufferType parameter 'access'}}
!access = !vyre.buffer<i32, write>

// -----

!legal = !vyre.array<1 x i32, private>
// expected-error @+1 {{an array needs at least one element}}
!empty = !vyre.array<0 x i32, private>

// -----

!legal = !vyre.array<4294967295 x i8, private>
// expected-error @+1 {{expected one length that fits 32 bits}}
!huge = !vyre.array<4294967296 x i8, private>

// -----

// expected-error @+1 {{expected one length that fits 32 bits}}
!matrix = !vyre.array<2 x 2 x i8, private>

// -----

// expected-error @+1 {{expected one length that fits 32 bits}}
!unsized = !vyre.array<i8, private>

// -----

// expected-error @+1 {{expected static shape}}
!dynamic = !vyre.array<? x i8, private>

// -----

// expected-error @+2 {{to be one of: workgroup, private, constant}}
// expected-error @+1 {{failed to parse Vyre_ArrayType parameter 'space'}}
!space = !vyre.array<4 x i32, global>

// -----

!legal = !vyre.struct<a: i1>
// expected-error @+1 {{a struct needs at least one field}}
!empty = !vyre.struct<>

// -----

!legal = !vyre.struct<a: i1, inner: !vyre.struct<a: i1>>
// expected-error @+1 {{two fields are named "a"}}
!twice = !vyre.struct<a: i1, a: i8>

// -----

// expected-error @+1 {{expected ':'}}
!nameless = !vyre.struct<i32, i32>

// -----

// expected-error @+1 {{but got '!vyre.array<2 x i32, private>'}}
!with_array = !vyre.struct<a: !vyre.array<2 x i32, private>>

// -----

// A vector of three takes the room of four.
!b32 = vector<3xi64>
!b128 = !vyre.struct<a: !b32, b: !b32, c: !b32, d: !b32>
!b512 = !vyre.struct<a: !b128, b: !b128, c: !b128, d: !b128>
!b2048 = !vyre.struct<a: !b512, b: !b512, c: !b512, d: !b512>
!legal = !vyre.struct<a: !b2048, b: !b2048>
// expected-error @+1 {{the struct takes 4097 bytes; the limit is 4096}}
!large = !vyre.struct<a: !b2048, b: !b2048, c: i1>

// -----

!legal = !vyre.struct<a: i32 at 4, size 8>
// expected-error @+1 {{states all of its offsets and its size, or none}}
!wrong = !vyre.struct<a: i32 at 4>

// -----

!legal = !vyre.struct<a: vector<3xf32> at 0, b: i8 at 12, size 16>
// expected-error @+1 {{the field "b" starts at 11, but the one before it ends at 12}}
!wrong = !vyre.struct<a: vector<3xf32> at 0, b: i8 at 11, size 16>

// -----

!legal = !vyre.struct<a: i64 at 8, size 16>
// expected-error @+1 {{the offset of "a" and the size must be multiples of 8}}
!wrong = !vyre.struct<a: i64 at 4, size 16>

// -----

!legal = !vyre.struct<a: i32 at 4, size 8>
// expected-error @+1 {{the size is 4, but the fields end at 8}}
!wrong = !vyre.struct<a: i32 at 4, size 4>

// -----

!legal = !vyre.struct<a: i8 at 0, size 4096>
// expected-error @+1 {{the struct takes 4097 bytes; the limit is 4096}}
!wrong = !vyre.struct<a: i8 at 0, size 4097>

// -----

!legal = !vyre.struct<4096 x i8>
// expected-error @+1 {{expected one length of at most 4096}}
!wrong = !vyre.struct<4097 x i8>

// -----

!legal = !vyre.struct<1 x i8>
// expected-error @+1 {{a struct needs at least one field}}
!wrong = !vyre.struct<0 x i8>
