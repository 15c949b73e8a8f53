//===- Chunks.h - Parts of a text, and their first states -------*- C++ -*-===//

#ifndef VYRE_STDLIB_MATCH_CHUNKS_H
#define VYRE_STDLIB_MATCH_CHUNKS_H

#include "Walk.h"

namespace vyre::match {

/// If there is one, a word that is 0 when some kernels have nothing to do.
using Gate = std::optional<Array<U32>>;
/// For the body of a `launch`.
void returnIfClosed(const Gate &gate);

/// Applies `count` maps from state to state in order, from `start`, and gives
/// the state before each.
Array<U32> composeMaps(Program &p, const Array<U32> &maps, U64 count,
                       U32 numStates, U32 start, const Gate &gate,
                       unsigned numLevels = 2);

/// The state after each chunk, or `nowhere` if that depends on the state before
/// it.
struct KnownEnds {
  Array<U32> states;
  /// One word, which is 0 if every chunk but the last has a known end.
  Array<U32> isAnyMissing;
};

/// A text, cut so that an invocation can walk each chunk. The last is not full.
class Chunks {
public:
  Chunks(Expansion &e, const Table &table, const Text &text,
         std::optional<KnownEnds> knownEnds = std::nullopt);

  /// Whole pieces, if the text is interleaved or the table forgets lines.
  static U32 chooseSize(const Table &table, const Text &text);

  U64 getCapacity() const { return text.getCapacity() / U64(size) + 1; }

  /// The rest is for the body of a `launch`.
  U32 getLast() const { return text.getLength() / capture(size); }
  Range get(U32 chunk) const {
    return Range{0, text.getLength()}.slice(chunk * capture(size),
                                            capture(size));
  }
  /// The state before the chunk's first byte.
  U32 findStart(U32 chunk) const;

private:
  /// For each chunk but the last, the state that each state leads to.
  Array<U32> map(Expansion &e) const;
  Gate getGate() const;

  const Table &table;
  Text text;
  std::optional<KnownEnds> knownEnds;
  uint32_t runUp;
  U32 size;
  std::optional<Array<U32>> starts;
};

} // namespace vyre::match

#endif // VYRE_STDLIB_MATCH_CHUNKS_H
