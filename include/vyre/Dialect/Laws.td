//===- Laws.td - Algebraic laws ----------------------------*- tablegen -*-===//
//
// Each law is an equation over x, y and z, in which `op` is the op that obeys
// it. The reference prints it, and test/Execution/laws.py checks it.
//
//===----------------------------------------------------------------------===//

class Vyre_Law<string text> {
  string equation = text;
}

// A law that is also a trait of Laws.h, which folds its left side to its right.
class Vyre_FoldingLaw<string trait, string text>
    : NativeOpTrait<trait>, Vyre_Law<text> {
  let cppNamespace = "::vyre";
}

class Vyre_RightIdentity<int n> : Vyre_FoldingLaw<
    "RightIdentity<" # n # ">::Impl", "op(x, " # n # ") == x">;
class Vyre_LeftAbsorbing<int n> : Vyre_FoldingLaw<
    "LeftAbsorbing<" # n # ">::Impl", "op(" # n # ", y) == " # n>;
class Vyre_ZeroOnRight<int n> : Vyre_FoldingLaw<
    "ZeroOnRight<" # n # ">::Impl", "op(x, " # n # ") == 0">;
class Vyre_RightInvolution<int n> : Vyre_FoldingLaw<
    "RightInvolution<" # n # ">::Impl", "op(op(x, " # n # "), " # n # ") == x">;
class Vyre_Undoes<string opClass, string mnemonic> : Vyre_FoldingLaw<
    "Undoes<" # opClass # ">::Impl", "op(" # mnemonic # "(x, y), y) == x">;
def Vyre_ZeroOnSelf : Vyre_FoldingLaw<"ZeroOnSelf", "op(x, x) == 0">;
def Vyre_RightIdempotent
    : Vyre_FoldingLaw<"RightIdempotent", "op(op(x, y), y) == op(x, y)">;

def Vyre_Commutative : Vyre_Law<"op(x, y) == op(y, x)">;
def Vyre_Associative : Vyre_Law<"op(op(x, y), z) == op(x, op(y, z))">;
class Vyre_Identity<string n> : Vyre_Law<"op(x, " # n # ") == x">;

// What makes the order of lanes, or of atomic updates, irrelevant to an integer
// combiner.
class Vyre_Monoid<string combinerName, string arithOp, string neutral> {
  string combiner = combinerName;
  string op = arithOp;
  string identity = neutral;
  list<Vyre_Law> laws =
      [Vyre_Commutative, Vyre_Associative, Vyre_Identity<neutral>];
}

defvar Vyre_Monoids = [
  Vyre_Monoid<"add", "arith.addi", "0">,
  Vyre_Monoid<"mul", "arith.muli", "1">,
  Vyre_Monoid<"and", "arith.andi", "-1">,
  Vyre_Monoid<"or", "arith.ori", "0">,
  Vyre_Monoid<"xor", "arith.xori", "0">,
  Vyre_Monoid<"minu", "arith.minui", "-1">,
  Vyre_Monoid<"mins", "arith.minsi", "INT_MAX">,
  Vyre_Monoid<"maxu", "arith.maxui", "0">,
  Vyre_Monoid<"maxs", "arith.maxsi", "INT_MIN">
];
