//===- Evaluate.cpp - vyre.rule.evaluate ----------------------------------===//

#include "Expansions.h"
#include "Rules.h"
#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Records.h"

namespace vyre::rule {

using namespace dsl;

constexpr uint32_t wordsPerTest = 5;

/// For each file, the number of matches of each of `patterns`.
static Array<U32> countMatches(Expansion &e,
                               const std::vector<uint32_t> &patterns) {
  Array<U32> ends = e.input<U32>("ends"), ids = e.input<U32>("ids"),
             offsets = e.input<U32>("offsets");
  std::optional<AnyArray> starts = e.anyInput("starts");
  auto differs = [&] {
    U32 length = ends.read().length();
    return U32(ids.read().length() != length ||
               (starts ? lengthOf(starts->readAny()) : length) != length);
  };
  e.failIf(computeWord(e, differs),
           "the buffers of the matches differ in length");

  Array<U32> counts =
      e.alloc<U32>(countRanges(offsets.capacity()) * patterns.size());
  if (patterns.empty())
    return counts;
  Array<U32> named = e.embed(patterns);
  e.launchEach("rule_count", ends.capacity(), [&](Kernel &, U32 i) {
    If(i >= ends.read().length(), [] { Return(); });
    U32 id = ids.read()[i], slot = countBelow(named.read(), id),
        file = countBelow(offsets.read(), ends.read()[i]) - 1;
    Bool isCounted = slot < patterns.size() && named.read()[slot] == id &&
                     file < countRanges(offsets.read().length());
    if (starts)
      isCounted &= Input<U32>(starts->readAny())[i] >= offsets.read()[file];
    If(isCounted,
       [&] { counts.write().atomicAdd(file * patterns.size() + slot, 1); });
  });
  return counts;
}

/// The words are the rules' entries, and then the tests.
static std::vector<uint32_t> layOut(const RuleSet &set) {
  std::vector<uint32_t> words = set.entries;
  for (const Test &test : set.tests)
    words.insert(words.end(), {test.subject, test.least, test.most,
                               test.ifInside, test.ifOutside});
  return words;
}

void expandEvaluate(Expansion &e) {
  std::variant<RuleSet, std::string> parsed = RuleSet::parse(e.texts("rules"));
  if (const auto *error = std::get_if<std::string>(&parsed))
    return emit::error(*error);
  const RuleSet &set = std::get<RuleSet>(parsed);
  uint32_t numRules = set.entries.size(), numPatterns = set.patterns.size();
  Array<U32> offsets = e.input<U32>("offsets");
  failUnlessSorted(e, offsets, orderNumbers(Sign::Unsigned), "'offsets'");

  Array<U32> counts = countMatches(e, set.patterns),
             code = e.embed(layOut(set));
  Array<U32> holds =
      e.alloc<U32>(countRanges(offsets.capacity()) * numRules, uninit);
  e.launchEach("rule_evaluate", holds.capacity(), [&](Kernel &, U32 i) {
    U32 file = i / numRules,
        size = Range::read(offsets.read(), file, UINT32_MAX).length;
    Var<U32> next = code.read()[i % numRules];
    While([&] { return next < Test::fails; },
          [&] {
            auto [subject, least, most, ifInside, ifOutside] =
                code.read().load<wordsPerTest>(numRules + next * wordsPerTest);
            U32 value = select(subject == Test::ofSize, size,
                               counts.read()[file * numPatterns + subject]);
            next = select(value >= least && value <= most, ifInside, ifOutside);
          });
    holds.write()[i] = U32(next == Test::holds);
  });
  holds.setLength(computeWord(
      e, [&] { return countRanges(offsets.read().length()) * numRules; }));
  e.replaceWith({holds});
}

} // namespace vyre::rule
