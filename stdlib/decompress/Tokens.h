//===- Tokens.h - Decoding many tokens at once ------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_TOKENS_H
#define VYRE_STDLIB_DECOMPRESS_TOKENS_H

#include "Decoder.h"

namespace vyre::decompress {

/// Some literals and then a match: at least one byte, and at most 1,024. The
/// distance is at most 2^31.
struct Token {
  /// The token's size in the input, or 0 if it is a special case that the
  /// decoder must read by itself.
  U32 size;
  U32 numLiterals, firstLiteral, length, distance;
};

/// The byte of a literal. A token's literals are numbered from its
/// `firstLiteral` up.
using GetLiteral = std::function<U32(U32)>;

struct TokenFormat {
  /// Workgroup memory, with a word for each position at which to try reading a
  /// token. A position is a bit or a byte, as the format likes. There are at
  /// least four for each invocation, so that about one real token for each
  /// starts among them.
  Buffer<U32> scratch;
  /// The token that would start at a position, whatever is really there.
  std::function<Token(U32 position)> read;
  GetLiteral getLiteral;
};

/// Writes the tokens from position 0 on, and gives the position after them. It
/// stops before one that would pass `room` bytes, or reach back beyond the
/// `history` bytes that precede the first.
U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history);

/// For a format whose tokens are found one by one. Each invocation places one,
/// which starts `start` bytes into the step's output, in four words of
/// `scratch`. After a barrier, `copyTokens` writes their first `count` bytes.
void placeToken(Kernel &k, Buffer<U32> scratch, const Token &token, U32 start);
void copyTokens(Kernel &k, Input<U32> scratch, const GetLiteral &getLiteral,
                Writer &out, U32 count);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_TOKENS_H
