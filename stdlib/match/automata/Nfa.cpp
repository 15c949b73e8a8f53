//===- Nfa.cpp - Thompson's nondeterministic automaton --------------------===//

#include "Nfa.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/ConvertUTF.h"

#include <map>

using namespace vyre::automata;

/// What it costs to build one expression, in the steps of a Budget.
constexpr uint64_t stepsPerExpression = 4;

namespace {
/// Each `build` gives the node from which its subject leads to `next`.
class NfaBuilder {
public:
  NfaBuilder(std::vector<Node> &nodes, Budget &budget, bool isOrdered)
      : nodes(nodes), budget(budget), isOrdered(isOrdered) {}

  uint32_t build(const Expression &expression, uint32_t next);
  bool mustStop() const {
    return nodes.size() > Nfa::maxNodes || budget.isSpent();
  }

private:
  uint32_t add(Node node);
  uint32_t addChoice(llvm::ArrayRef<uint32_t> choices);
  /// Adds to `choices` nodes that read these code points in UTF-8.
  void addUtf8(uint32_t first, uint32_t last, uint32_t next, NodeIds &choices);
  uint32_t buildCharacter(const CharacterSet &set, uint32_t next);
  uint32_t buildRepeat(const Expression &repeat, uint32_t next);
  uint32_t buildOrderedRepeat(const Expression &repeat, uint32_t next);

  std::vector<Node> &nodes;
  Budget &budget;
  bool isOrdered;
  uint32_t numSeries = 0;
  /// The encodings of a set's members share their last bytes. This has the
  /// node for each first byte, last byte and next node.
  std::map<std::tuple<uint8_t, uint8_t, uint32_t>, uint32_t> utf8Suffixes;
};
} // namespace

uint32_t NfaBuilder::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

uint32_t NfaBuilder::addChoice(llvm::ArrayRef<uint32_t> choices) {
  if (choices.size() == 1)
    return choices.front();
  return add({Node::Kind::Fork, {choices.begin(), choices.end()}});
}

static std::string encodeUtf8(uint32_t code) {
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *end = bytes;
  llvm::ConvertCodePointToUTF8(code, end);
  return {bytes, end};
}

/// A range of code points is a range for each byte only if its encodings are
/// equally long, and every byte after the first that varies takes all of its
/// values. If this range is not, gives the end of a first part to cut off.
static std::optional<uint32_t> findUtf8Cut(uint32_t first, uint32_t last) {
  for (uint32_t lastOfLength : {0x7ff, 0xffff})
    if (first <= lastOfLength && lastOfLength < last)
      return lastOfLength;
  for (uint32_t trailing : {0x3f, 0xfff, 0x3ffff}) {
    if ((first | trailing) == (last | trailing))
      break;
    if (first & trailing)
      return first | trailing;
    if (~last & trailing)
      return (last & ~trailing) - 1;
  }
  return std::nullopt;
}

void NfaBuilder::addUtf8(uint32_t first, uint32_t last, uint32_t next,
                         NodeIds &choices) {
  if (std::optional<uint32_t> cut = findUtf8Cut(first, last)) {
    addUtf8(first, *cut, next, choices);
    addUtf8(*cut + 1, last, next, choices);
    return;
  }
  std::string lows = encodeUtf8(first), highs = encodeUtf8(last);
  for (size_t i = lows.size(); i-- > 0;) {
    auto [suffix, isNew] =
        utf8Suffixes.try_emplace({lows[i], highs[i], next}, nodes.size());
    if (isNew)
      add({Node::Kind::Byte, {next}, makeByteRange(lows[i], highs[i])});
    next = suffix->second;
  }
  choices.push_back(next);
}

uint32_t NfaBuilder::buildCharacter(const CharacterSet &set, uint32_t next) {
  NodeIds choices = {add({Node::Kind::Byte, {next}, set.getSingleBytes()})};
  CharacterSet multibyte = set.getMultibyte();
  utf8Suffixes.clear();
  for (auto [first, last] : multibyte.getRanges())
    addUtf8(first, last, next, choices);
  return addChoice(choices);
}

uint32_t NfaBuilder::buildRepeat(const Expression &repeat, uint32_t next) {
  bool isBounded = repeat.most != Expression::unbounded;
  // A repeat with no bound ends in one copy that loops.
  uint32_t numCopies = isBounded ? repeat.most : repeat.least + 1;
  bool hasSeries = repeat.least < repeat.most &&
                   (isBounded ? repeat.most : repeat.least) > 1;
  auto place = [&](uint32_t node, uint32_t series, uint32_t numDone) {
    if (hasSeries)
      nodes[node].places.push_back(
          {series, repeat.least - std::min(repeat.least, numDone),
           isBounded ? repeat.most - numDone : Expression::unbounded});
  };

  // The nodes between the copies are one series, and each node of the part
  // starts another.
  uint32_t betweenSeries = numSeries++, partSeries = 0, entry = next;
  for (uint32_t copy = numCopies; copy-- > 0;) {
    bool isLast = copy + 1 == numCopies, loops = isLast && !isBounded;
    if (loops)
      entry = add({Node::Kind::Fork, {next}});
    uint32_t firstNode = nodes.size();
    uint32_t part = build(repeat.parts.front(), entry);
    uint32_t partSize = nodes.size() - firstNode;
    if (part == entry || mustStop())
      return next;
    if (isLast)
      partSeries = std::exchange(numSeries, numSeries + partSize);
    if (isLast && isBounded)
      place(next, betweenSeries, numCopies);
    for (uint32_t i = 0; i < partSize; ++i)
      place(firstNode + i, partSeries + i, copy + 1);
    if (loops)
      nodes[entry].next.push_back(part);
    else
      entry = copy < repeat.least ? part : addChoice({part, next});
    place(entry, betweenSeries, copy);
  }
  return entry;
}

/// A loop tests after its part, so `x*` is `(x+)?`. Then a copy that matches
/// nothing leaves the loop, as in Perl.
uint32_t NfaBuilder::buildOrderedRepeat(const Expression &repeat,
                                        uint32_t next) {
  const Expression &part = repeat.parts.front();
  auto order = [&](uint32_t more) {
    return repeat.isLazy ? decltype(Node::next){next, more}
                         : decltype(Node::next){more, next};
  };
  uint32_t entry = next, numCopies = repeat.most;
  if (repeat.most == Expression::unbounded) {
    uint32_t test = add({Node::Kind::Fork});
    entry = build(part, test);
    nodes[test].next = order(entry);
    if (repeat.least == 0)
      return addChoice(order(entry));
    numCopies = repeat.least - 1;
  }
  for (uint32_t copy = numCopies; copy-- > 0 && !mustStop();) {
    entry = build(part, entry);
    if (copy >= repeat.least)
      entry = addChoice(order(entry));
  }
  return entry;
}

uint32_t NfaBuilder::build(const Expression &expression, uint32_t next) {
  budget.spend(stepsPerExpression);
  if (mustStop())
    return next;
  switch (expression.kind) {
  case Expression::Kind::Character:
    return buildCharacter(expression.set, next);
  case Expression::Kind::Assert:
    return add({.kind = Node::Kind::Assert,
                .next = {next},
                .assertion = expression.assertion});
  case Expression::Kind::Sequence:
    for (const Expression &part : llvm::reverse(expression.parts))
      next = build(part, next);
    return next;
  case Expression::Kind::Choice: {
    // A fork's size must not escape the limit on nodes.
    llvm::SmallSetVector<uint32_t, 8> choices;
    for (const Expression &part : expression.parts)
      choices.insert(build(part, next));
    return addChoice(choices.getArrayRef());
  }
  case Expression::Kind::Repeat:
    return isOrdered ? buildOrderedRepeat(expression, next)
                     : buildRepeat(expression, next);
  }
  llvm_unreachable("an expression of no kind");
}

std::variant<Nfa, Excess> Nfa::build(std::span<const Pattern> patterns,
                                     Budget &budget, bool isOrdered) {
  Nfa nfa;
  nfa.nodes.resize(patterns.size(), {Node::Kind::End});
  NfaBuilder builder(nfa.nodes, budget, isOrdered);
  for (auto [index, pattern] : llvm::enumerate(patterns))
    nfa.starts.push_back(builder.build(pattern.expression, index));
  if (builder.mustStop())
    return budget.isSpent() ? Excess::Steps : Excess::Nodes;
  return nfa;
}

void vyre::automata::sortNodes(NodeIds &ids, Budget &budget) {
  // Callers count a short list's sort among their visits to its nodes.
  constexpr size_t shortLength = 64;
  budget.spend(ids.size() * std::bit_width(ids.size() / shortLength));
  // With the default order, the linker may pick an unoptimised copy of the sort
  // from the library of kernels.
  llvm::sort(ids, [](uint32_t a, uint32_t b) { return a < b; });
}
