//===- Combine.cpp - Scans and reductions ---------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"

using namespace vyre::dsl;

/// The monoid of an op whose regions are its identity and its combiner.
static MonoidRecipe takeMonoid(Expansion &e, Type type) {
  RegionFunction identity = e.takeRegion(0), combine = e.takeRegion(1);
  std::vector<Value> captures = identity.getCaptures();
  size_t split = captures.size();
  captures.insert(captures.end(), combine.getCaptures().begin(),
                  combine.getCaptures().end());
  return {captures, [=](std::span<const Value> given) {
            return Monoid{
                type,
                [=] { return identity.call({}, given.first(split)).front(); },
                [=](Value x, Value y) {
                  return combine.call(std::array{x, y}, given.subspan(split))
                      .front();
                }};
          }};
}

static AnyArray getValues(Expansion &e) {
  return AnyArray(e.getOperands().front());
}

static void replaceWithScan(Expansion &e, const MonoidRecipe &recipe) {
  e.replaceWith(
      {scanArray(e, e.getTarget(), getValues(e), recipe, e.flag("exclusive"))});
}

static void replaceWithReduction(Expansion &e, const MonoidRecipe &recipe) {
  e.replaceWith({reduceArray(e, getValues(e), recipe)});
}

void vyre::arrays::expandScan(Expansion &e) {
  replaceWithScan(e, takeMonoid(e, getValues(e).getElementType()));
}

void vyre::arrays::expandPrefixSum(Expansion &e) {
  replaceWithScan(e, Monoid::sum(getValues(e).getElementType()));
}

void vyre::arrays::expandReduce(Expansion &e) {
  replaceWithReduction(e, takeMonoid(e, getValues(e).getElementType()));
}

void vyre::arrays::expandSum(Expansion &e) {
  replaceWithReduction(e, Monoid::sum(getValues(e).getElementType()));
}
