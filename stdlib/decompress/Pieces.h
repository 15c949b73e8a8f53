//===- Pieces.h - A stream in several runs ----------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_PIECES_H
#define VYRE_STDLIB_DECOMPRESS_PIECES_H

#include "Decoder.h"

namespace vyre::decompress {

/// The ports of `vyre.decompress.piece`.
struct Piece {
  struct Result {
    Status status;
    Bool isPaused;
    /// The bytes that were taken, if the stream is paused; those that were
    /// given; and those of the state.
    U32 numTaken, length, stateLength;
  };

  /// The run fails if `resume` is another format's state.
  explicit Piece(Expansion &e);
  /// `getResult` is for the body of a `launch`.
  void replaceWith(Array<U8> bytes, Array<U8> state,
                   const std::function<Result()> &getResult) const;

  /// These two are for the body of a `launch`.
  Bool isResumed() const { return resume.read().length() != 0; }
  U32 readWord(U32 index) const {
    return resume.read().loadWords<U32>(4 * index);
  }

  Expansion &e;
  Array<U8> data, resume;
  Bool hasMoreInput;
  /// The first word of a state.
  uint32_t tag;
};

struct Copy {
  U32 from, to, length;
};

/// Copies up to `most` bytes. `getCopy` is for the body of a `launch`.
void copyRange(Program &p, const Array<U8> &source, Array<U8> &target, U64 most,
               const std::function<Copy()> &getCopy);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_PIECES_H
