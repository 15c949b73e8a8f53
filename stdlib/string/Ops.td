//===- Ops.td - Ops on batches of strings ------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

defvar Vyre_Records = [
    Vyre_Input<"text", Vyre_I8, "Any bytes">,
    Vyre_BatchInput<"The n + 1 bounds of a batch of n records">]
    <Vyre_OperandPort>;

def Vyre_RecordsStatus : Vyre_StatusWith<
    ". Code 1 is an offset that descends or is past the end, with the index of the first">;

class Vyre_RecordsOp<string name, string expansion, list<Vyre_OperandPort> scalars,
                     list<Vyre_Flag> flags, list<Vyre_Output> outputs>
    : Vyre_PortedOp<"string." # name, "string::" # expansion, Vyre_Records # scalars,
                    flags, outputs # [Vyre_RecordsStatus]> {
  let explain = "string::explainRecords";
}

let role = "Bytes" in
def Vyre_Delimiters : Vyre_Text<
    "delimiters", "The bytes between tokens; by default, ASCII white space", true>;

def Vyre_TokenizeOp : Vyre_RecordsOp<
    "tokenize", "expandTokenize",
    [Vyre_CapacityInput<"The most tokens to give; vyre-run finds it">],
    [Vyre_Delimiters],
    [Vyre_Output<"starts", Vyre_I32, "Where each token starts, ascending">,
     Vyre_Output<"ends", Vyre_I32, "The offset after each">]> {
  let summary = "Finds the runs of bytes between delimiters";
  let description = [{
    No token is empty, and none crosses from one record to the next. The status's
    detail is the number of tokens, and code 5 means that it is over `capacity`.
    Scratch is three eighths of the text.

    ```mlir
    %starts, %ends, %status = vyre.string.tokenize %text capacity(%n) {delimiters = ",\n"}
    ```
  }];
}

def Vyre_BraceDepthOp : Vyre_RecordsOp<
    "brace_depth", "expandBraceDepth", [],
    [Vyre_Text<"brackets", "Pairs of an open and a close; by default, ()[]{}", true>,
     Vyre_Flag<"skip_strings", "Ignore brackets between double quotes">],
    [Vyre_Output<"depths", Vyre_Word<"Signed">,
                 "For each byte, the number of brackets around it">]> {
  let summary = "How deeply each byte is nested in brackets";
  let description = [{
    A bracket does not count itself, so an open and its close have one depth. Kinds
    of bracket are not told apart, and a surplus close makes the depth negative. In
    a string a backslash escapes the next byte, as in JSON. Each offset starts
    afresh, at depth 0 and outside any string.

    ```mlir
    %depths, %status = vyre.string.brace_depth %json {skip_strings}
    ```
  }];
}

def Vyre_SimHashOp : Vyre_RecordsOp<
    "simhash64", "expandSimHash",
    [Vyre_ScalarInput<"n", I32, "The bytes in a gram, from 1 to 8; by default, 4">], [],
    [Vyre_Output<"hashes", Vyre_I64, "One for each record">]> {
  let summary = "A hash of each record that differs in few bits for similar ones";
  let description = [{
    A bit is set if it is set for more than half of the record's n-grams. A gram's
    bits are SplitMix64's first output, with the gram as a big-endian seed. A record
    shorter than `n` is one gram, and an empty one gives 0. Scratch is half of the text.

    ```mlir
    %hashes, %status = vyre.string.simhash64 %text offsets(%documents)
    ```
  }];
}

def Vyre_NgramHistogramOp : Vyre_RecordsOp<
    "ngram_histogram", "expandNgramHistogram",
    [Vyre_ScalarInput<"n", I32, "The bytes in a gram, from 1 to 8; by default, 2">,
     Vyre_ScalarInput<"bins", I32, "By default 256^n, if n is 1 or 2">], [],
    [Vyre_Output<"counts", Vyre_I32, "The bins of each record, one after another">]> {
  let summary = "Counts the n-grams of each record";
  let description = [{
    Grams overlap, and none crosses from one record to the next. A gram's bin is its
    value as a big-endian number, modulo `bins`; so let that be a prime if there are
    fewer bins than grams.

    ```mlir
    %counts, %status = vyre.string.ngram_histogram %text n(%three) bins(%prime)
    ```
  }];
}

class Vyre_SideOffsets<string side>
    : Vyre_Input<side # "_offsets", Vyre_Index,
                 "The n + 1 bounds of the strings of '" # side
                 # "'. Without them, all of it is in every pair", true>;

class Vyre_PairsOp<string name, string expansion, list<Vyre_Flag> flags = [],
                   Vyre_Output output = Vyre_Output<"distances", Vyre_I32, "One for each pair">>
    : Vyre_PortedOp<
          "string." # name, "string::" # expansion,
          [Vyre_Input<"a", Vyre_I8, "The first string of each pair">,
           Vyre_Input<"b", Vyre_I8, "The second string of each pair">,
           Vyre_SideOffsets<"a">, Vyre_SideOffsets<"b">],
          flags, [output, Vyre_StatusWith<", as for 'string.hamming'">]> {
  let explain = "string::explainPairs";
}

def Vyre_HammingOp : Vyre_PairsOp<"hamming", "expandHamming",
                                  [Vyre_Flag<"bits", "Count bits, not bytes">]> {
  let summary = "The number of places at which the strings of each pair differ";
  let description = [{
    Whatever one string has past the other's end differs.

    | Code | Meaning | Detail |
    |---|---|---|
    | 1, 2 | `a_offsets`, or `b_offsets`, descend or pass the end | the first that does |
    | 3 | they bound different numbers of strings | 0 |
    | 4 | with `bits`, a string has 512 MiB or more | the first such pair |

    ```mlir
    %distances, %status = vyre.string.hamming %query, %hashes b_offsets(%bounds) {bits}
    ```
  }];
}

def Vyre_LevenshteinOp : Vyre_PairsOp<"levenshtein", "expandLevenshtein"> {
  let summary = "The fewest insertions, deletions and changes of a byte, for each pair";
  let description = [{
    It computes 64 cells of the table at a time. A pair of up to 512 bytes gets an
    invocation, and a longer one a workgroup and a submission for each 16 KiB of its
    longer string. The time is in proportion to the product of the lengths. Scratch
    is about the size of one side, and up to 52 bytes for each pair.

    ```mlir
    %distances, %status = vyre.string.levenshtein %word, %dictionary b_offsets(%bounds)
    ```
  }];
}

def Vyre_DamerauOp : Vyre_PairsOp<"damerau_levenshtein", "expandDamerau"> {
  let summary = "As string.levenshtein, but a swap of two neighbours is one edit";
  let description = [{
    This is the restricted distance, or optimal string alignment: bytes that were
    swapped are not edited again, so `ca` is 3 from `abc`, not 2.

    ```mlir
    %distances, %status = vyre.string.damerau_levenshtein %a, %b
        a_offsets(%a_bounds) b_offsets(%b_bounds)
    ```
  }];
}

def Vyre_JaroWinklerOp : Vyre_PairsOp<
    "jaro_winkler", "expandJaroWinkler", [],
    Vyre_Output<"similarities", Vyre_F32, "One for each pair, from 0 to 1">> {
  let summary = "The Jaro-Winkler similarity of each pair";
  let description = [{
    Transpositions are half of the matches that are out of order, rounded down. If
    Jaro's similarity is over 0.7, each byte of a common prefix, up to 4, makes up a
    tenth of what it lacks. Equal strings give exactly 1, empty ones too; other
    results may differ between devices in their last bits.

    A pair of up to 64 bytes gets an invocation. A longer one gets a workgroup that
    reads it from end to end, over as many short dispatches as that takes, so **one
    long pair alone is faster on a CPU**.

    ```mlir
    %scores, %status = vyre.string.jaro_winkler %name, %names b_offsets(%bounds)
    ```
  }];
}
