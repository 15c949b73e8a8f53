// RUN: round-trip.sh %s | FileCheck %s

// The results are named after the op's ports.
// CHECK-LABEL: @decode
vyre.program @decode(%text: !vyre.buffer<i8>, %n: i32) {
  // CHECK-NEXT: %bytes, %status = vyre.decode.base64url %text{{$}}
  %0:2 = vyre.decode.base64url %text
  // CHECK-NEXT: = vyre.decode.base64url %bytes capacity(%n) {canonical, skip_whitespace}
  %1:2 = vyre.decode.base64url %0#0 capacity(%n) {skip_whitespace, canonical}
}
