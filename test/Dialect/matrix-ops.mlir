// RUN: round-trip.sh %s | FileCheck %s

!left = !vyre.matrix<16x8xi8, left>
!right = !vyre.matrix<8x32xi8, right>
!sum = !vyre.matrix<16x32xi32, sum>

// CHECK-LABEL: @product
vyre.kernel @product(%in: !vyre.buffer<i8>, %out: !vyre.buffer<i32, read_write>, %i: i32) workgroup_size(32) {
  // CHECK-NEXT: vyre.matrix.load %in[%i] stride 8 : !vyre.buffer<i8> -> !vyre.matrix<16x8xi8, left>
  %a = vyre.matrix.load %in[%i] stride 8 : !vyre.buffer<i8> -> !left
  // CHECK-NEXT: vyre.matrix.load %in[%i] stride 0 column_major :
  %b = vyre.matrix.load %in[%i] stride 0 column_major : !vyre.buffer<i8> -> !right
  // CHECK-NEXT: vyre.matrix.splat %i : !vyre.matrix<16x32xi32, sum>
  %c = vyre.matrix.splat %i : !sum
  // CHECK-NEXT: vyre.matrix.multiply_add unsigned %
  %d = vyre.matrix.multiply_add unsigned %a, %b, %c : !left, !right, !sum
  // CHECK-NEXT: vyre.matrix.length !vyre.matrix<16x32xi32, sum>
  %n = vyre.matrix.length !sum
  // CHECK-NEXT: vyre.matrix.extract %{{.*}}[%i]
  %x = vyre.matrix.extract %d[%i] : !sum
  // CHECK-NEXT: vyre.matrix.insert %{{.*}}, %{{.*}}[%{{.*}}]
  %e = vyre.matrix.insert %x, %d[%n] : !sum
  // CHECK-NEXT: vyre.matrix.store %{{.*}}, %out[%i] stride 32 : !vyre.matrix<16x32xi32, sum> -> !vyre.buffer<i32, read_write>
  vyre.matrix.store %e, %out[%i] stride 32 : !sum -> !vyre.buffer<i32, read_write>
}
