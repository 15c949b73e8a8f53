//===- Tokens.h - Decoding many tokens at once ------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_TOKENS_H
#define VYRE_STDLIB_DECOMPRESS_TOKENS_H

#include "Decoder.h"

namespace vyre::decompress {

/// Some literals and then a match: at least one byte, and at most
/// `maxStepSize`. The distance is at most 2^31.
struct Token {
  /// The token's size in the input, or 0 if it is a special case that the
  /// decoder must read by itself.
  U32 size;
  U32 numLiterals, firstLiteral, length, distance;
};

/// The byte of a literal. A token's literals are numbered from its
/// `firstLiteral` up, and the numbers are below 2^30.
using GetLiteral = std::function<U8(U32)>;

/// The words of workgroup memory that placing and copying tokens take. Any more
/// would leave a GPU room for fewer streams.
constexpr uint32_t tokenScratchWords = 6 * workgroupSize;
/// The most bytes that a step writes.
constexpr uint32_t maxStepSize = 32 * workgroupSize;

using TakeSize = std::function<void(U32 position, U32 size)>;

struct TokenFormat {
  /// How many positions to try, so that about one real token for each
  /// invocation starts among them. A position is a bit or a byte, as the format
  /// likes.
  uint32_t numPositions;
  /// It has a word for each position, and at least `tokenScratchWords`.
  Buffer<U32> scratch;
  /// The token that would start at a position, whatever is really there.
  std::function<Token(U32 position)> read;
  GetLiteral getLiteral;
  /// Gives the size that `read` would at each of an invocation's share of the
  /// positions, or any size up to 1,024 where that is 0. It may give a position
  /// several times, and the last counts.
  std::function<void(const TakeSize &)> measure;
};

/// A `measure` that takes each position by itself. The positions are cut into
/// rows, each of which has one for each invocation.
void measureEach(Kernel &k, uint32_t numPositions,
                 const std::function<U32(uint32_t row)> &getSize,
                 const TakeSize &take);

/// Writes the tokens from position 0 on, and gives the position after them. It
/// stops before one that would pass `room` bytes, or reach back beyond the
/// `history` bytes that precede the first.
U32 writeTokens(Kernel &k, const TokenFormat &format, Writer &out, U32 room,
                U32 history);

/// For a format whose tokens are found one by one. Each invocation places one,
/// which starts `start` bytes into the step's output, and then `copyTokens`
/// writes their first `count` bytes at `offset`. A barrier must come between
/// each of these and the next.
void clearTokens(Kernel &k, Buffer<U32> scratch);
void placeToken(Kernel &k, Buffer<U32> scratch, const Token &token, U32 start);
void copyTokens(Kernel &k, Buffer<U32> scratch, const GetLiteral &getLiteral,
                const Output &out, U32 offset, U32 count);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_TOKENS_H
