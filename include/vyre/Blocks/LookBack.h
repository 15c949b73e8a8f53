//===- LookBack.h - A scan across workgroups, in one pass -------*- C++ -*-===//
//
// Each tile publishes its own total, looks back over those of earlier tiles
// until it meets one that knows its whole prefix, and then publishes its own
// (Merrill and Garland, 2016). No workgroup relies on another's progress: after
// a bounded wait it computes a missing total itself (Smith, Levien and Owens,
// 2025).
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
  LookBack(Type valueType, const Target &target);

  /// The tiles' states, zeroed. A kernel takes them as a writable buffer.
  AnyArray allocate(Program &p, U64 numTiles) const;

  /// Publishes a tile's `total`, and gives the combination of all tiles before
  /// it. One full subgroup calls it. `recompute` is called by the same
  /// subgroup, and must give exactly the total that an earlier tile publishes.
  ///
  /// With floats the result is that of combining from left to right, so it is
  /// the same in every run.
  Value run(Kernel &k, const Monoid &monoid, Value states, U32 tile,
            Value total, const std::function<Value(U32 tile)> &recompute) const;

private:
  struct State;
  struct Window;

  void publish(Value states, U32 tile, uint32_t flag, Value value) const;
  State read(Value states, U32 tile) const;
  Window readWindow(Kernel &k, const Monoid &monoid, Value states, U32 end,
                    const std::function<Value(U32)> &recompute) const;

  Type valueType;
  /// A tile's state is `numCells` atomic cells. Each holds `pieceBits` bits of
  /// the value with the state's flag above them, so no fence has to order flag
  /// and value. A later state has a higher flag, so an atomic maximum stores
  /// it.
  uint32_t pieceBits, numCells;
};

/// A single-pass scan across the workgroups of one `launch`: `takeTicket` and a
/// LookBack, with the scratch that they need.
class ChainedScan {
public:
  ChainedScan(Program &p, const Target &target, Monoid monoid, U64 numTiles);

  /// The whole workgroup calls each once, and each ends with a barrier.
  U32 takeTile(Kernel &k) { return takeTicket(k, target, tickets.write()); }
  Value findPrefix(Kernel &k, U32 tile, Value total,
                   const std::function<Value(U32 tile)> &recompute);

private:
  const Target &target;
  Monoid monoid;
  LookBack lookBack;
  AnyArray states;
  Array<U32> tickets;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_LOOKBACK_H
