// RUN: vyre-opt %s --verify-diagnostics

vyre.program @no_node_count(%edges: !vyre.buffer<i32>) {
  // expected-error @+1 {{expected 'node_count'}}
  %0:2 = vyre.graph.connected_components %edges {}
}
