//===- Ops.td - Finding patterns in a text -----------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_Haystack : Vyre_Input<"text", Vyre_I8, "Any bytes">;
def Vyre_MatchCapacity : Vyre_CapacityInput<"The most matches to give; vyre-run finds it">;
def Vyre_IgnoreCase : Vyre_Flag<"ignore_case", "Take ASCII letters of either case">;
def Vyre_Ends : Vyre_Output<"ends", Vyre_I32, "The offset after each match, ascending">;
def Vyre_MatchStatus : Vyre_StatusWith<
    ": the number of matches. Code 5 means that it is over 'capacity'">;

let role = "ByLine" in
def Vyre_ByLine : Vyre_Flag<
    "by_line", "Give the end of each line that has a match, as `match.regex` describes">;
let role = "Partial" in
def Vyre_PartialLine : Vyre_Flag<
    "partial", "With `by_line`: the line goes on in a later run, so give only a state">;
let role = "Resume" in
def Vyre_ResumeLine : Vyre_ScalarInput<
    "resume", I32, "With `by_line`: the state that a `partial` run gave">;

// An op that is compiled for its patterns, and can select lines.
class Vyre_SearchOp<string name, string expansion, list<Vyre_Flag> flags,
                    list<Vyre_Output> outputs>
    : Vyre_PortedOp<"match." # name, "match::" # expansion,
                    [Vyre_Haystack, Vyre_MatchCapacity, Vyre_ResumeLine],
                    flags # [Vyre_ByLine, Vyre_PartialLine], outputs> {
  let explain = "match::explainMatches";
  // Version 1 of the bytecode has neither `by_line` nor `partial`.
  let useCustomPropertiesEncoding = 1;
}

def Vyre_SubstringOp : Vyre_SearchOp<
    "substring", "expandSubstring",
    [Vyre_Text<"pattern", "From 1 to 1,024 bytes">, Vyre_IgnoreCase,
     Vyre_Flag<"first", "Give only the first match">],
    [Vyre_Output<"offsets", Vyre_I32, "Where each match starts, ascending">, Vyre_MatchStatus]> {
  let summary = "Finds every occurrence of a string";
  let description = [{
    Matches may overlap. Scratch is an eighth of the text. A text that nearly matches
    everywhere takes time in proportion to the pattern's length too;
    `match.aho_corasick` never does. With `by_line` this runs as that op does, and
    refuses `first`.

    ```mlir
    %offsets, %status = vyre.match.substring %text capacity(%n) {pattern = "ERROR"}
    ```
  }];
}

class Vyre_PatternsOp<string name, string expansion, string what,
                      Vyre_Output places = Vyre_Ends>
    : Vyre_SearchOp<
          name, expansion, [Vyre_TextList<"patterns", what>, Vyre_IgnoreCase],
          [places, Vyre_Output<"ids", Vyre_I32, "The index of each match's pattern">,
           Vyre_MatchStatus]>;

def Vyre_AhoCorasickOp
    : Vyre_PatternsOp<"aho_corasick", "expandAhoCorasick", "Strings, none empty"> {
  let summary = "Finds every occurrence of each of many strings";
  let description = [{
    Matches may overlap, and those that end together are in the order of their
    patterns. The patterns become a table when the op is compiled, with a state for
    each distinct prefix; more than 65,536 are refused. Scratch is the table and a
    quarter of the text. With `by_line` the table runs as that of `match.regex` does,
    and a pattern may not have a line feed.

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
    pattern with `\b` or `$` to get one end for each run. Matches that end together
    are in the order of their patterns. A match may be empty, so `a*` ends at every
    offset from 0 to the text's length. The text is bytes, and a character beyond
    ASCII in a pattern stands for its bytes in UTF-8.

    | Syntax | |
    |---|---|
    | `.` | any byte but a line feed |
    | `[a-z]` `[à-ÿ]` `[[:alpha:]]` `[[:^alpha:]]` | one of these bytes or characters |
    | `[^a-z]` | any other byte; to leave out a character beyond ASCII, give `(?u)` |
    | `\d \s \w \D \S \W` | ASCII's digits, white space and word characters, and the other bytes |
    | `\a \t \n \v \f \r \xHH`; `\` before punctuation | one byte |
    | `\x{H...} \uHHHH \UHHHHHHHH` | the character with that code point |
    | `xy`, `x\|y`, `(x)`, `(?:x)`, `(?<name>x)`, `(?P<name>x)` | groups nest up to 64 deep, and capture nothing |
    | `x? x* x+ x{m} x{m,} x{m,n}` | counts are up to 65,535; a lazy `?` after one matters only to `match.regex_spans` |
    | `^ $` | the start and the end of a line, which only a line feed ends |
    | `\A \z` | the start and the end of the text |
    | `\b \B \< \>` | a boundary of a word of ASCII, none, a word's start, and its end |
    | `(?i)`, `(?s-m)`, `(?i:x)` | sets flags, and clears those after a `-`, up to the end of the enclosing group or within `x` |

    | Flag | |
    |---|---|
    | `i` | ASCII's letters match in either case, and under `u` all letters do, by simple case folding. `ignore_case` sets it at the start. |
    | `m` | **Set at the start.** Without it, `^` and `$` are `\A` and `\z`. |
    | `s` | `.` takes a line feed too. |
    | `x` | Outside classes, white space is passed over, and so is a comment from `#` to the line's end. |
    | `R` | CR and CRLF end a line too, for `^`, `$` and `.`. A lone `(?R)` may follow only other flags, since elsewhere PCRE reads it as recursion. |
    | `U` | Swaps greedy and lazy. |
    | `u` | `.` and negated classes take one character of valid UTF-8, `\xHH` is a code point, and `\s` is Unicode's white space. A `(?u)` outside all groups also keeps empty matches from lying inside a character; `(?u:x)` does not. `\d`, `\w` and the boundaries of words are refused, since they would need Unicode properties: write `[0-9]` or `(?-u:\w)`. |

    Rust's regex crate gives a meaning to some spellings that are plain bytes in POSIX
    and PCRE. They are plain here too, until `(?u)` or `(?-u)` chooses the crate's meaning:

    | After `(?u)` or `(?-u)` | |
    |---|---|
    | `[a[^b-y]]` | a class within a class |
    | `[x&&y]` `[x--y]` `[x~~y]` | the members of both, of `x` alone, and of just one |
    | `\b{start}` `\b{end}` | `\<` and `\>` |
    | `\b{start-half}` `\b{end-half}` | no word character before, and none after |
    | `(?x)[a b]` | `x` applies within classes too |

    Anything else is refused by name and offset: backreferences, lookahead and
    lookbehind, atomic groups, possessive quantifiers, conditionals, recursion,
    Unicode properties, and `[:digit:]` outside a class.

    The patterns become an automaton when the op is compiled, which runs as
    `match.dfa_scan` does. If together they need more than 4,096 states, they are
    shared out among several automata. Each of those reads the whole text and has
    kernels of its own to compile. Their matches are then sorted, which takes time
    and scratch in proportion to `capacity`. A pattern that alone needs more than
    4,096 states takes scratch of its tables and up to twice the text.

    | Limit | |
    |---|---|
    | one pattern or stage | 65,536 states, and four times as many before they are minimised |
    | all patterns | 1 MiB of text, 256 automata, stages and branches, 2²⁶ entries in their tables, and 2³¹ steps of work to build them |

    A gap multiplies the states by its length: `ERROR.{0,40}timeout` has 603, and
    `ERROR.{0,40}timeout.{0,40}retry` has 22,276. Each byte of a fixed gap,
    as in `a.{13}`, doubles them, while `.*` costs next to nothing. So a pattern of
    over 65,536 states is cut into *stages*. Each stage is a pass
    that marks where the next may start, in scratch as large as the text. If a choice
    is itself too large, each alternative first becomes a *branch* with passes of
    its own. No cut is made inside a repeated group, or where the rest of the pattern
    can be empty.

    With `by_line`, each line is searched as a text of its own, as by `grep`. A line
    ends with a line feed or the text, and neither that nor a carriage return just
    before it is part of the line. So no match crosses a line end, `\A` and `\z` are
    `^` and `$`, and an empty match counts. For each line with a match, the first
    result has the offset of its line feed, or else the text's length, and the id is 0.
    A line is given once, or at most once for each automaton if there are several.

    A line may be spread over several runs, unless there are several automata, stages or branches. With
    `partial`, the first result is one word, which the next run takes as `resume`, and
    no line is given.

    ```mlir
    %ends, %ids, %status = vyre.match.regex %text capacity(%n)
        {patterns = ["^From: .*$", "\\b\\d{1,3}(\\.\\d{1,3}){3}\\b"]}
    ```
  }];
}

def Vyre_RegexSpansOp : Vyre_PortedOp<
    "match.regex_spans", "match::expandRegexSpans", [Vyre_Haystack, Vyre_MatchCapacity],
    [Vyre_TextList<"patterns", "Regular expressions">, Vyre_IgnoreCase],
    [Vyre_Output<"starts", Vyre_I32, "Where each match starts, ascending">, Vyre_Ends,
     Vyre_Output<"ids", Vyre_I32, "The index of each match's pattern">, Vyre_MatchStatus]> {
  let summary = "Finds where the matches of some regular expressions start and end";
  let description = [{
    The matches are those of `rg -o`, and they do not overlap. Each starts as far left
    as one can. Of those that start there, it is the one that Perl would find: the
    earlier pattern wins, and so does the earlier side of a `|`; a greedy repeat takes
    all that it can, and a lazy one as little. An empty match counts, unless it is where
    the last match ended. The syntax is that of `match.regex`, so unlike ripgrep's, a
    match may cross lines.

    The time is linear in the text for any pattern. An automaton first reads the text
    backwards, and learns at each offset which ways through the patterns can still
    succeed. A match then never has to back up. Scratch is less than twice the text, and
    the op is fastest where matches are few.

    All the patterns must fit one such automaton, of 32,766 states. Patterns with gaps
    multiply each other's states, and since it reads backwards, each byte of the gap in
    `.{14}a` doubles them. Up to 16,383 ways may be able to succeed at one offset:
    `.{1,1000}` has 1,000, and with `(?u)` several times as many. Where matches follow
    each other through a long line, the time grows with that number.

    ```mlir
    %starts, %ends, %ids, %status = vyre.match.regex_spans %text capacity(%n)
        {patterns = ["\\d+ ms", "\".*?\""]}
    ```
  }];
  let explain = "match::explainMatches";
}

def Vyre_LocateLinesOp : Vyre_PortedOp<
    "match.locate_lines", "match::expandLocateLines",
    [Vyre_Haystack, Vyre_Input<"places", Vyre_Index, "Offsets in the text, in any order">], [],
    [Vyre_Output<"lines", Vyre_I32, "The index of each place's line, from 0", "places">,
     Vyre_Output<"starts", Vyre_I32, "Where that line starts", "places">,
     Vyre_Output<"ends", Vyre_I32, "The offset after it", "places">]> {
  let summary = "Finds the line that each of some offsets lies in";
  let description = [{
    A line ends with its line feed, or with the text. A place past the end of the text
    counts as that end, which after a line feed is an empty line. The text is read once,
    however long its lines are, and scratch is a sixteenth of it. With a search before it
    and `buffer.copy_ranges` after it, only the lines that match need leave the device.

    ```mlir
    %lines, %starts, %ends = vyre.match.locate_lines %text, %places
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
    of bytes as in `match.regex`, escapes included, again without `/`. `**` crosses folders,
    and as a whole name before a `/` it may stand for none. `{c,h}` is either
    choice, and may nest; as in a shell, braces with no comma are plain, but a
    sequence such as `{1..9}` is refused. Outside a class, a backslash makes the
    next byte plain. Nothing matches a carriage return within a line, and the text
    may start with a byte-order mark. The limits are those of `match.regex`. With
    `by_line`, `lines` has offsets as for that op, and a byte-order mark is plain bytes.

    ```mlir
    %lines, %ids, %status = vyre.match.glob %paths capacity(%n)
        {patterns = ["**/*.cpp", "docs/*"]}
    ```
  }];
}
