//===- Placement.cpp - A scan that tells elements where to go -------------===//

#include "vyre/Blocks/Placement.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Scalars.h"

#include <algorithm>
#include <numeric>

namespace vyre::dsl {

void scanAndVisit(
    Program &p, const Target &target, std::string_view name,
    const Source &elements, const Monoid &monoid,
    const std::function<Run(U32, uint32_t)> &getTerms,
    const std::function<void(Kernel &, const ScannedRun &)> &visit) {
  constexpr uint32_t bytesPerInvocation = 64, maxCount = 8;
  uint32_t count = std::bit_floor(
      std::clamp(bytesPerInvocation / monoid.type.getSize(), 1u, maxCount));
  auto load = [&](U32 piece) {
    U32 first = piece * count;
    Run terms = getTerms(first, count);
    U32 numLeft = subtractSaturating(elements.length(), first);
    for (uint32_t i = 0; i < count; ++i)
      terms[i] =
          emit::select((i < numLeft).toValue(), terms[i], monoid.identity());
    return terms;
  };
  scanPieces(
      p, target, name, divideCeil(elements.capacity(), count), monoid,
      [&](U32 piece) {
        Run terms = load(piece);
        return std::accumulate(terms.begin() + 1, terms.end(), terms.front(),
                               monoid.combine);
      },
      [&](Kernel &k, U32 piece, Value before) {
        ScannedRun run = {piece * count, load(piece), {before}};
        for (Value term : run.terms)
          run.totals.push_back(monoid.combine(run.totals.back(), term));
        visit(k, run);
      });
}

Monoid TwoCounts::getSum() {
  return Monoid::of<TwoCounts>([] { return TwoCounts(); },
                               [](const TwoCounts &x, const TwoCounts &y) {
                                 return TwoCounts{x.first + y.first,
                                                  x.second + y.second};
                               });
}

} // namespace vyre::dsl
