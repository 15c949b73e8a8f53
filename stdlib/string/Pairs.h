//===- Pairs.h - A batch of pairs of strings --------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_STRING_PAIRS_H
#define VYRE_STDLIB_STRING_PAIRS_H

#include "vyre/Blocks/Records.h"

namespace vyre::string {

using namespace dsl;

struct Pair {
  Range getA() const { return {startA, lengthA}; }
  Range getB() const { return {startB, lengthB}; }

  U32 index, startA, lengthA, startB, lengthB;
  VYRE_FIELDS(Pair, index, startA, lengthA, startB, lengthB)
};

/// The op's `a` and `b`. A side with no offsets is the same in every pair.
class Pairs {
public:
  enum Code : uint32_t {
    BadOffsetOfA = 1,
    BadOffsetOfB = 2,
    UnequalCounts = 3,
    TooLong = 4
  };

  explicit Pairs(Expansion &e);

  /// A side that has a record for each pair.
  const Records &getLeader() const { return isABatch ? a : b; }
  U64 capacity() const { return getLeader().capacity(); }

  /// The pairs that are too long for one invocation, and get a workgroup each.
  struct Queue {
    /// Visits this workgroup's share, in the body of a `launch`.
    void forEach(Kernel &k,
                 const std::function<void(const Pair &)> &visit) const;

    Array<Pair> pairs;
    Array<U32> count;
  };
  /// Launches an invocation for each pair. It queues one that has a string over
  /// `maxLength`, and tells `visit` so.
  Queue forEach(std::string_view name, uint32_t maxLength,
                const std::function<void(Kernel &, const Pair &, Bool isQueued)>
                    &visit) const;

  /// `judge` may add a fault of the op's own.
  void replaceWith(AnyArray results,
                   const std::function<void(Status &)> &judge = nullptr) const;

  /// The rest is for the body of a `launch`.
  U32 count() const;
  Pair operator[](U32 index) const;
  Bytes readA() const { return Bytes(a.data.readAny()); }
  Bytes readB() const { return Bytes(b.data.readAny()); }

  Records a, b;
  /// Whether a side has a string for each pair, and does not repeat one.
  bool isABatch, isBBatch;

private:
  Expansion &e;
};

/// Where a string's scratch starts, with an element for each 32 of its bytes
/// and one more. There are `countBlocks` in all.
inline U32 locateBlocks(U32 start, U32 index) { return start / 32 + index; }
inline U64 countBlocks(const Records &side) {
  return side.data.capacity() / 32 + side.capacity();
}

/// 64 bytes as 8 planes of bits, so that all are compared with a byte at once.
class Planes {
public:
  /// `getWord` gives the four bytes at an offset.
  explicit Planes(const std::function<U32(U32)> &getWord);

  /// A bit for each of the 64 bytes that equals the low byte of `word`.
  U64 find(U32 word) const;

private:
  std::array<Var<U32>, 8> low, high;
};

} // namespace vyre::string

#endif // VYRE_STDLIB_STRING_PAIRS_H
