//===- Permutations.cpp - Ops that are built on the radix sort ------------===//

#include "Permutations.h"
#include "Expansions.h"
#include "KeyedRuns.h"
#include "vyre/Blocks/Select.h"
#include "vyre/Blocks/Status.h"

namespace vyre::arrays {

using namespace dsl;

SortedPairs sortByFlags(Expansion &e, const AnyArray &keys, Value values) {
  std::vector<std::string_view> flags = {"is_signed", "descending"};
  std::erase_if(flags, [&](std::string_view flag) { return !e.flag(flag); });
  std::map<std::string_view, Value> operands = {{"keys", keys.toValue()},
                                                {"values", values}};
  bool hasSegments = e.getName().ends_with("sort.segmented");
  if (hasSegments)
    operands["offsets"] = e.getOperand("offsets");
  std::vector<AnyArray> sorted =
      e.call(hasSegments ? "sort.segmented" : "sort.radix", operands, flags);
  return {sorted[0], sorted[1]};
}

SortedPairs sortIndices(Expansion &e, const AnyArray &keys) {
  Array<U32> indices = e.allocLike<U32>(keys, uninit);
  e.launchEach("indices", keys.capacity(),
               [&](Kernel &, U32 i) { indices.write()[i] = i; });
  return sortByFlags(e, keys, indices.toValue());
}

AnyArray gather(Expansion &e, const AnyArray &values, const AnyArray &indices) {
  return e
      .call("data.gather",
            {{"values", values.toValue()}, {"indices", indices.toValue()}})
      .front();
}

void expandArgSort(Expansion &e) {
  e.replaceWith({sortIndices(e, e.input("keys")).values});
}

static AnyArray dropRepeats(Expansion &e, const AnyArray &sorted) {
  Source isFirst =
      Source(sorted).map(U32::getType(), [&](Value key, U32 index) {
        Value previous = loadAny(sorted.readAny(), index - 1);
        return U32(haveDifferentBits(key, previous) || index == 0).toValue();
      });
  return selectElements(e, e.getTarget(), sorted, isFirst, /*wantsRest=*/false)
      .front();
}

void expandUnique(Expansion &e) {
  AnyArray keys = e.input("keys");
  bool wantsCounts = e.flag("with_counts");
  if (!e.flag("with_inverse")) {
    AnyArray sorted = sortByFlags(e, keys, {}).keys;
    if (!wantsCounts)
      return e.replaceWith({dropRepeats(e, sorted)});
    auto [unique, counts] = KeyedRuns::counting(e, sorted).reduce();
    return e.replaceWith({unique, counts});
  }

  SortedPairs sorted = sortIndices(e, keys);
  Array<U32> origins(sorted.values), inverse = e.allocLike<U32>(keys, uninit);
  auto [unique, counts] =
      KeyedRuns::counting(e, sorted.keys)
          .reduce([&](Kernel &, std::span<const KeyedElement> elements) {
            for (const KeyedElement &element : elements)
              inverse.write()[select(element.exists,
                                     origins.read()[element.index], nowhere)] =
                  element.run;
          });
  if (wantsCounts)
    e.replaceWith({unique, counts, inverse});
  else
    e.replaceWith({unique, inverse});
}

} // namespace vyre::arrays
