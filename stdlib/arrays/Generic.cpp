//===- Generic.cpp - Maps, scans and reductions ---------------------------===//

#include "Generic.h"
#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Segments.h"
#include "vyre/Blocks/Select.h"

using namespace vyre::dsl;

void vyre::arrays::expandMap(Expansion &e) {
  e.replaceWith(mapArrays(e, e.takeMapping()));
}

void vyre::arrays::scanByPorts(Expansion &e, const Source &values,
                               const Monoid &monoid, Sink &results) {
  bool isExclusive = e.flag("exclusive");
  if (std::optional<AnyArray> offsets = e.anyInput("offsets"))
    scanSegments(e, e.getTarget(), values, Array<U32>(*offsets), monoid,
                 isExclusive, results);
  else
    scanInto(e, e.getTarget(), values, monoid, isExclusive, results);
}

AnyArray vyre::arrays::reduceByPorts(Expansion &e, const Source &values,
                                     const Monoid &monoid) {
  std::optional<AnyArray> offsets = e.anyInput("offsets");
  return offsets ? reduceSegments(e, values, Array<U32>(*offsets), monoid)
                 : reduceArray(e, values, monoid);
}

void vyre::arrays::expandScan(Expansion &e) {
  Source values = Source::of(e, "values");
  Monoid monoid = Monoid::take(e, values.getElementType());
  Sink results = Sink::of(e, "result", monoid.type, values);
  scanByPorts(e, values, monoid, results);
  e.replaceWith(results.getBuffers());
}

void vyre::arrays::expandReduce(Expansion &e) {
  Source values = Source::of(e, "values");
  e.replaceWith(
      {reduceByPorts(e, values, Monoid::take(e, values.getElementType()))});
}

void vyre::arrays::expandUnique(Expansion &e) {
  std::vector<std::string_view> flags;
  if (e.flag("is_signed"))
    flags.emplace_back("is_signed");
  AnyArray sorted =
      e.call("sort.radix", {{"keys", e.getOperand("keys")}}, flags).front();
  Source isFirst =
      Source(sorted).map(U32::getType(), [&](Value key, U32 index) {
        std::vector<Value> before =
            emit::toWords(loadAny(sorted.readAny(), index - 1));
        Bool differs = index == 0;
        for (size_t i = 0; Value word : emit::toWords(key))
          differs |= U32::fromValue(word) != U32::fromValue(before[i++]);
        return U32(differs).toValue();
      });
  e.replaceWith(
      selectElements(e, e.getTarget(), sorted, isFirst, /*wantsRest=*/false));
}
