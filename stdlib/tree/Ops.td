//===- Ops.td - Algorithms on trees ------------------------*- tablegen -*-===//

include "graph/Ports.td"

def Vyre_TreePostorderOp : Vyre_PortedOp<
    "tree.postorder", "tree::expandPostorder",
    Vyre_Tree # [Vyre_ScalarInput<"root", I32, "The root; by default, 0">],
    [],
    [Vyre_Output<"order", Vyre_I32, "The nodes; none on failure">,
     Vyre_Status]> {
  let summary = "Lists a tree's nodes, each after its children";
  let description = [{
    The tree may have any depth and width, and up to 2^29 - 1 nodes. Offsets are
    clamped to `children`, and a descending pair means no children. Elements of
    `children` that belong to no node are ignored.

    | Code | Meaning | Detail |
    |---|---|---|
    | 0 | success | the number of nodes |
    | 1 | the root or a child is out of range; this overrides 2 | 0 |
    | 2 | the root has a parent, or another node has none or two, or is not reachable | 0 |

    Scratch is 9 bytes for each node and 12 for each element of `children`.

    ```mlir
    %order, %status = vyre.tree.postorder %offsets, %children root(%top)
    ```
  }];
  let explain = "tree::explainPostorder";
}

//===----------------------------------------------------------------------===//
// Trees written in brackets
//===----------------------------------------------------------------------===//

def Vyre_Kinds : Vyre_Input<
    "kinds", Vyre_I32, "For each node: 0 opens, 1 closes, any other is a leaf">;

class Vyre_TreeScanOp<string mnemonic, string expansion> : Vyre_MonoidOp<
    mnemonic, expansion,
    [Vyre_Input<"values", Vyre_T, "One for each node">, Vyre_Kinds], [],
    [Vyre_Output<"result", Vyre_T, "One for each node; none on failure">,
     Vyre_Status]> {
  let explain = "tree::explainBrackets";
}

def Vyre_TreeScanUpOp : Vyre_TreeScanOp<"tree.scan_up", "tree::expandScanUp"> {
  let summary = "Combines what each pair of brackets holds";
  let description = [{
    A close gets the combination, in order, of the values from its open to
    itself. Every other node gets its own. The regions are as those of
    `vyre.scan`. The length and the depth have no limit, and an open need not be
    closed. `kinds` must have the capacity of `values`.

    | Code | Meaning | Detail |
    |---|---|---|
    | 0 | success | 0 |
    | 1 | a close has no open | the index of the first such |

    Scratch is a value and a word for each node, and 1% more.

    ```mlir
    %sizes, %status = vyre.tree.scan_up %ones, %kinds : !vyre.buffer<i32>
        identity {
      %zero = arith.constant 0 : i32
      vyre.yield %zero : i32
    } combine {
    ^bb0(%earlier: i32, %later: i32):
      %sum = arith.addi %earlier, %later : i32
      vyre.yield %sum : i32
    }
    ```
  }];
}

def Vyre_TreeScanDownOp
    : Vyre_TreeScanOp<"tree.scan_down", "tree::expandScanDown"> {
  let summary = "Combines the opens that enclose each node";
  let description = [{
    An open or a leaf gets the combination of the values of the opens that
    enclose it, outermost first, and then its own. A close gets what its open
    got. So with ones and addition, each node gets its depth.

    The syntax and the status are those of `vyre.tree.scan_up`. Scratch is a
    value for each node, and 5% more.
  }];
}

defvar Vyre_BuildBox = "::mlir::VectorType::get(4, $_builder.getF32Type())";
def Vyre_Box : Vyre_Element<"vector<4xf32>", Vyre_BuildBox>;
def Vyre_BoxNode : Vyre_Element<
    "!vyre.struct<kind: i32, box: vector<4xf32>>",
    !strconcat(
        "::vyre::StructType::get($_builder.getContext(), "
        "{$_builder.getStringAttr(\"kind\"), $_builder.getStringAttr(\"box\")}, "
        "{$_builder.getI32Type(), ", Vyre_BuildBox, "})")>;

class Vyre_BoxOp<string mnemonic, string expansion> : Vyre_PortedOp<
    mnemonic, expansion,
    [Vyre_Input<"nodes", Vyre_BoxNode,
                "A kind, 12 unused bytes, and left, top, right and bottom">],
    [],
    [Vyre_Output<"boxes", Vyre_Box, "One for each node; none on failure">,
     Vyre_Status]> {
  let explain = "tree::explainBrackets";
}

def Vyre_TreeBoxUnionOp : Vyre_BoxOp<"tree.bbox_union", "tree::expandBoxUnion"> {
  let summary = "The bounding box of each group of a scene";
  let description = [{
    Kind 0 opens a group, 1 closes one, and any other is a leaf. A close gets
    the union of the boxes from its open to itself, and every other node gets
    its own. A NaN coordinate loses to a number, and -0 is below +0.

    It is a `vyre.tree.scan_up`, so it fails with code 1 at the first close with
    no open. Scratch is 20 bytes for each node.

    ```mlir
    %boxes, %status = vyre.tree.bbox_union %nodes
    ```
  }];
}

def Vyre_TreeBoxIntersectionOp
    : Vyre_BoxOp<"tree.bbox_intersection", "tree::expandBoxIntersection"> {
  let summary = "Clips each box of a scene to the groups around it";
  let description = [{
    The nodes and the status are as for `vyre.tree.bbox_union`. An open or a
    leaf gets the intersection of its box with those of the opens that enclose
    it, and a close gets what its open got. Where boxes do not meet, left ends
    up beyond right, or top beyond bottom.

    It is a `vyre.tree.scan_down`. Scratch is 17 bytes for each node.

    ```mlir
    %boxes, %status = vyre.tree.bbox_intersection %nodes
    ```
  }];
}

def Vyre_TreeMatchBracketsOp : Vyre_PortedOp<
    "tree.match_brackets", "tree::expandMatchBrackets", [Vyre_Kinds], [],
    [Vyre_Output<"partners", Vyre_I32, "An open's close, and a close's open">,
     Vyre_Output<"parents", Vyre_I32,
                 "The innermost open around each leaf or pair">,
     Vyre_Status]> {
  let summary = "Pairs brackets, and finds the open around each node";
  let description = [{
    A leaf and an unclosed open have no partner, and an outermost node has no
    parent: those get 2^32 - 1.

    It is a `vyre.tree.scan_down`, so it fails with code 1 at the first close
    with no open. Scratch is 9 bytes for each node.

    ```mlir
    %partners, %parents, %status = vyre.tree.match_brackets %kinds
    ```
  }];
  let explain = "tree::explainBrackets";
}
