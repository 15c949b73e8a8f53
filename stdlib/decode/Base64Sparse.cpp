//===- Base64Sparse.cpp - Base64 with white space -------------------------===//
//
// A first pass counts each tile's data into an index. A second packs the data's
// bits together in workgroup memory, where the index says that they go. A byte
// belongs to the tile that has its last bit.
//
//===----------------------------------------------------------------------===//

#include "Base64.h"
#include "vyre/Blocks/Workgroup.h"

namespace vyre::decode::base64 {

//===----------------------------------------------------------------------===//
// The index
//
// It holds an Extent for each block of 256 tiles, and then for each tile. A
// workgroup can add up all that precedes a tile in a few loads, so no pass has
// to scan it.
//===----------------------------------------------------------------------===//

static constexpr uint32_t tilesPerBlock = workgroupSize;
static constexpr uint32_t numBlocks =
    (uint64_t(1) << 32) / tileSize / tilesPerBlock;

static U32 getBlockEntry(U32 block) { return block * 2; }
static U32 getTileEntry(U32 tile) { return (numBlocks + tile) * 2; }

/// This invocation's share of the extent of the data before `tile`.
static Extent gatherBefore(Kernel &k, Input<U32> index, U32 tile) {
  U32 me = k.localIndex(), block = tile / tilesPerBlock;
  Extent share;
  auto include = [&](Bool isBefore, U32 entry) {
    auto [count, end] = index.load<2>(select(isBefore, entry, noOffset - 1));
    share = {share.count + count, max(share.end, end)};
  };
  for (uint32_t first = 0; first < numBlocks; first += workgroupSize)
    include(first + me < block, getBlockEntry(first + me));
  include(me < tile % tilesPerBlock, getTileEntry(block * tilesPerBlock + me));
  return share;
}

static Extent combineShares(Kernel &k, const Extent &share) {
  return {workgroupSum(k, share.count), workgroupMax(k, share.end)};
}

Extent measureSparse(Kernel &k, Bytes text, Bytes classes, Input<U32> index,
                     U32 offset) {
  Extent share = gatherBefore(k, index, offset / tileSize);
  Var<U32> count = share.count, end = share.end;
  U32 first = max(offset - offset % tileSize, measureByteOrderMark(text));
  For(first + k.localIndex(), offset, workgroupSize, [&](U32 at) {
    If((U32(classes[U32(text[at])]) & spaceClass) == 0, [&] {
      count += 1;
      end = max(end, at + 1);
    });
  });
  return combineShares(k, {count, end});
}

//===----------------------------------------------------------------------===//
// The passes
//===----------------------------------------------------------------------===//

static constexpr uint32_t runSize = quadsPerInvocation * quadSize;
using Run = std::array<U32, runSize / 4>;

/// The characters from `first` on, with spaces in place of a byte-order mark
/// and of whatever is past the end.
static Run loadRun(Bytes text, U32 first) {
  std::array<Var<U32>, runSize / 4> words;
  for (uint32_t quad = 0; quad < quadsPerInvocation; ++quad) {
    U32x4 loaded = text.loadWords(first + quad * quadSize);
    for (uint32_t i = 0; i < 4; ++i)
      words[quad * 4 + i] = loaded[i];
  }
  constexpr uint32_t spaces = 0x20202020;
  U32 present = text.length() - min(first, text.length());
  If(present < runSize, [&] {
    for (uint32_t i = 0; i < words.size(); ++i) {
      U32 kept = present - min(present, 4 * i);
      words[i] |= select(kept < 4, U32(spaces) << 8 * kept, 0);
    }
  });
  If(first == 0, [&] {
    If(measureByteOrderMark(text) != 0,
       [&] { words[0] = (words[0] & 0xff000000) | spaces >> 8; });
  });
  Run run;
  std::copy(words.begin(), words.end(), run.begin());
  return run;
}

static void countTile(Kernel &k, const Classes &table, Bytes text,
                      Buffer<U32> index, Buffer<U32> notes) {
  U32 tile = k.workgroupId(),
      first = tile * tileSize + k.localIndex() * runSize;
  Run run = loadRun(text, first);
  Bytes classes = shareTable(k, table);

  // Bit `i` of a half is set if its character `i` is not data.
  std::array<U32, 2> gaps;
  U32 seen = 0;
  for (uint32_t word = 0; word < run.size(); ++word) {
    U32 packed = 0;
    for (uint32_t i = 4; i-- > 0;)
      packed = packed * 256 + U32(classes[getByte(run[word], i)]);
    seen |= packed;
    // The product gathers one bit from each byte in its top four.
    U32 gathered = (packed & spaceClass * 0x01010101) * 0x00408102 >> 28;
    gaps[word / 8] += gathered << word % 8 * 4;
  }
  If((seen & invalidClass * 0x01010101) != 0, [&] {
    U32 mark = select(first == 0, measureByteOrderMark(text), 0);
    noteOddities(k, text, classes, first + mark, runSize - mark, notes);
  });

  U32 count = runSize - popCount(gaps[0]) - popCount(gaps[1]);
  U32 end = select(~gaps[1] != 0, 64 - leadingZeros(~gaps[1]),
                   32 - leadingZeros(~gaps[0]));
  Extent data = combineShares(k, {count, select(count != 0, first + end, 0)});
  If(k.localIndex() == 0, [&] {
    index.store(getTileEntry(tile), std::array{data.count, data.end});
    index.atomicAdd(getBlockEntry(tile / tilesPerBlock), data.count);
    index.atomicMax(getBlockEntry(tile / tilesPerBlock) + 1, data.end);
  });
}

/// For each character, its bits at the top of a word and their number at the
/// bottom. So adding entries adds their numbers, and an entry can be a shift
/// count.
static std::array<uint32_t, 256> getBitStrings(const Classes &classes) {
  std::array<uint32_t, 256> entries;
  for (size_t i = 0; i < entries.size(); ++i)
    entries[i] = classes[i] & spaceClass ? 0 : uint32_t(classes[i]) << 26 | 6;
  return entries;
}

namespace {
/// Up to 24 bits, at the top of a word.
struct BitString {
  U32 bits, length;
};
} // namespace

static BitString concatenate(Input<U32> strings, U32 characters) {
  U32 bits = 0, length = 0;
  for (uint32_t i = 0; i < 4; ++i) {
    U32 entry = strings[getByte(characters, i)];
    bits |= entry >> length;
    length += entry;
  }
  return {bits & ~0xffu, length & 31};
}

/// ORs the strings into `stream`, most significant bit first, from bit `start`
/// on.
static void appendBits(Buffer<U32> stream, U32 start,
                       std::span<const BitString> strings) {
  U32 position = start / 32, fill = start % 32, word = 0;
  for (const BitString &string : strings) {
    U32 extended = word | string.bits >> fill;
    Bool isFull = fill + string.length >= 32;
    If(isFull, [&] { stream.atomicOr(position, extended); });
    word = select(isFull, string.bits << -fill, extended);
    position += U32(isFull);
    fill = (fill + string.length) % 32;
  }
  stream.atomicOr(position, word);
}

static void packTile(Kernel &k, const Classes &table, Bytes text,
                     Input<U32> index, Buffer<U8> bytes) {
  U32 tile = k.workgroupId(), rank = getRank(k);
  Run run = loadRun(text, tile * tileSize + rank * runSize);
  Extent before = combineShares(k, gatherBefore(k, index, tile));
  Input<U32> strings = shareTable(k, getBitStrings(table));

  // The stream starts at a multiple of 16 bytes in the output.
  constexpr uint32_t streamQuads = tileSize / 4 * 3 / 16 + 1;
  auto stream = k.shared<U32>(streamQuads * 4);
  U32 begin = countBytes(before.count);
  U32 end = countBytes(before.count + index[getTileEntry(tile)]);
  U32 base = begin - begin % 16, borrowed = before.count * 6 % 8;
  If(rank == 0 && borrowed != 0, [&] {
    U32 previous = strings[U32(text[before.end - 1])] & ~0xffu;
    stream.atomicOr(begin % 16 / 4,
                    previous << (6 - borrowed) >> begin % 4 * 8);
  });

  std::vector<BitString> mine;
  U32 length = 0;
  for (const U32 &word : run)
    length += mine.emplace_back(concatenate(strings, word)).length;
  appendBits(stream,
             begin % 16 * 8 + borrowed + workgroupExclusiveSum(k, length),
             mine);
  k.barrier(Ordered::Workgroup);

  // Whole quads leave in 128-bit stores, and the bytes around them one by one.
  U32 wholeBegin = min(begin + -begin % 16, end);
  U32 wholeEnd = max(end - end % 16, wholeBegin);
  for (uint32_t first = 0; first < streamQuads - 1; first += workgroupSize) {
    U32 quad = (wholeBegin - base) / 16 + first + rank;
    If(base + quad * 16 + 16 <= wholeEnd, [&] {
      U32x4 words = stream.loadWords(quad * 4);
      bytes.storeWords(
          (base / 16 + quad) * 16,
          U32x4::generate([&](unsigned i) { return swapBytes(words[i]); }));
    });
  }
  U32 at = select(rank < 16, begin + rank, wholeEnd + rank - 16);
  If(at < select(rank < 16, wholeBegin, end),
     [&] { bytes[at] = U8(stream[(at - base) / 4] >> (3 - at % 4) * 8); });
}

Array<U32> decodeSparse(Program &p, const Classes &table, const Array<U8> &text,
                        Array<U8> &bytes, Array<U32> &notes) {
  U64 tiles = divideCeil(text.capacity(), tileSize);
  Array<U32> index = p.alloc<U32>((numBlocks + tiles) * 2);
  auto count = [&](Kernel &k, Bytes text, Buffer<U32> index,
                   Buffer<U32> notes) {
    countTile(k, table, text, index, notes);
  };
  auto pack = [&](Kernel &k, Bytes text, Input<U32> index, Buffer<U8> bytes) {
    packTile(k, table, text, index, bytes);
  };
  p.dispatch(p.kernel({"base64_count", {workgroupSize}, /*fullSubgroups=*/true},
                      count),
             tiles, text, index, notes);
  p.dispatch(
      p.kernel({"base64_pack", {workgroupSize}, /*fullSubgroups=*/true}, pack),
      tiles, text, index, bytes);
  return index;
}

} // namespace vyre::decode::base64
