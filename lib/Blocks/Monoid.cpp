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
