//===- Ops.td - Algorithms on graphs -----------------------*- tablegen -*-===//

include "graph/Ports.td"

defvar Vyre_EdgeList = [
    Vyre_Input<"edges", Vyre_Word<"Indices", 2>, "A pair of nodes for each edge">,
    Vyre_ScalarInput<"node_count", I32, "The number of nodes", /*optional=*/false>];

def Vyre_GraphConnectedComponentsOp : Vyre_PortedOp<
    "graph.connected_components", "graph::expandConnectedComponents",
    Vyre_EdgeList, [],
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
  let explain = "graph::explainEdgeList";
}

def Vyre_GraphAdjacencyOp : Vyre_PortedOp<
    "graph.adjacency", "graph::expandAdjacency", Vyre_EdgeList, [],
    [Vyre_Output<"edge_offsets", Vyre_I32, "The n + 1 bounds of the nodes' runs">,
     Vyre_Output<"targets", Vyre_I32, "Where each node's edges lead">,
     Vyre_Status]> {
  let summary = "Groups a list of directed edges by the node that they leave";
  let description = [{
    That is the form which the searches take. A node's edges keep their order.
    Failures are those of `graph.connected_components`, and scratch is that of
    sorting the edges.

    ```mlir
    %offsets, %targets, %status = vyre.graph.adjacency %edges node_count(%n)
    ```
  }];
  let explain = "graph::explainEdgeList";
}

defvar Vyre_SearchInputs = Vyre_Graph # [
    Vyre_Input<"sources", Vyre_Index, "Where to start; by default, node 0", true>,
    Vyre_MaxRounds];

def Vyre_GraphBfsOp : Vyre_PortedOp<
    "graph.bfs", "graph::expandBreadthFirst", Vyre_SearchInputs, [],
    [Vyre_Output<"distances", Vyre_I32, "For each node; 2^32 - 1 if it is not reached">,
     Vyre_Status]> {
  let summary = "The number of edges from the nearest source to each node";
  let description = [{
    Edges are directed. A round visits one level, and its edges are shared out
    evenly whatever the degrees. One workgroup takes levels of up to 256 nodes
    in a loop, and the host looks at a flag once in 8 wider ones. Scratch is 8
    bytes for each node. The first of these codes that applies is given.
  }] # Vyre_GraphCodes<true>.table # [{

    ```mlir
    %distances, %status = vyre.graph.bfs %offsets, %targets sources(%roots)
    ```
  }];
  let explain = "graph::explainSearch";
}

def Vyre_GraphReachabilityOp : Vyre_PortedOp<
    "graph.reachability", "graph::expandReachability", Vyre_SearchInputs, [],
    [Vyre_Output<"reached", Vyre_I32, "A set of sources for each node">,
     Vyre_Status]> {
  let summary = "Which of many sources reach each node";
  let description = [{
    A set has a bit for each element of the capacity of `sources`, lowest first,
    in whole words. A source reaches itself. Rounds and failures are those of
    `graph.bfs`, and scratch is four times the result.

    ```mlir
    %reached, %status = vyre.graph.reachability %offsets, %targets sources(%roots)
    ```
  }];
  let explain = "graph::explainSearch";
}

def Vyre_GraphDfsOp : Vyre_PortedOp<
    "graph.dfs", "graph::expandDepthFirst",
    Vyre_Graph #
    [Vyre_Input<"graph_offsets", Vyre_Index,
                "The bounds of the nodes of each graph of a batch", true>,
     Vyre_ScalarInput<"root", I32, "Where to start, within each graph; by default, 0">],
    [],
    [Vyre_Output<"preorder", Vyre_I32, "For each node, how many were entered before it">,
     Vyre_Output<"postorder", Vyre_I32, "For each node, how many were left before it">,
     Vyre_Output<"parents", Vyre_I32, "For each node, the one that it was entered from">,
     Vyre_Status]> {
  let summary = "A depth-first search of each of many graphs";
  let description = [{
    It takes each node's edges in order, to any depth. The numbers start at 0 in
    each graph, while targets and parents count all the nodes of the batch. A
    node that is not reached has 2^32 - 1 in all three, as has a root's parent.
    An edge into another graph is a fault only if the search comes to it.

    The order is serial by nature: each graph gets one invocation, and **one
    graph alone is faster on a CPU**. Scratch is 12 bytes for each node.
  }] # Vyre_GraphCodes<false>.table # [{
    | 6 | `graph_offsets` descend, or pass the last node | the first that does |

    ```mlir
    %pre, %post, %parents, %status = vyre.graph.dfs %offsets, %targets
        graph_offsets(%functions)
    ```
  }];
  let explain = "graph::explainDepthFirst";
}
