//===- Generic.cpp - Maps, scans and reductions ---------------------------===//

#include "Generic.h"
#include "Expansions.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Segments.h"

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

std::string vyre::arrays::describeFault(const Expansion &e,
                                        std::string_view text) {
  std::string_view name = e.getName();
  return std::string(name.substr(name.find('.') + 1)).append(text);
}
