//===- Tokens.h - Decoding a team's worth of tokens at once -----*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_TOKENS_H
#define VYRE_STDLIB_DECOMPRESS_TOKENS_H

#include "Decoder.h"

namespace vyre::decompress {

/// Some literals and then a match: at least one byte, and at most 1,024.
struct Token {
  /// What it takes of the input, or 0 if the decoder must look at it itself.
  U32 size;
  U32 numLiterals, firstLiteral, length, distance;
};

struct TokenFormat {
  /// Workgroup memory, with a word for each position to try, in the format's
  /// unit. About a team's tokens should start among them, so there are at least
  /// four for each invocation.
  Buffer<U32> scratch;
  /// The token that would start at a position, whatever is really there.
  std::function<Token(U32 position)> read;
  /// Is given `firstLiteral`, and the numbers after it.
  std::function<U8(U32)> getLiteral;
};

/// Writes the tokens from position 0 on, and gives the position after them. It
/// stops before one that would pass `room` bytes, or reach back beyond the
/// `history` bytes that precede the first.
U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_TOKENS_H
