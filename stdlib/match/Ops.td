//===- Ops.td - Finding patterns in a text -----------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_Haystack : Vyre_Input<"text", Vyre_I8, "Any bytes">;
def Vyre_MatchCapacity : Vyre_CapacityInput<"The most matches to give; vyre-run finds it">;
def Vyre_IgnoreCase : Vyre_Flag<"ignore_case", "Take ASCII letters of either case">;
def Vyre_Ends : Vyre_Output<"ends", Vyre_I32, "The offset after each match, ascending">;
def Vyre_MatchStatus : Vyre_StatusWith<
    ": the number of matches. Code 5 means that it is over 'capacity'">;

def Vyre_SubstringOp : Vyre_PortedOp<
    "match.substring", "match::expandSubstring", [Vyre_Haystack, Vyre_MatchCapacity],
    [Vyre_Text<"pattern", "From 1 to 1,024 bytes">, Vyre_IgnoreCase,
     Vyre_Flag<"first", "Give only the first match">],
    [Vyre_Output<"offsets", Vyre_I32, "Where each match starts, ascending">, Vyre_MatchStatus]> {
  let summary = "Finds every occurrence of a string";
  let description = [{
    Matches may overlap. Scratch is an eighth of the text. A text that nearly matches
    everywhere takes time in proportion to the pattern's length too;
    `match.aho_corasick` never does.

    ```mlir
    %offsets, %status = vyre.match.substring %text capacity(%n) {pattern = "ERROR"}
    ```
  }];
  let explain = "match::explainMatches";
}

class Vyre_PatternsOp<string name, string expansion, string what,
                      Vyre_Output places = Vyre_Ends>
    : Vyre_PortedOp<
          "match." # name, "match::" # expansion, [Vyre_Haystack, Vyre_MatchCapacity],
          [Vyre_TextList<"patterns", what>, Vyre_IgnoreCase],
          [places, Vyre_Output<"ids", Vyre_I32, "The index of each match's pattern">,
           Vyre_MatchStatus]> {
  let explain = "match::explainMatches";
}

def Vyre_AhoCorasickOp
    : Vyre_PatternsOp<"aho_corasick", "expandAhoCorasick", "Strings, none empty"> {
  let summary = "Finds every occurrence of each of many strings";
  let description = [{
    Matches may overlap, and those that end together are in the order of their
    patterns. The patterns become a table when the op is compiled, with a state for
    each distinct prefix; more than 65,536 are refused. Scratch is the table and a
    quarter of the text.

    ```mlir
    %ends, %ids, %status = vyre.match.aho_corasick %text capacity(%n)
        {patterns = ["he", "she", "hers"]}
    ```
  }];
}

def Vyre_DfaScanOp : Vyre_PortedOp<
    "match.dfa_scan", "match::expandDfaScan",
    [Vyre_Haystack,
     Vyre_Input<"transitions", Vyre_Index, "For each state, the next one for each of 256 bytes">,
     Vyre_Input<"accepting", Vyre_I32, "For each state, 0 unless entering it is a match">,
     Vyre_MatchCapacity,
     Vyre_ScalarInput<"start", I32, "The first state; by default, 0">],
    [],
    [Vyre_Ends, Vyre_Output<"states", Vyre_I32, "The state at each match">,
     Vyre_Output<"final_state", Vyre_I32, "One element: the state after the text">,
     Vyre_MatchStatus]> {
  let summary = "Runs any automaton over a text, and finds where it accepts";
  let description = [{
    The result is that of one run from the first byte to the last. To go on with
    more text, pass `final_state` as `start`. The run fails with a message unless
    there are 1 to 4,096 states and `start` is one. Code 1 is a transition to no
    state, and its detail is the index of the first.

    Each chunk of the text is run from every state, and runs that merge within 64
    bytes go on as one. So an automaton that never forgets, such as a counter, is
    slower by up to its number of states. Scratch is about a third of the text, and
    for a long one a table of up to 8 MiB.

    ```mlir
    %ends, %states, %last, %status = vyre.match.dfa_scan %text, %next, %accepting
        capacity(%n)
    ```
  }];
  let explain = "match::explainDfaScan";
}

def Vyre_RegexOp : Vyre_PatternsOp<"regex", "expandRegex", "Regular expressions"> {
  let summary = "Finds every offset at which one of some regular expressions ends";
  let description = [{
    That is what Hyperscan reports: `a+` ends at 1, 2 and 3 in `aaa`. Follow a
    pattern with `\b` or `$` to get one end for each run. The text is bytes, but
    a quantifier after a character of UTF-8 repeats all of its bytes.

    | Syntax | |
    |---|---|
    | `.` | any byte but a line feed |
    | `[a-z]` `[^a-z]` `[[:alpha:]]` | a class of bytes; `\xHH` names those beyond ASCII |
    | `\d \s \w \D \S \W` | ASCII's digits, white space and word characters, and the rest |
    | `\t \n \f \r \xHH`; `\` before punctuation | one byte |
    | `xy`, `x\|y`, `(x)`, `(?:x)` | groups nest up to 64 deep, and capture nothing |
    | `x? x* x+ x{m} x{m,} x{m,n}` | counts are up to 1,000; a lazy `?` after one changes nothing |
    | `^ $` | the start and the end of a line, which only a line feed ends |
    | `\A \z`; `\b \B` | the start and the end of the text; a word's boundary, or none |

    Anything else is refused by name and offset: backreferences, lookahead and
    lookbehind, atomic and named groups, possessive quantifiers, conditionals,
    inline flags, Unicode properties, `\<` and `\>`, and `[:digit:]` outside a class.
    So is a pattern that can match
    the empty string, and patterns that together need more than 4,096 states. It
    then runs as `match.dfa_scan` does.

    ```mlir
    %ends, %ids, %status = vyre.match.regex %text capacity(%n)
        {patterns = ["^From: .*$", "\\b\\d{1,3}(\\.\\d{1,3}){3}\\b"]}
    ```
  }];
}

def Vyre_GlobOp : Vyre_PatternsOp<
    "glob", "expandGlob", "Globs",
    Vyre_Output<"lines", Vyre_I32, "The index of each match's line, from 0, ascending">> {
  let summary = "Finds the lines that match each of some globs";
  let description = [{
    A glob must match a whole line, which ends with LF, CRLF or the text. `?` is
    one byte and `*` any number, other than `/`; `[a-z]` and `[!a-z]` are classes
    as in `match.regex`, escapes included, again without `/`. `**` crosses folders,
    and as a whole name before a `/` it may stand for none. `{c,h}` is either
    choice, and may nest; as in a shell, braces with no comma are plain, but a
    sequence such as `{1..9}` is refused. Outside a class, a backslash makes the
    next byte plain. Nothing matches a carriage return within a line, and the text
    may start with a byte-order mark. The limit on states is that of `match.regex`.

    ```mlir
    %lines, %ids, %status = vyre.match.glob %paths capacity(%n)
        {patterns = ["**/*.cpp", "docs/*"]}
    ```
  }];
}
