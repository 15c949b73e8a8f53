//===- Rewrite.h - Replacing each token of a text ---------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_REWRITE_H
#define VYRE_BLOCKS_REWRITE_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// Some bytes of a text, and what takes their place.
struct Token {
  /// At least 1.
  U32 length;
  /// Up to four bytes, the first lowest.
  U32 bytes, numBytes;
  Bool isValid = true;
  VYRE_FIELDS(Token, length, bytes, numBytes, isValid)
};

/// An invocation rewrites the tokens that start in this many bytes.
constexpr uint32_t rewritePieceSize = 16;

/// Kernel code for a `launch`.
struct Tokenizer {
  std::function<Token(U32 offset)> read;
  /// Given the offset of an invocation's piece, gives an offset no later than
  /// it at which to start reading. From there, `read` must find the same tokens
  /// in the piece as it would from the start of the text.
  std::function<U32(U32 offset)> findStart = [](U32 offset) { return offset; };
};

struct Rewritten {
  /// The caller must set this buffer's length, from `length`.
  Array<U8> bytes;
  Array<U32> length;
  /// For `getFirst`: the offset of the first token that is not valid.
  Array<U32> fault;
};

/// `capacity` must be enough for the output.
Rewritten rewriteText(Program &p, const Target &target, const Array<U8> &text,
                      U64 capacity, const Tokenizer &tokenizer);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_REWRITE_H
