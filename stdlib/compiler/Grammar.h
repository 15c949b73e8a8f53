//===- Grammar.h - A parser's tables ----------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_COMPILER_GRAMMAR_H
#define VYRE_STDLIB_COMPILER_GRAMMAR_H

#include "vyre/Blocks/Records.h"

namespace vyre::compiler {

using namespace dsl;

/// The op's table, its rules' offsets and their symbols in one buffer, since a
/// kernel can bind only a few buffers.
class Grammar {
public:
  enum Code : uint32_t { BadRuleOffset = 6, BadSymbol = 7, BadTable = 8 };
  static std::string explain(uint32_t code, uint32_t detail);

  explicit Grammar(Expansion &e);

  /// The rest is for the body of a `launch`.
  U32 countTerminals() const { return capture(numTerminals); }
  U32 countRules() const { return words.read()[NumRules]; }
  /// The number of rules plus the number of symbols in them.
  U32 getSize() const { return words.read()[Size]; }
  /// The rule for the nonterminal `symbol` when the next token is `column`. If
  /// there is no such rule, the result is `countRules()` or more.
  U32 predict(U32 symbol, U32 column) const;
  /// Positions for `getSymbol`.
  Range getRule(U32 rule) const;
  /// A rule of just the start symbol.
  static Range getRoot() { return {Start, 1}; }
  U32 getSymbol(U32 position) const { return words.read()[position]; }
  /// Makes `status` a failure if the grammar is malformed.
  void judge(Status &status) const;

private:
  enum Word : uint32_t { Start, NumRules, Size, FirstOfTable };

  U32 countSymbols() const;

  Array<U32> table;
  Records rules;
  U32 numTerminals, start, offsetsAt, symbolsAt;
  Array<U32> words, fault;
};

} // namespace vyre::compiler

#endif // VYRE_STDLIB_COMPILER_GRAMMAR_H
