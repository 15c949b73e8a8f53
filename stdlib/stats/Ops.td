//===- Ops.td - Statistics ---------------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_Sample : Vyre_Input<"data", Vyre_Byte<"Sample">, "The bytes to measure">;

def Vyre_StatsByteHistogramOp : Vyre_PortedOp<
    "stats.byte_histogram", "stats::expandByteHistogram", [Vyre_Sample], [],
    [Vyre_Output<"counts", Vyre_I32, "One for each of the 256 values">]> {
  let summary = "Counts each value of a byte";
  let description = [{
    ```mlir
    %counts = vyre.stats.byte_histogram %data
    ```
  }];
}

class Vyre_RangeEnd<string name, string summary>
    : Vyre_OperandPort<"Scalar", name, "f64", summary, F64, /*optional=*/true>;

def Vyre_HistogramEdges : Vyre_Input<
    "edges", Vyre_T, "The n + 1 bounds of n bins, ascending", /*optional=*/true>;

def Vyre_StatsHistogramOp : Vyre_PortedOp<
    "stats.histogram", "stats::expandHistogram",
    [Vyre_FusingInput<"values", Vyre_T, "The numbers">, Vyre_HistogramEdges,
     Vyre_ScalarInput<"bins", I32, "The number of even bins; by default, 10">,
     Vyre_RangeEnd<"low", "Where they start; by default, at the least value">,
     Vyre_RangeEnd<"high", "Where they end; by default, at the greatest value">],
    [Vyre_IsSigned], [Vyre_Output<"counts", Vyre_Index, "One for each bin">],
    Vyre_AllNumbers> {
  let summary = "Counts the numbers in each of some bins";
  let description = [{
    As in `numpy.histogram`, a bin holds its lower edge, and the last also its upper
    one. A NaN or a number outside the bins is not counted. Give either `edges`, which
    are of the values' type, or any of `bins`, `low` and `high`.

    Even edges are computed in `f64`. For floats they are then rounded to the values'
    type, while integers are compared with them as `f64`. If `low` equals `high`, each
    moves out by a half. Without one of them, the values are read twice.

    The run fails if `edges` descend, if `bins` is 0, or if the range descends or is
    not finite.

    ```mlir
    %even = vyre.stats.histogram %values bins(%n) low(%a) high(%b) : !vyre.buffer<f32>
    %uneven = vyre.stats.histogram %values edges(%edges) : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_StatsEntropyOp : Vyre_PortedOp<
    "stats.entropy", "stats::expandEntropy", [Vyre_Sample], [],
    [Vyre_Output<"entropy", Vyre_F32, "From 0 to 8">]> {
  let summary = "The Shannon entropy of some bytes, in bits for each";
  let description = [{
    That of no bytes is 0.

    ```mlir
    %entropy = vyre.stats.entropy %data
    ```
  }];
}

def Vyre_StatsSlidingEntropyOp : Vyre_PortedOp<
    "stats.sliding_entropy", "stats::expandSlidingEntropy",
    [Vyre_Sample,
     Vyre_ScalarInput<"window", I32, "The bytes in a window; by default, 256">,
     Vyre_ScalarInput<"step", I32, "From one window to the next; by default, 1">],
    [], [Vyre_Output<"entropies", Vyre_F32, "One for each whole window">]> {
  let summary = "The entropy of each window of some bytes";
  let description = [{
    Window `i` starts at `i * step`. A workgroup counts one window, and slides
    it along for up to 4,096 more.

    ```mlir
    %entropies = vyre.stats.sliding_entropy %data window(%size) step(%stride)
    ```
  }];
}

def Vyre_StatsChiSquareOp : Vyre_PortedOp<
    "stats.chi_square", "stats::expandChiSquare", [Vyre_Sample], [],
    [Vyre_Output<"chi_square", Vyre_F32, "About 255 for random bytes">]> {
  let summary = "Pearson's statistic of some bytes against a uniform spread";
  let description = [{
    That of no bytes is 0.

    ```mlir
    %statistic = vyre.stats.chi_square %data
    ```
  }];
}

class Vyre_MomentOp<string name, string expansion, list<Vyre_Flag> flags>
    : Vyre_PortedOp<
          "stats." # name, expansion,
          [Vyre_FusingInput<"values", Vyre_T, "The numbers">],
          flags # [Vyre_IsSigned, Vyre_Widen<"Give an f64 for integers">],
          [Vyre_Output<name, Vyre_Moment,
                       "One element; an f64 for f64, and for integers with `widen`">],
          ["f32"] # !listremove(Vyre_AllNumbers, ["f32"]),
          [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let useCustomPropertiesEncoding = 1;
}

def Vyre_StatsMeanOp : Vyre_MomentOp<"mean", "stats::expandMean", []> {
  let summary = "The mean of some numbers";
  let description = [{
    The numbers are added exactly, and only the result is rounded. Floats are read
    twice, since they are first cut to 62 bits below the top of the largest, or 94
    for `f64`. The mean of no numbers is NaN.

    ```mlir
    %mean = vyre.stats.mean %values : !vyre.buffer<f32>
    ```
  }];
}

def Vyre_StatsVarianceOp : Vyre_MomentOp<
    "variance", "stats::expandVariance",
    [Vyre_Flag<"sample", "Divide by one less than the count">]> {
  let summary = "The variance of some numbers";
  let description = [{
    It is computed as the mean is, so it is within 1 ULP however far the numbers
    are from 0. It is NaN if a number is not finite or the divisor is not positive.

    ```mlir
    %variance = vyre.stats.variance %values {sample} : !vyre.buffer<f32>
    ```
  }];
}
