//===- BlockHash.cpp - Hashes that take a block at a time -----------------===//

#include "vyre/Blocks/BlockHash.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/Rounds.h"

#include "llvm/ADT/APInt.h"

#include <algorithm>

namespace vyre::dsl {

U32 BlockReader::countBlocks() const {
  U32 whole = piece.length / blockSize + uint32_t(prefix.has_value());
  if (!isLastPiece)
    return whole;
  return max(
      whole + divideCeil(piece.length % blockSize + minPadding, blockSize), 1);
}

Block BlockReader::read(U32 index) const {
  Bool isPrefix = index == 0 && prefix.has_value();
  U32 position = index - uint32_t(prefix.has_value());
  U32 numWhole = piece.length / blockSize;
  // Past the end, the product could wrap.
  Range part = piece.slice(
      select(position <= numWhole, position * blockSize, piece.length),
      blockSize);

  std::vector<Var<U32>> words(blockSize / 4);
  auto load = [&](bool isAligned) {
    Window window(data, part, (blockSize + 15) / 16 * 16, isAligned);
    for (uint32_t i = 0; i < words.size(); ++i)
      words[i] = window.getWord(4 * i);
  };
  If(part.start % 16 == 0, [&] { load(true); }).Else([&] { load(false); });
  If(part.length < blockSize, [&] {
    for (uint32_t i = 0; i < words.size(); ++i)
      words[i] &= getLowMask(8 * subtractSaturating(part.length, U32(4 * i)));
  });
  if (prefix)
    If(isPrefix, [&] {
      for (uint32_t i = 0; i < words.size(); ++i)
        words[i] = (*prefix)[i];
    });

  U64 through(select(isPrefix, 0, part.getEnd() - piece.start));
  return {.words = {words.begin(), words.end()},
          .size = select(isPrefix, blockSize, part.length),
          .total = before + through + (prefix ? blockSize : 0),
          .hasEnd = position == numWhole,
          .isLast = index + 1 == countBlocks() && isLastPiece};
}

std::vector<U32> BlockHash::hash(Kernel &k, Bytes data, Range message) const {
  HashState state = k.local<U32>(stateSize / 4);
  start(state);
  BlockReader reader = {data, message, blockSize, minPadding};
  For(0, reader.countBlocks(),
      [&](U32 index) { absorb(k, state, reader.read(index)); });
  return finish(k, state, data, message, U64(message.length));
}

std::vector<uint64_t> getRootsOfPrimes(unsigned count, unsigned degree) {
  constexpr unsigned width = 256, rootBits = 70;
  std::vector<uint64_t> primes, fractions;
  for (uint64_t number = 2; primes.size() < count; ++number) {
    if (std::ranges::any_of(
            primes, [&](uint64_t prime) { return number % prime == 0; }))
      continue;
    primes.push_back(number);
    llvm::APInt root(width, 0), scaled = llvm::APInt(width, number)
                                         << 64 * degree;
    for (unsigned bit = rootBits; bit-- > 0;) {
      root.setBit(bit);
      root.setBitVal(bit, llvm::APIntOps::pow(root, degree).ule(scaled));
    }
    fractions.push_back(root.extractBitsAsZExtValue(64, 0));
  }
  return fractions;
}

} // namespace vyre::dsl
