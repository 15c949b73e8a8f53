//===- Ops.td - Ops on the scalars of a kernel -------------*- tablegen -*-===//
//
// The rest of the scalar library is upstream's arith and math, and the
// dialect's own divisions, shifts and rotates.
//
//===----------------------------------------------------------------------===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_ScalarInteger : AnyTypeOf<[I8, I16, I32, I64]>;
def Vyre_ScalarNumber : AnyTypeOf<[I8, I16, I32, I64, F16, BF16, F32, F64]>;

// Its operands and its result have one type.
class Vyre_ScalarOp<string name, string expansion, list<string> operands,
                    bit hasSign, string text, Type type = Vyre_ScalarInteger>
    : Vyre_KernelLibraryOp<"scalar." # name, "scalar::" # expansion,
                           [Pure, SameOperandsAndResultType]> {
  let arguments = !con(!dag(ins, !listsplat(type, !size(operands)), operands),
                       !if(hasSign, (ins UnitAttr:$is_signed), (ins)));
  let results = (outs type:$result);
  let assemblyFormat =
      !interleave(!foreach(operand, operands, "$" # operand), " `,` ")
      # " attr-dict `:` type($result)";
  let description = text # "\n\n```mlir\n%result = vyre.scalar." # name # " "
      # !interleave(!foreach(operand, operands, "%" # operand), ", ")
      # !if(hasSign, " {is_signed}", "") # " : i32\n```";
}

let summary = "Reverses the bits" in
def Vyre_ScalarBitReverseOp : Vyre_ScalarOp<
    "bit_reverse", "expandBitReverse", ["x"], false,
    "The lowest bit becomes the highest.">;

let summary = "Reverses the bytes" in
def Vyre_ScalarByteSwapOp : Vyre_ScalarOp<
    "byte_swap", "expandByteSwap", ["x"], false,
    "It converts between little- and big-endian.">;

let summary = "Reads a field of bits" in
def Vyre_ScalarExtractBitsOp : Vyre_ScalarOp<
    "extract_bits", "expandExtractBits", ["x", "offset", "count"], true,
    "The field is cut short at the top of `x`, and an empty one is 0. A signed "
    "one extends its top bit.">;

let summary = "Replaces a field of bits" in
def Vyre_ScalarInsertBitsOp : Vyre_ScalarOp<
    "insert_bits", "expandInsertBits", ["x", "field", "offset", "count"], false,
    "Bits that would lie past the top of `x` are dropped.">;

let summary = "Adds without wrapping" in
def Vyre_ScalarAddSatOp : Vyre_ScalarOp<
    "add_sat", "expandAddSaturating", ["x", "y"], true,
    "A sum out of range becomes the nearest that is in range.">;

let summary = "Subtracts without wrapping" in
def Vyre_ScalarSubSatOp : Vyre_ScalarOp<
    "sub_sat", "expandSubtractSaturating", ["x", "y"], true,
    "A difference out of range becomes the nearest that is in range.">;

let summary = "The distance between two integers" in
def Vyre_ScalarAbsDiffOp : Vyre_ScalarOp<
    "abs_diff", "expandAbsDiff", ["x", "y"], true,
    "The result is unsigned, so it always fits.">;

let summary = "-1, 0 or 1" in
def Vyre_ScalarSignOp : Vyre_ScalarOp<
    "sign", "expandSign", ["x"], true, "That of a NaN or of -0 is 0.",
    Vyre_ScalarNumber>;

let summary = "Limits a number to a range" in
def Vyre_ScalarClampOp : Vyre_ScalarOp<
    "clamp", "expandClamp", ["x", "least", "most"], true,
    "`most` wins if the bounds cross, and a NaN becomes `least`.",
    Vyre_ScalarNumber>;

let summary = "The greatest common divisor" in
def Vyre_ScalarGcdOp : Vyre_ScalarOp<
    "gcd", "expandGcd", ["x", "y"], true,
    "The result is unsigned. That of 0 and 0 is 0.">;

let summary = "The least common multiple" in
def Vyre_ScalarLcmOp : Vyre_ScalarOp<
    "lcm", "expandLcm", ["x", "y"], true,
    "The result is unsigned, and wraps. It is 0 if either operand is.">;
