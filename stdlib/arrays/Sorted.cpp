//===- Sorted.cpp - Searches, merges and sets -----------------------------===//

#include "Expansions.h"
#include "Generic.h"
#include "KeyedRuns.h"
#include "MergePath.h"
#include "vyre/Blocks/Select.h"

namespace vyre::arrays {

using namespace dsl;

static Less takeComparison(Expansion &e) {
  return [less = e.takeRegion(0)](Value x, Value y) {
    return Bool::fromValue(less(std::array{x, y}).front());
  };
}

static Source readSorted(Expansion &e, std::string_view port,
                         const Less &less) {
  Source elements = Source::of(e, port);
  if (e.flag("check_order"))
    failUnlessSorted(e, elements, less,
                     describeFault(e, ": '" + std::string(port) + "'"));
  return elements;
}

void expandSortBy(Expansion &e) {
  Source values = Source::of(e, "values");
  e.replaceWith({sortByMerging(e, e.getTarget(), values, takeComparison(e))});
}

void expandSearchSorted(Expansion &e) {
  Less less = orderNumbers(getSign(e));
  Source keys = readSorted(e, "keys", less);
  bool countsEqual = e.flag("right");
  e.replaceWith({e.map(e.input("queries"), [&](Value query) {
    return findBoundary(0, keys.length(),
                        [&](U32 i) {
                          return countsEqual ? !less(query, keys[i])
                                             : less(keys[i], query);
                        })
        .toValue();
  })});
}

static void replaceWithMerge(Expansion &e, const Less &less) {
  Source a = readSorted(e, "a", less), b = readSorted(e, "b", less);
  Sink merged = Sink::of(e, "merged", a.getElementType(), modelBoth(e, a, b));
  mergeInto(e, e.getTarget(), a, b, less, merged);
  e.replaceWith(merged.getBuffers());
}

void expandMerge(Expansion &e) {
  replaceWithMerge(e, orderNumbers(getSign(e)));
}

void expandMergeBy(Expansion &e) { replaceWithMerge(e, takeComparison(e)); }

namespace {
/// Which elements a set op keeps. Each element of the second input is matched
/// with an equal one of the first, for as long as those last.
struct SetRule {
  std::string_view first, second;
  bool keepsFirst, keepsMatched;
};
} // namespace

/// After a stable merge, a run of equal numbers has those of the first input
/// and then those of the second. So if they count as 1 and -1, an element of
/// the second is matched while the run's sum is not negative.
static void replaceWithSet(Expansion &e, const SetRule &rule) {
  Sign sign = getSign(e);
  Less less = orderNumbers(sign);
  Source first = readSorted(e, rule.first, less);
  Source second = readSorted(e, rule.second, less);
  e.require(first.capacity() + second.capacity() <= INT32_MAX,
            describeFault(e, " takes fewer than 2^31 elements in all"));

  Type type = first.getElementType();
  Type weighed =
      Type::structure("number, weight", std::array{type, I32::getType()});
  auto weigh = [&](const Source &numbers, int32_t weight) {
    return numbers.map(weighed, [=](Value x, U32) {
      return emit::pack(weighed, std::array{x, I32(weight).toValue()});
    });
  };
  auto getNumber = [](Value pair, U32 = 0) { return emit::extract(pair, 0); };
  auto getWeight = [](Value pair, U32) { return emit::extract(pair, 1); };
  Sink sink(e, weighed, modelBoth(e, first, second));
  mergeInto(
      e, e.getTarget(), weigh(first, 1), weigh(second, -1),
      [&](Value x, Value y) { return less(getNumber(x), getNumber(y)); }, sink);

  Source merged = sink.getBuffers().front();
  Source ordinals = merged.map(getOrdinalType(type), [&](Value pair, U32) {
    return getNumericOrdinal(getNumber(pair), sign);
  });
  Sink keeps(e, U32::getType(), merged);
  KeyedRuns(e, ordinals, merged.map(I32::getType(), getWeight),
            Monoid::sum(I32::getType()))
      .scan([&](Kernel &, std::span<const KeyedElement> elements) {
        Run flags;
        for (const KeyedElement &element : elements) {
          I32 sum = I32::fromValue(element.total);
          Bool isOfFirst = sum > select(element.startsRun, 0,
                                        I32::fromValue(element.previous));
          flags.push_back(U32(select(isOfFirst, Bool(rule.keepsFirst),
                                     rule.keepsMatched ? sum >= 0 : sum < 0))
                              .toValue());
        }
        keeps.store(elements.front().index, flags);
      });
  e.replaceWith(selectElements(e, e.getTarget(), merged.map(type, getNumber),
                               keeps.getBuffers().front(),
                               /*wantsRest=*/false));
}

void expandUnion(Expansion &e) {
  replaceWithSet(e, {"a", "b", /*keepsFirst=*/true, /*keepsMatched=*/false});
}

void expandIntersection(Expansion &e) {
  replaceWithSet(e, {"b", "a", /*keepsFirst=*/false, /*keepsMatched=*/true});
}

void expandDifference(Expansion &e) {
  replaceWithSet(e, {"b", "a", /*keepsFirst=*/false, /*keepsMatched=*/false});
}

} // namespace vyre::arrays
