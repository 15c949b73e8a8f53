//===- Blocks.h - Compressed blocks, in kernels of their own ----*- C++ -*-===//
//
// A block's literals are up to four chains of Huffman codes, and its sequences
// are one chain of states. A workgroup cannot share out a chain, and its tables
// would leave room for few workgroups. So a stream's decoder only reads the
// headers and builds the tables, and then waits. One invocation follows each
// chain, beside those of the other streams, and then a workgroup copies.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_BLOCKS_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_BLOCKS_H

#include "../Streams.h"

namespace vyre::decompress::zstd {

constexpr uint32_t maxBlockSize = 1 << 17;

/// Where literals come from. `Repeated` is one byte of the input.
enum Source : uint32_t { FromInput, FromCode, Repeated };

/// What a decoder says of the block that it waits for.
struct Block {
  /// `literalsStart` and `literalsEnd` bound the literals, or their code's
  /// streams, in the input.
  U32 source, numLiterals, literalsStart, literalsEnd, numStreams, numDense;
  /// The sequences' bits in the input, and FseTables::getLogs.
  U32 bitsStart, bitsEnd, logs;
  /// Offsets in the output: the block's, and its frame's.
  U32 start, frameStart;
  /// The bytes that the output has room for.
  U32 room;
  U32 windowSize, dictionarySize;
  VYRE_FIELDS(Block, source, numLiterals, literalsStart, literalsEnd,
              numStreams, numDense, bitsStart, bitsEnd, logs, start, frameStart,
              room, windowSize, dictionarySize)
};

/// How far a block has come. One with very many sequences takes several trips.
struct Progress {
  /// `Running` while there is more to do.
  U32 code;
  /// The sequences that are left, the position in their bits, and a state for
  /// each of their alphabets.
  U32 numSequences, position, runState, offsetState, matchState;
  /// The recent distances.
  U32 latest, second, third;
  U32 numBytes = 0, numLiterals = 0;
  /// What is left of a long sequence.
  U32 run = 0, length = 0;
  VYRE_FIELDS(Progress, code, numSequences, position, runState, offsetState,
              matchState, latest, second, third, numBytes, numLiterals, run,
              length)
};

/// The tokens of one trip. The offsets count from the block's start.
struct TokenList {
  U32 numTokens, firstByte, firstLiteral;
  VYRE_FIELDS(TokenList, numTokens, firstByte, firstLiteral)
};

/// A slot for each of the streams that are decoded together.
class Workspace {
public:
  Workspace(Expansion &e, const Decoding &decoding, U64 numSlots);

  std::vector<std::reference_wrapper<AnyArray>> getCarried() {
    return {decoding.bytes, decoding.saved, blocks,   progress,
            stateTables,    codeTables,     literals, areLiteralsBad};
  }

  /// Takes each waiting block on by a trip. Slot 0 has the stream `first`.
  void advance(U32 first) {
    decodeLiterals();
    Array<U32> tokens = e.alloc<U32>(numSlots * U64(wordsEach), uninit);
    copyTokens(first, decodeSequences(tokens), tokens);
  }

  Array<Block> blocks;
  Array<Progress> progress;
  /// Those of FseTables and of LiteralCode.
  Array<U16> stateTables, codeTables;
  std::optional<Array<U8>> dictionary;

private:
  /// A token is two words. The first has the low 16 bits of its offset in the
  /// output, and above those of its offset in the literals. The second is its
  /// distance. The ends of the last token follow it in the same form.
  static constexpr uint32_t tokenWords = 2;

  // Literals.cpp
  void decodeLiterals();
  // Sequences.cpp
  Array<TokenList> decodeSequences(Array<U32> &tokens);
  // Blocks.cpp
  void copyTokens(U32 first, const Array<TokenList> &lists,
                  const Array<U32> &tokens);

  Expansion &e;
  const Decoding &decoding;
  U64 numSlots;
  /// A slot's share of the literals, and of the tokens.
  U32 literalsEach, wordsEach;
  Array<U8> literals;
  Array<U32> areLiteralsBad;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_BLOCKS_H
