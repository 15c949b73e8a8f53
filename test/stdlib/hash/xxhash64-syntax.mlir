// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @digests
vyre.program @digests(%data: !vyre.buffer<i8>, %offsets: !vyre.buffer<i32>, %seed: i64) {
  // CHECK-NEXT: %hash = vyre.hash.xxhash64 %data{{ *$}}
  %0 = vyre.hash.xxhash64 %data
  // CHECK-NEXT: = vyre.hash.xxhash64 %data seed(%seed){{$}}
  %1 = vyre.hash.xxhash64 %data seed(%seed)
  // CHECK-NEXT: = vyre.hash.xxhash64 %data offsets(%offsets) seed(%seed){{$}}
  %2 = vyre.hash.xxhash64 %data offsets(%offsets) seed(%seed)
}
