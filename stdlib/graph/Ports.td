//===- Ports.td - The ports of an op on a graph or a tree --*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

defvar Vyre_Graph = [
    Vyre_Input<"edge_offsets", Vyre_Index,
               "The n + 1 bounds of the nodes' runs in 'targets'">,
    Vyre_Input<"targets", Vyre_Index, "Where each node's edges lead">]<Vyre_OperandPort>;

defvar Vyre_Tree = [
    Vyre_Input<"child_offsets", Vyre_Index,
               "The n + 1 bounds of the nodes' runs in 'children'">,
    Vyre_Input<"children", Vyre_Index, "Each node's children, in order">]<Vyre_OperandPort>;

def Vyre_MaxRounds : Vyre_ScalarInput<
    "max_rounds", I32, "The most rounds to make; by default, no limit">;

// A class, since `#` would paste a global's name and not its value.
class Vyre_GraphCodes<bit hasRounds> {
  string table = [{
    | Code | Meaning | Detail |
    |---|---|---|
    | 1 | `edge_offsets` do not ascend from 0 to the number of targets | the index of the first that is wrong |
    | 2 | an edge leads out of its graph | the first such edge |
    | 3 | a starting node is not in its graph | its index |}] # !if(hasRounds, [{
    | 4 | the last of `max_rounds` rounds still changed something | `max_rounds` |}], "");
}
