//===- Ops.td - Primitives of compilers --------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_VisitorWalkOp : Vyre_PortedOp<
    "compiler.visitor_walk", "compiler::expandVisitorWalk",
    [Vyre_Input<"child_offsets", Vyre_I32,
                "The n + 1 bounds of the nodes' runs in 'children'">,
     Vyre_Input<"children", Vyre_I32, "Each node's children, in order">,
     Vyre_ScalarInput<"root", I32, "Where to start; by default, 0">,
     Vyre_ScalarInput<"max_stack", I32,
                      "One more than the stack holds; by default and at most, 256">,
     Vyre_ScalarInput<"capacity", I32,
                      "The most nodes to emit; by default, n">],
    [],
    [Vyre_Output<"order", Vyre_I32, "The nodes emitted; none on failure">,
     Vyre_Status]> {
  let summary = "A post-order walk with a bounded stack, which revisits shared nodes";
  let description = [{
    The result is that of a visitor that pushes a node and all of its children,
    walks those in order, and then emits the node. A node with two parents is
    walked twice. Offsets are clamped to `children`, and a descending pair means
    no children.

    | Code | Meaning |
    |---|---|
    | 0 | success |
    | 1 | the walk met a node out of range |
    | 2 | the stack is full, which is also how a cycle ends |
    | 5 | the output is full |

    The detail is the number of nodes emitted. The op is parallel on any graph.
    It makes a pass over the nodes for each level, at most 255, and a submission
    for each 16 passes. Scratch is 16 bytes for each node.

    ```mlir
    %order, %status = vyre.compiler.visitor_walk %offsets, %children root(%top)
    ```
  }];
  let explain = "compiler::explainVisitorWalk";
}
