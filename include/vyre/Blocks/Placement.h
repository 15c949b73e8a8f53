//===- Placement.h - A scan that tells elements where to go -----*- C++ -*-===//

#ifndef VYRE_BLOCKS_PLACEMENT_H
#define VYRE_BLOCKS_PLACEMENT_H

#include "vyre/Blocks/Tiles.h"

namespace vyre::dsl {

/// A few consecutive elements, which one invocation holds.
struct ScannedRun {
  U32 first;
  /// What each element adds to the scan. Past the end, that is the identity.
  Run terms;
  /// The combination of all terms before each element, and lastly that through
  /// the last of them.
  Run totals;
};

/// A single-pass scan of a term for each element, whose results go to `visit`
/// and not to memory, so that it can scatter the elements. `getTerms` gives
/// `count` terms from each of `starts` on, which may be anything past the end
/// of `elements`. `visit` is called there too.
void scanAndVisit(
    Program &p, const Target &target, std::string_view name,
    const Source &elements, const Monoid &monoid,
    const std::function<Runs(std::span<const U32> starts, uint32_t count)>
        &getTerms,
    const std::function<void(Kernel &, const ScannedRun &)> &visit);

/// The terms of a scan that counts two kinds of element.
struct TwoCounts {
  static Monoid getSum();

  U32 first, second;
  VYRE_FIELDS(TwoCounts, first, second)
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_PLACEMENT_H
