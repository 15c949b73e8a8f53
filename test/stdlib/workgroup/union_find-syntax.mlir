// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @answer
vyre.program @answer(%commands: !vyre.buffer<i32>, %n: i32) {
  // CHECK-NEXT: %results = vyre.workgroup.union_find %commands{{$}}
  %0 = vyre.workgroup.union_find %commands
  // CHECK-NEXT: = vyre.workgroup.union_find %commands capacity(%n)
  %1 = vyre.workgroup.union_find %commands capacity(%n)
}
