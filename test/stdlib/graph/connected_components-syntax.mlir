// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @label
vyre.program @label(%edges: !vyre.buffer<i32>, %n: i32) {
  // CHECK-NEXT: %labels, %status = vyre.graph.connected_components %edges node_count(%n)
  %0:2 = vyre.graph.connected_components %edges node_count(%n)
}
