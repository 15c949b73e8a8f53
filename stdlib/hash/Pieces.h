//===- Pieces.h - One message in several runs -------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_HASH_PIECES_H
#define VYRE_STDLIB_HASH_PIECES_H

#include "vyre/Builder/Builder.h"

namespace vyre::hash {

using namespace dsl;

/// Stores words from word `first` on, in a buffer of any integers.
void storeWordsAny(Value buffer, U32 first, std::span<const U32> words);

/// Hashing one message over several runs: with the flag `partial` an op gives a
/// state, which the next run takes as `resume`. A state holds the number of
/// bytes so far and a tag for the op and its seed, each in two words, and then
/// the hash's own words.
class Pieces {
public:
  struct Shape {
    /// Of the op's result.
    Type element;
    /// In bytes.
    uint32_t stateSize, digestSize, blockSize, minLastPiece = 0;
  };

  /// Emits the checks of the sizes of `data` and `resume`.
  Pieces(Expansion &e, const Shape &shape, U64 seed = 0);

  bool isPartial() const { return partial; }
  bool isWhole() const { return !partial && !resume; }
  AnyArray allocateResult() const;
  /// Replaces the op with `result`. The run fails if a length that the device
  /// set breaks those checks, or if `resume` is another hash's state.
  void replaceWith(const AnyArray &result) const;

  /// The rest is for the body of a `launch`. With no state, all of it is 0.
  Bool isResumed() const;
  U64 countBefore() const;
  std::vector<U32> loadState(uint32_t count, U32 first = 0) const;
  /// Stores the count of bytes and the tag. `storeState` stores the hash's own
  /// words after them.
  void storeHeader(AnyArray &result) const;
  static void storeState(AnyArray &result, std::span<const U32> words,
                         U32 first = 0);

private:
  static constexpr uint32_t headerWords = 4;

  uint32_t getStateLength() const;
  /// The rule that `isPiece` applies.
  std::string describePieces() const;
  U32 loadWord(U32 index) const;
  U64 getTag() const;
  template <typename T>
  Bool isState(T resumeLength) const;
  template <typename T>
  Bool isPiece(T dataLength, T resumeLength) const;

  Expansion &e;
  Shape shape;
  U64 seed;
  Array<U8> data;
  std::optional<AnyArray> resume;
  bool partial;
};

} // namespace vyre::hash

#endif // VYRE_STDLIB_HASH_PIECES_H
