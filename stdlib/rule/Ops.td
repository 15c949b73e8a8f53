//===- Ops.td - Conditions on matches ----------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_RuleEvaluateOp : Vyre_PortedOp<
    "rule.evaluate", "rule::expandEvaluate",
    [Vyre_Input<"ends", Vyre_Index, "The offset after each match, in any order">,
     Vyre_Input<"ids", Vyre_Index, "The index of each match's pattern">,
     Vyre_Input<"offsets", Vyre_Index, "The n + 1 bounds of n files in the text, ascending">,
     Vyre_Input<"starts", Vyre_Index, "Where each match starts", true>],
    [Vyre_TextList<"rules", "Conditions">],
    [Vyre_Output<"holds", Vyre_I32, "For each file, a 1 or a 0 for each rule">]> {
  let summary = "Says which rules hold for each file of a batch, from its matches";
  let description = [{
    The matches come from a search or a detector that ran over all the files, end to
    end, and they need not leave the device. A match belongs to the file that has its
    last byte; an empty one, to the file that has the byte before it. With `starts`, one
    that begins in an earlier file counts for none. Without them it cannot be told, so
    end each file with a byte that no pattern takes.

    | A rule has | |
    |---|---|
    | `$3` | pattern 3 occurs in the file |
    | `#3 >= 2` | the number of its matches, compared by `==`, `!=`, `<`, `<=`, `>` or `>=` |
    | `size < 4096` | the file's bytes, compared in the same ways |
    | `true`, `false` | |
    | `not x`, `x and y`, `x or y`, `(x)` | `not` binds the tightest, and `or` the loosest. They nest up to 64 deep. |

    Numbers are decimal, and below 2³². The run fails with a message if an offset
    descends, or if the matches' buffers differ in length. Scratch is a word for each file
    and each pattern that the rules name.

    ```mlir
    %starts, %ends, %ids, %status = vyre.match.regex_spans %text capacity(%n)
        {patterns = ["eval\\(", "https?://"]}
    %holds = vyre.rule.evaluate %ends, %ids, %files starts(%starts)
        {rules = ["$0 and #1 > 3", "not $0 or size < 100"]}
    ```
  }];
}
