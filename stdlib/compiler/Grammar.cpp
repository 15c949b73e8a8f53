//===- Grammar.cpp - A parser's tables ------------------------------------===//

#include "Grammar.h"

namespace vyre::compiler {

Grammar::Grammar(Expansion &e)
    : table(e.input<U32>("table")),
      rules(Records::of(e, "rule_symbols", "rule_offsets")),
      numTerminals(e.requiredScalar<U32>("terminal_count")),
      start(e.scalar<U32>("start").value_or(numTerminals)),
      offsetsAt(table.capacity() + FirstOfTable),
      symbolsAt(U64(offsetsAt) + rules.offsets.capacity()),
      words(e.alloc<U32>(U64(symbolsAt) + rules.data.capacity(), uninit)),
      fault(e.alloc<U32>(1)) {
  e.launchEach("parse_grammar", words.capacity(), [&](Kernel &k, U32 i) {
    Input<U32> symbols(rules.data.readAny());
    U32 index = i - capture(symbolsAt);
    // Two of the three loads are out of bounds and give 0, so ORing them
    // concatenates the three buffers.
    If(i >= FirstOfTable, [&] {
      words.write()[i] = table.read()[i - FirstOfTable] |
                         rules.offsets.read()[i - capture(offsetsAt)] |
                         symbols[index];
    });
    If(i == 0, [&] {
      words.write().store(0, std::array{capture(start), rules.count(),
                                        rules.count() + symbols.length()});
    });
    If(index < symbols.length() && symbols[index] >= countSymbols(),
       [&] { noteFirst(k, fault.write(), 0, index); });
  });
}

U32 Grammar::countSymbols() const {
  return countTerminals() + table.read().length() / (countTerminals() + 1);
}

U32 Grammar::predict(U32 symbol, U32 column) const {
  U32 row = symbol - countTerminals();
  return words.read()[row * (countTerminals() + 1) + column + FirstOfTable];
}

Range Grammar::getRule(U32 rule) const {
  auto [first, end] = words.read().load<2>(capture(offsetsAt) + rule);
  return {capture(symbolsAt) + first, end - first};
}

void Grammar::judge(Status &status) const {
  status.failAt(getFirst(fault.read(), 0), BadSymbol);
  status.failAt(rules.getFault(), BadRuleOffset);
  status.failIf(table.read().length() % (countTerminals() + 1) != 0 ||
                    capture(start) >= countSymbols() ||
                    countTerminals() >= table.read().length(),
                BadTable);
}

std::string Grammar::explain(uint32_t code, uint32_t detail) {
  if (code == BadRuleOffset)
    return Records::explain("rule_offsets", detail);
  if (code == BadSymbol)
    return "element " + std::to_string(detail) +
           " of 'rule_symbols' is a nonterminal with no row in 'table'";
  return "'table' needs a row of 'terminal_count' + 1 rules for each "
         "nonterminal, 'start' among them";
}

} // namespace vyre::compiler
