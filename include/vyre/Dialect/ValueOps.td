//===- ValueOps.td - Total arithmetic and structs ----------*- tablegen -*-===//
//
// The arithmetic here is what `arith` leaves undefined for some operands.
//
//===----------------------------------------------------------------------===//

def Vyre_Integers : TypeConstraint<
    And<[Vyre_Data.predicate, SignlessIntegerLike.predicate]>,
    "an integer or a vector of integers">;

def Vyre_Floats : TypeConstraint<
    And<[Vyre_Data.predicate, FloatLike.predicate]>,
    "a float or a vector of floats">;

class Vyre_BinaryOp<string mnemonic, string rule, list<Vyre_FoldingLaw> obeyed>
    : Vyre_Op<mnemonic, !listconcat(
        [Pure, SameOperandsAndResultType, Elementwise], obeyed)> {
  string op = "vyre." # mnemonic;
  list<Vyre_FoldingLaw> laws = obeyed;
  let description = rule # "\n\n```mlir\n%c = " # op
      # " %a, %b : i32\n```\n\nLaws: `"
      # !interleave(!foreach(law, laws, law.equation), "`, `") # "`.";
  let arguments = (ins Vyre_Integers:$lhs, Vyre_Integers:$rhs);
  let results = (outs Vyre_Integers:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
  let hasFolder = 1;
}

defvar Vyre_DivisionLaws =
    [Vyre_RightIdentity<1>, Vyre_LeftAbsorbing<0>, Vyre_ZeroOnRight<0>];
defvar Vyre_RemainderLaws =
    [Vyre_LeftAbsorbing<0>, Vyre_ZeroOnRight<0>, Vyre_ZeroOnRight<1>,
     Vyre_ZeroOnSelf, Vyre_RightIdempotent];

def Vyre_DivUOp : Vyre_BinaryOp<"divu", "`x / 0` is 0.", Vyre_DivisionLaws> {
  let summary = "Unsigned division";
  let hasCanonicalizeMethod = 1;
}

def Vyre_DivSOp : Vyre_BinaryOp<"divs",
    "It truncates toward zero. `x / 0` is 0, and `INT_MIN / -1` is `INT_MIN`.",
    !listconcat(Vyre_DivisionLaws, [Vyre_RightInvolution<-1>])> {
  let summary = "Signed division";
}

def Vyre_RemUOp : Vyre_BinaryOp<"remu", "`x % 0` is 0.", Vyre_RemainderLaws> {
  let summary = "Unsigned remainder";
  let hasCanonicalizeMethod = 1;
}

def Vyre_RemSOp : Vyre_BinaryOp<"rems",
    "It has the sign of the dividend. `x % 0` and `INT_MIN % -1` are 0.",
    !listconcat(Vyre_RemainderLaws, [Vyre_ZeroOnRight<-1>])> {
  let summary = "Signed remainder";
}

class Vyre_ShiftOp<string mnemonic, string what, list<Vyre_FoldingLaw> more = []>
    : Vyre_BinaryOp<mnemonic, "The count is taken modulo the width.",
        !listconcat([Vyre_RightIdentity<0>, Vyre_LeftAbsorbing<0>], more)> {
  let summary = what;
  let hasCanonicalizeMethod = 1;
}

def Vyre_ShlOp : Vyre_ShiftOp<"shl", "Shifts left">;
def Vyre_ShrUOp : Vyre_ShiftOp<"shru", "Shifts right, filling with zeros">;
def Vyre_ShrSOp : Vyre_ShiftOp<"shrs", "Shifts right, filling with the sign",
    [Vyre_LeftAbsorbing<-1>]>;
def Vyre_RotlOp : Vyre_ShiftOp<"rotl", "Rotates left",
    [Vyre_LeftAbsorbing<-1>, Vyre_Undoes<"RotrOp", "rotr">]>;
def Vyre_RotrOp : Vyre_ShiftOp<"rotr", "Rotates right",
    [Vyre_LeftAbsorbing<-1>, Vyre_Undoes<"RotlOp", "rotl">]>;

class Vyre_FloatToIntOp<string mnemonic, string sign> : Vyre_Op<mnemonic, [
    Pure, SameOperandsAndResultShape, Elementwise]> {
  let summary = "Converts a float to " # sign # " integer";
  let description = "It truncates toward zero and saturates. NaN gives 0."
                    # "\n\n```mlir\n%n = vyre." # mnemonic
                    # " %x : f32 to i32\n```";
  let arguments = (ins Vyre_Floats:$input);
  let results = (outs Vyre_Integers:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
  let hasFolder = 1;
}

def Vyre_FPToUIOp : Vyre_FloatToIntOp<"fptoui", "an unsigned">;
def Vyre_FPToSIOp : Vyre_FloatToIntOp<"fptosi", "a signed">;

//===----------------------------------------------------------------------===//
// Structs
//===----------------------------------------------------------------------===//

def Vyre_PackOp : Vyre_Op<"pack", [Pure, RangedTypesMatchWith<
    "the operands have the fields' types", "result", "fields",
    "::llvm::cast<::vyre::StructType>($_self).getTypes()">]> {
  let summary = "Makes a struct from its fields";
  let description = [{
    ```mlir
    %edge = vyre.pack %a, %b : !vyre.struct<from: i32, to: i32>
    ```
  }];
  let arguments = (ins Variadic<Vyre_Data>:$fields);
  let results = (outs Vyre_StructType:$result);
  let assemblyFormat = "$fields attr-dict `:` qualified(type($result))";
  let hasFolder = 1;
}

def Vyre_ExtractOp : Vyre_Op<"extract", [Pure, InferTypeOpAdaptor]> {
  let summary = "Reads a field of a struct";
  let description = [{
    ```mlir
    %a = vyre.extract %edge["from"] : !vyre.struct<from: i32, to: i32>
    ```
  }];
  let arguments = (ins Vyre_StructType:$input, StrAttr:$field);
  let results = (outs Vyre_Data:$result);
  let assemblyFormat =
      "$input `[` $field `]` attr-dict `:` qualified(type($input))";
  let extraClassDeclaration = [{
    unsigned getPosition() {
      return *getInput().getType().findField(getField());
    }
  }];
  let hasFolder = 1;
}

def Vyre_InsertOp : Vyre_Op<"insert", [
    Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "Gives a struct with one field replaced";
  let description = [{
    ```mlir
    %loop = vyre.insert %a, %edge["to"] : i32 into !vyre.struct<from: i32, to: i32>
    ```
  }];
  let arguments = (ins Vyre_Data:$value, Vyre_StructType:$input,
                       StrAttr:$field);
  let results = (outs Vyre_StructType:$result);
  let assemblyFormat = [{
    $value `,` $input `[` $field `]` attr-dict
    `:` type($value) `into` qualified(type($input))
  }];
  let extraClassDeclaration = [{
    unsigned getPosition() {
      return *getInput().getType().findField(getField());
    }
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}
