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

MonoidRecipe::MonoidRecipe(Expansion &e)
    : type(e.getOperands().front().getType().getElementType()) {
  RegionFunction identity = e.takeRegion(0), combine = e.takeRegion(1);
  captures = identity.getCaptures();
  size_t split = captures.size();
  captures.insert(captures.end(), combine.getCaptures().begin(),
                  combine.getCaptures().end());
  make = [=, type = type](std::span<const Value> given) {
    return Monoid{
        type, [=] { return identity.call({}, given.first(split)).front(); },
        [=](Value x, Value y) {
          return combine.call(std::array{x, y}, given.subspan(split)).front();
        }};
  };
}

void MonoidRecipe::launch(Program &p, const KernelOptions &options,
                          const Grid &grid, std::vector<Value> read,
                          const std::vector<AnyArray *> &written,
                          const Body &body, Where where) const {
  read.insert(read.begin(), captures.begin(), captures.end());
  p.launch(
      options, grid, std::move(read), written,
      [&](Kernel &k, std::span<const Value> given) {
        body(k, make(given.first(captures.size())),
             given.subspan(captures.size()));
      },
      where);
}
