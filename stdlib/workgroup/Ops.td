//===- Ops.td - Structures that a workgroup keeps ----------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"
include "workgroup/Containers.td"

def Vyre_WorkgroupUnionFindOp : Vyre_PortedOp<
    "workgroup.union_find", "workgroup::expandUnionFind",
    [Vyre_Input<"commands", Vyre_Word<"Plain", 4>, "Four words for each: op, lane, a and b">,
     Vyre_ScalarInput<"capacity", I32,
                      "The number of elements; by default, 1,024">],
    [],
    [Vyre_Output<"results", Vyre_I32,
                 "Four words for each: status, root_a, root_b and value",
                 "commands">]> {
  let summary = "Answers a stream of commands on disjoint sets, in order";
  let description = [{
    Each element starts in a set of its own. Unions are by rank, and the lower
    root wins a tie. Below, `ra` and `rb` are the roots of `a` and `b` before
    the command, and `none`, 2^32 - 1, is the root of an element that is not
    below `capacity`. The first row that fits gives the result.

    | Command | `status` | `root_a` | `root_b` | `value` |
    |---|---|---|---|---|
    | `lane` is 64 or more, so it is skipped | 0 | 0 | 0 | 0 |
    | op 1, find | 1 if `ra` is `none`, else 0 | `ra` | `none` | `ra` |
    | op 2 or 3, with a root of `none` | 1 | `ra` | `rb` | 0 |
    | op 2, union, within one set | 2 | `ra` | `rb` | 1 |
    | op 2, union, of two sets | 0 | the winner | the winner | 1 |
    | op 3, connected | 0 | `ra` | `rb` | 1 if `ra` is `rb`, else 0 |
    | any other op | 0 | `none` | `none` | 0 |

    The run fails with a message unless the capacity of `commands` is a multiple
    of 4. If its length is set on the device, a partial command is ignored.

    One workgroup makes the unions of two sets, one after another; there are
    fewer than `capacity`. The whole device then answers all the commands at
    once. A stream that is mostly such unions is faster on a CPU, and
    `graph.connected_components` is the op for when their order does not matter.
    It takes 8 bytes of scratch for each element.

    ```mlir
    %results = vyre.workgroup.union_find %commands
    %larger = vyre.workgroup.union_find %commands capacity(%n)
    ```
  }];
}
