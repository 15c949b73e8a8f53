//===- Combine.cpp - Scans and reductions ---------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Device.h"

using namespace vyre::dsl;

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
  replaceWithScan(e, MonoidRecipe(e));
}

void vyre::arrays::expandPrefixSum(Expansion &e) {
  replaceWithScan(e, Monoid::sum(getValues(e).getElementType()));
}

void vyre::arrays::expandReduce(Expansion &e) {
  replaceWithReduction(e, MonoidRecipe(e));
}

void vyre::arrays::expandSum(Expansion &e) {
  replaceWithReduction(e, Monoid::sum(getValues(e).getElementType()));
}
