//===- Generic.cpp - Maps, scans and reductions ---------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"

using namespace vyre::dsl;

void vyre::arrays::expandMap(Expansion &e) {
  e.replaceWith(mapArrays(e, e.takeMapping()));
}

static void replaceWithScan(Expansion &e, const Source &values,
                            const Monoid &monoid, std::string_view output) {
  Sink results = Sink::of(e, output, monoid.type, values);
  scanInto(e, e.getTarget(), values, monoid, e.flag("exclusive"), results);
  e.replaceWith(results.getBuffers());
}

void vyre::arrays::expandScan(Expansion &e) {
  Source values = Source::of(e, "values");
  replaceWithScan(e, values, Monoid::take(e, values.getElementType()),
                  "result");
}

void vyre::arrays::expandPrefixSum(Expansion &e) {
  Source values = Source::of(e, "values");
  replaceWithScan(e, values, Monoid::sum(values.getElementType()), "sums");
}

void vyre::arrays::expandReduce(Expansion &e) {
  Source values = Source::of(e, "values");
  e.replaceWith(
      {reduceArray(e, values, Monoid::take(e, values.getElementType()))});
}

void vyre::arrays::expandSum(Expansion &e) {
  Source values = Source::of(e, "values");
  e.replaceWith({reduceArray(e, values, Monoid::sum(values.getElementType()))});
}
