//===- Ops.td - Primitives of compilers --------------------*- tablegen -*-===//

include "graph/Ports.td"

def Vyre_VisitorWalkOp : Vyre_PortedOp<
    "compiler.visitor_walk", "compiler::expandVisitorWalk",
    Vyre_Tree # [
     Vyre_ScalarInput<"root", I32, "Where to start; by default, 0">,
     Vyre_ScalarInput<"max_stack", I32,
                      "One more than the stack holds; by default and at most, 256">,
     Vyre_CapacityInput<"The most nodes to emit; by default, n", /*optional=*/true>],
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

def Vyre_DataflowOp : Vyre_PortedOp<
    "compiler.dataflow_fixpoint", "compiler::expandDataflow",
    Vyre_Graph #
    [Vyre_Input<"gen", Vyre_I32, "For each node, the facts that it makes true">,
     Vyre_Input<"kill", Vyre_I32, "For each node, the facts that it stops">,
     Vyre_ScalarInput<"width", I32, "The number of facts", /*optional=*/false>,
     Vyre_Input<"boundary", Vyre_Index, "Nodes at which the flow starts", true>,
     Vyre_MaxRounds],
    [Vyre_Flag<"backward", "Flow against the edges">,
     Vyre_Flag<"intersect", "A fact must hold on every path, not on some">],
    [Vyre_Output<"before", Vyre_I32, "For each node, the facts at its start">,
     Vyre_Output<"after", Vyre_I32, "For each node, the facts at its end">,
     Vyre_Status]> {
  let summary = "Solves a gen/kill problem over sets of any width";
  let description = [{
    A set is `width` bits, lowest first, in whole words. Going forward, `before` is
    the union of the predecessors' `after`, and `after` is `gen | (before & ~kill)`;
    the result is the least solution. `backward` exchanges the two, and takes
    successors: that is liveness.

    With `intersect` the result is the greatest solution, as for available
    expressions. The intersection is empty at a node that nothing flows into, and
    at those in `boundary`, such as an entry that heads a loop.

    A round moves each fact one edge, and touches only the words that changed.
    Scratch is six times `gen`, and with `backward` that of sorting the edges.
  }] # Vyre_GraphCodes<true>.table # [{
    | 6 | `gen` or `kill` has the wrong length | the right one |

    ```mlir
    %live_in, %live_out, %status = vyre.compiler.dataflow_fixpoint
        %offsets, %targets, %uses, %defs width(%values) {backward}
    ```
  }];
  let explain = "compiler::explainDataflow";
}

def Vyre_DominatorTreeOp : Vyre_PortedOp<
    "compiler.dominator_tree", "compiler::expandDominators",
    Vyre_Graph #
    [Vyre_Input<"entries", Vyre_Index, "Where control starts; by default, node 0", true>,
     Vyre_MaxRounds],
    [],
    [Vyre_Output<"dominators", Vyre_I32, "Each node's immediate dominator">,
     Vyre_Status]> {
  let summary = "The immediate dominator of each node of any directed graph";
  let description = [{
    Several entries make a batch of functions one graph. A node that nothing else
    dominates, as an entry or one that two entries reach apart, gets itself. A
    node that no entry reaches gets 2^32 - 1.

    After a `graph.bfs`, each round is a parallel pass over all edges. Structured
    control flow takes a few. A long two-way path that is entered at both ends
    takes one for each of its nodes, which is what `max_rounds` is for. Scratch is
    4 bytes for each edge and up to 40 for each node.
  }] # Vyre_GraphCodes<true>.table # [{

    ```mlir
    %idoms, %status = vyre.compiler.dominator_tree %offsets, %targets entries(%starts)
    ```
  }];
  let explain = "compiler::explainDominators";
}

def Vyre_RecursiveDescentOp : Vyre_PortedOp<
    "compiler.recursive_descent", "compiler::expandRecursiveDescent",
    [Vyre_Input<"tokens", Vyre_Index, "The terminals to parse">,
     Vyre_Input<"table", Vyre_I32, "A row of rules for each nonterminal">,
     Vyre_Input<"rule_offsets", Vyre_Index, "The bounds of the rules' runs of symbols">,
     Vyre_Input<"rule_symbols", Vyre_Index, "Each rule's right-hand side">,
     Vyre_ScalarInput<"terminal_count", I32, "The number of terminals", false>,
     Vyre_CapacityInput<"The most rules to give in all">,
     Vyre_BatchInput<"The n + 1 bounds of a batch of n records">,
     Vyre_ScalarInput<"start", I32, "What a record must be; by default, the first nonterminal">,
     Vyre_ScalarInput<"max_depth", I32, "The most unfinished rules; by default, 256">],
    [],
    [Vyre_Output<"rules", Vyre_I32, "The leftmost derivation of each record">,
     Vyre_Output<"bounds", Vyre_Word<"Bounds">, "The n + 1 bounds of the records' rules">,
     Vyre_Status]> {
  let summary = "An LL(1) parse of each of many records, from a table";
  let description = [{
    Symbols below `terminal_count` are terminals, and the rest are nonterminals.
    A row of `table` has the rule to apply for each terminal that may come next,
    and last that for the end of the record. An entry that names no rule, such as
    -1, is a syntax error. The rules come out in the order of a pre-order walk of
    the parse tree. A rule at its last symbol does not count toward `max_depth`.
    A cycle or left recursion ends with code 3 or 4, whichever limit comes first.
    Code 4 also ends a derivation of nothing that is larger than the grammar allows
    for, such as that of `S -> A A A`, `A -> B B B` and an empty `B`.

    A parse is serial by nature: each record gets one invocation, and **one record
    alone is faster on a CPU**. Scratch is 12 bytes for each record, and stacks of
    at most 64 MiB, unless one alone is larger.

    | Code | Meaning | Detail |
    |---|---|---|
    | 0 | success | the number of rules |
    | 1, 6 | `offsets`, or `rule_offsets`, descend or pass the end | the first that does |
    | 2 | a syntax error | the index of the token, in the first record that fails |
    | 3 | rules nest past `max_depth` | the same |
    | 4 | for each token and the end, more rules apply than the grammar has rules and symbols | the same |
    | 5 | the output is full | the number of rules |
    | 7 | a rule names a nonterminal that has no row | its index in `rule_symbols` |
    | 8 | `table` has a partial row, or none for `start` | 0 |

    ```mlir
    %rules, %bounds, %status = vyre.compiler.recursive_descent
        %tokens, %table, %rule_offsets, %symbols terminal_count(%t) capacity(%n)
    ```
  }];
  let explain = "compiler::explainRecursiveDescent";
}
