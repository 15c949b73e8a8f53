//===- LookBack.h - A scan across workgroups, in one pass -------*- C++ -*-===//
//
// Each tile publishes its own total, looks back over those of earlier tiles
// until it meets one that knows its whole prefix, and then publishes its own
// (Merrill and Garland, 2016). No workgroup relies on another's progress: after
// a bounded wait it computes a missing total itself (Smith, Levien and Owens,
// 2025).
//
// Floats must be added one tile after another, which is too slow for all tiles.
// So for them, tiles form groups of one for each lane of a subgroup. A tile
// scans the totals within its group, and looks back over whole groups.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_LOOKBACK_H
#define VYRE_BLOCKS_LOOKBACK_H

#include "vyre/Blocks/Monoid.h"

namespace vyre::dsl {

/// Gives each workgroup a tile, in the order in which they start, so that a
/// workgroup seldom waits for one that has not started. `counter` is one zeroed
/// word. The whole workgroup calls it.
U32 takeTicket(Kernel &k, const Target &target, Buffer<U32> counter);

class LookBack {
public:
  /// Sparse states lie far apart, for when very many workgroups read each.
  LookBack(Type valueType, const Target &target, bool isSparse = false);

  /// The tiles' states, zeroed. A kernel takes them as a writable buffer.
  AnyArray allocate(Program &p, U64 numTiles) const;

  /// One invocation calls these. A prefix includes the tile itself.
  void publishTotal(Value states, U32 tile, Value total) const;
  void publishPrefix(Value states, U32 tile, Value prefix) const;

  /// It is called by one full subgroup, and must give exactly the total that
  /// the tile publishes.
  using Recompute = std::function<Value(U32 tile)>;

  // One full subgroup calls these.

  /// The total of tile `first + lane` in each lane below `count`, and the
  /// identity in the rest.
  Value gatherTotals(Kernel &k, const Monoid &monoid, Value states, U32 first,
                     U32 count, const Recompute &recompute) const;
  /// The combination of all tiles before `tile`. With floats it is that from
  /// left to right, so it is the same in every run.
  Value findPrefix(Kernel &k, const Monoid &monoid, Value states, U32 tile,
                   const Recompute &recompute) const;

private:
  struct State;
  struct Window;

  void publish(Value states, U32 tile, uint32_t flag, Value value) const;
  U32 locateCell(U32 tile, uint32_t position) const;
  State read(Value states, U32 tile) const;
  Window readWindow(Kernel &k, const Monoid &monoid, Value states, U32 first,
                    Bool isWanted, U32 otherFlag,
                    const Recompute &recompute) const;

  Type valueType;
  bool isSparse;
  /// A tile's state is `numCells` atomic cells. Each holds `pieceBits` bits of
  /// the value with the state's flag above them, so no fence has to order flag
  /// and value. A later state has a higher flag, so an atomic maximum stores
  /// it.
  uint32_t pieceBits, numCells, stride;
};

/// A single-pass scan across the workgroups of one `launch`: `takeTicket` and
/// a look-back, with the scratch that they need.
class ChainedScan {
public:
  ChainedScan(Program &p, const Target &target, Monoid monoid, U64 numTiles);

  /// The whole workgroup calls each once, and each ends with a barrier.
  U32 takeTile(Kernel &k);
  /// It calls `meanwhile` once the total is published, which gives the earlier
  /// tiles time to publish theirs.
  Value findPrefix(
      Kernel &k, U32 tile, Value total, const LookBack::Recompute &recompute,
      const emit::Body &meanwhile = [] {});

private:
  Value findPrefixByGroups(Kernel &k, U32 tile, Value total,
                           const LookBack::Recompute &recompute);

  const Target &target;
  Monoid monoid;
  LookBack tiles, groups;
  AnyArray tileStates;
  Array<U32> tickets;
  std::optional<AnyArray> groupStates;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_LOOKBACK_H
