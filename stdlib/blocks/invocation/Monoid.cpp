//===- Monoid.cpp - What scans and reductions combine with ----------------===//

#include "vyre/Blocks/Monoid.h"

using namespace vyre::dsl;

Monoid Monoid::sum(Type type) {
  return {type, [=] { return emit::constant(type, 0); },
          [](Value x, Value y) {
            return emit::binary(emit::Binary::Add, Sign::Unsigned, x, y);
          },
          Combiner::Add};
}

Monoid Monoid::take(Expansion &e, Type type) {
  Function identity = e.takeRegion(0), combine = e.takeRegion(1);
  return {type, [=] { return identity({}).front(); },
          [=](Value x, Value y) { return combine(std::array{x, y}).front(); }};
}
