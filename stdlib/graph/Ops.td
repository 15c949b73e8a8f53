//===- Ops.td - Algorithms on graphs -----------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_GraphConnectedComponentsOp : Vyre_PortedOp<
    "graph.connected_components", "graph::expandConnectedComponents",
    [Vyre_Input<"edges", Vyre_I32, "A pair of nodes for each edge">,
     Vyre_ScalarInput<"node_count", I32, "The number of nodes",
                      /*optional=*/false>],
    [],
    [Vyre_Output<"labels", Vyre_I32, "A label for each node; none on failure">,
     Vyre_Status]> {
  let summary = "Labels each node with the smallest node of its component";
  let description = [{
    Edges have no direction, come in any order, and may be repeated or join a
    node to itself. The run fails with a message if the capacity of `edges` is
    odd. If its length is set on the device and is odd, the last word is ignored.

    | Code | Meaning | Detail |
    |---|---|---|
    | 0 | success | 0 |
    | 1 | an edge names a node that is not below `node_count` | the index of the first such edge |

    The op is a lock-free union-find over the whole device. It reads the edges
    once, and takes 4 bytes of scratch for each node.

    ```mlir
    %labels, %status = vyre.graph.connected_components %edges node_count(%n)
    ```
  }];
  let explain = "graph::explainConnectedComponents";
}
