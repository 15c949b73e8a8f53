//===- DecodeSparse.cpp - Digits with white space -------------------------===//
//
// A first pass counts each tile's data into an index. A second packs the data's
// bits together in workgroup memory, where the index says that they go. A byte
// belongs to the tile that has its last bit.
//
//===----------------------------------------------------------------------===//

#include "Decode.h"
#include "vyre/Blocks/Scan.h"

namespace vyre::codec {

static constexpr uint32_t quadsPerInvocation = 4;
static constexpr uint32_t tileSize =
    workgroupSize * quadsPerInvocation * quadSize;

/// This invocation's quads of a tile, with spaces in place of a byte-order mark
/// and of whatever lies at `limit` or beyond.
static std::vector<U32x4> loadQuads(Bytes text, U32 tile, U32 limit,
                                    const std::function<U32(U32)> &getOffset) {
  std::vector<std::array<Var<U32>, 4>> quads(quadsPerInvocation);
  for (uint32_t i = 0; i < quads.size(); ++i) {
    U32x4 loaded = text.loadWords(getOffset(i));
    for (uint32_t word = 0; word < 4; ++word)
      quads[i][word] = loaded[word];
  }

  constexpr uint32_t spaces = 0x20202020;
  If(tile >= limit / tileSize, [&] {
    for (uint32_t i = 0; i < quads.size() * 4; ++i) {
      U32 kept = limit - min(limit, getOffset(i / 4) + i % 4 * 4);
      U32 blanked = select(kept < 4, U32(UINT32_MAX) << 8 * kept, 0);
      Var<U32> &word = quads[i / 4][i % 4];
      word = (word & ~blanked) | (blanked & spaces);
    }
  });
  If(getOffset(0) == 0, [&] {
    If(measureByteOrderMark(text) != 0,
       [&] { quads[0][0] = (quads[0][0] & 0xff000000) | spaces >> 8; });
  });

  std::vector<U32x4> values;
  for (const auto &quad : quads)
    values.push_back(
        U32x4::generate([&](unsigned word) { return quad[word].get(); }));
  return values;
}

//===----------------------------------------------------------------------===//
// Counting
//===----------------------------------------------------------------------===//

/// Adds up the invocations' shares of an extent. Each call may run only once.
static Extent combineShares(Kernel &k, const Extent &share) {
  auto total = k.shared<U32>(2);
  U32 count = k.subgroupReduce(Combiner::Add, share.count);
  U32 end = k.subgroupReduce(Combiner::MaxU, share.end);
  // A subgroup that is not full may lack any given lane.
  If(k.laneId() == k.subgroupReduce(Combiner::MinU, k.laneId()), [&] {
    total.atomicAdd(0, count);
    total.atomicMax(1, end);
  });
  k.barrier(Ordered::Workgroup);
  return {total[0], total[1]};
}

/// The extent of a tile's data before `limit`. `onOddity` is given the offset
/// of each quad that may need a note.
static Extent countTile(Kernel &k, Table table, Bytes text, U32 tile, U32 limit,
                        const std::function<void(U32)> &onOddity) {
  auto getOffset = [&](U32 i) {
    return tile * tileSize + (i * workgroupSize + k.localIndex()) * quadSize;
  };
  std::vector<U32x4> quads = loadQuads(text, tile, limit, getOffset);
  for (uint8_t &entry : table.classes)
    entry &= notDataFlag | oddFlag;
  Bytes flagsOf = shareTable(k, table.classes);

  constexpr uint32_t inEachPair = 0x55555555;
  Extent share;
  U32 seen = 0;
  for (uint32_t i = 0; i < quads.size(); ++i) {
    // The last character's flags are at the bottom.
    U32 flags = 0;
    for (uint32_t at = 0; at < quadSize; ++at)
      flags = flags * 4 + U32(flagsOf[getByte(quads[i][at / 4], at % 4)]);
    seen |= flags;
    U32 data = ~flags & notDataFlag * inEachPair;
    share.count += popCount(data);
    share.end =
        select(data != 0, getOffset(i) + quadSize - trailingZeros(data) / 2,
               share.end);
  }
  If((seen & oddFlag * inEachPair) != 0, [&] {
    For(0, quadsPerInvocation, [&](U32 i) { onOddity(getOffset(i)); });
  });
  return combineShares(k, share);
}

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

static void indexTile(Kernel &k, const Table &table, Bytes text,
                      Buffer<U32> index, Buffer<U32> notes) {
  U32 tile = k.workgroupId();
  Extent data = countTile(k, table, text, tile, text.length(), [&](U32 offset) {
    U32 mark = select(offset == 0, measureByteOrderMark(text), 0);
    noteOddities(k, text, k.table(table.classes), offset + mark,
                 quadSize - mark, notes);
  });
  If(k.localIndex() == 0, [&] {
    index.store(getTileEntry(tile), std::array{data.count, data.end});
    index.atomicAdd(getBlockEntry(tile / tilesPerBlock), data.count);
    index.atomicMax(getBlockEntry(tile / tilesPerBlock) + 1, data.end);
  });
}

/// The extent of the data before `tile`.
static Extent lookUpTile(Kernel &k, Input<U32> index, U32 tile) {
  U32 me = k.localIndex(), block = tile / tilesPerBlock;
  Var<U32> count, end;
  auto include = [&](U32 entry) {
    std::array<U32, 2> extent = index.load<2>(entry);
    count += extent[0];
    end = max(end, extent[1]);
  };
  If(me < tile % tilesPerBlock,
     [&] { include(getTileEntry(block * tilesPerBlock + me)); });
  For(me, block, workgroupSize,
      [&](U32 earlier) { include(getBlockEntry(earlier)); });
  return combineShares(k, {count, end});
}

Extent measureSparse(Kernel &k, const Table &table, Bytes text,
                     Input<U32> index, U32 offset) {
  Extent before = lookUpTile(k, index, offset / tileSize);
  Extent within =
      countTile(k, table, text, offset / tileSize, offset, [](U32) {});
  return {before.count + within.count, max(before.end, within.end)};
}

//===----------------------------------------------------------------------===//
// Packing
//===----------------------------------------------------------------------===//

namespace {
/// The bits of up to a quad, from the top of the first word down. The rest are
/// 0.
struct BitString {
  std::vector<U32> words;
  U32 length;
};
} // namespace

/// The bits of `chosen` where `mask` is set, and else those of `other`.
static U32 blend(U32 mask, U32 chosen, U32 other) {
  return (chosen & mask) | (other & ~mask);
}

/// For each character of a quad, counting from the last, a mask of the bits of
/// a BitString that come before that character. A barrier must follow.
static Input<U32x4> shareMasks(Kernel &k, uint32_t bits) {
  auto masks = k.shared<U32x4>(quadSize, uninit);
  U32 before = (quadSize - 1 - k.localIndex()) * bits;
  If(k.localIndex() < quadSize, [&] {
    masks[k.localIndex()] = U32x4::generate([&](unsigned word) {
      U32 here = before - min(before, 32 * word);
      return select(here < 32, ~(U32(UINT32_MAX) >> here), UINT32_MAX);
    });
  });
  return masks;
}

/// The bits of a quad's data. All sixteen characters are decoded, and then the
/// gaps, which are few in most text, are closed one by one.
static BitString packQuad(Bytes classes, Input<U32x4> masks, const U32x4 &quad,
                          uint32_t bits) {
  auto getTop = [](uint32_t count) {
    return count < 32 ? ~(UINT32_MAX >> count) : UINT32_MAX;
  };
  // A bit for each character that is not data; bit 0 is for the last character.
  U32 found = 0;
  // Each word of `groups` has the bits of four digits at its top.
  auto groups = U32x4::generate([&](unsigned word) {
    U32 packed = 0;
    for (uint32_t i = 0; i < 4; ++i)
      packed = packed * 256 + U32(classes[getByte(quad[word], i)]);
    // The multiplication gathers one bit of each byte into the top four bits.
    found =
        found * 16 + ((packed & notDataFlag * 0x01010101) * 0x10204080 >> 28);
    U32 pairs =
        blend(getTop(bits) | getTop(bits) >> 16, packed, packed << (8 - bits));
    return blend(getTop(2 * bits), pairs, pairs << (16 - 2 * bits));
  });
  std::vector<Var<U32>> words((quadSize * bits + 31) / 32);
  for (uint32_t i = 0; i < words.size(); ++i) {
    U32 word = 0;
    for (uint32_t group = 8 * i / bits;
         group <= 4 && group * 4 * bits < 32 * (i + 1); ++group) {
      int begin = group * 4 * bits - 32 * i;
      U32 next = group < 4 ? shiftBy(groups[group], -begin) : 0;
      word = begin <= 0 ? next : blend(getTop(begin), word, next);
    }
    words[i] = word;
  }

  Var<U32> gaps = found;
  While([&] { return gaps != 0; },
        [&] {
          U32x4 kept = masks[trailingZeros(gaps)];
          gaps &= gaps - 1;
          for (uint32_t i = 0; i < words.size(); ++i)
            words[i] = blend(
                kept[i], words[i],
                words[i] << bits |
                    (i + 1 < words.size() ? words[i + 1] >> (32 - bits) : 0));
        });
  return {{words.begin(), words.end()}, (quadSize - popCount(found)) * bits};
}

/// ORs a string into `stream`, most significant bit first, from bit `start` on.
static void appendBits(Buffer<U32> stream, U32 start, const BitString &string) {
  U32 position = start / 32, kept = U32(UINT32_MAX) >> start, spilled = 0;
  for (uint32_t i = 0; i < string.words.size(); ++i) {
    U32 rotated = rotr(string.words[i], start);
    stream.atomicOr(position + i, blend(kept, rotated, spilled));
    spilled = rotated;
  }
  stream.atomicOr(position + string.words.size(), spilled & ~kept);
}

static void packTile(Kernel &k, const Table &table, Bytes text,
                     Input<U32> index, Buffer<U8> bytes) {
  uint32_t bits = table.alphabet.bits;
  U32 tile = k.workgroupId(), rank = getRank(k);
  std::vector<U32x4> quads = loadQuads(text, tile, text.length(), [&](U32 i) {
    return tile * tileSize + (rank * quadsPerInvocation + i) * quadSize;
  });
  U32 count = index[getTileEntry(tile)];
  Input<U32x4> masks = shareMasks(k, bits);
  Bytes classes = shareTable(k, table.classes);
  Extent before = lookUpTile(k, index, tile);
  // The tile's first byte may have begun in the last digit before the tile, or
  // in base32 in the digit before that.
  U32 previous(text[before.end - 1]);
  U32 earlier = table.alphabet.getGroupLength() > 4
                    ? U32(text[measureSparse(k, table, text, index,
                                             max(before.end, 1) - 1)
                                   .end -
                               1])
                    : 0;

  // The stream starts at a multiple of 16 bytes in the output.
  uint32_t streamQuads = tileSize / 8 * bits / 16 + 1;
  auto stream = k.shared<U32>(streamQuads * 4);
  U32 begin = table.alphabet.countBytes(before.count),
      end = table.alphabet.countBytes(before.count + count);
  U32 base = begin - begin % 16, borrowed = before.count * bits % 8;

  std::vector<BitString> strings;
  U32 length = 0;
  for (const U32x4 &quad : quads)
    length += strings.emplace_back(packQuad(classes, masks, quad, bits)).length;
  U32 start = begin % 16 * 8 + borrowed + workgroupExclusiveSum(k, length);
  for (const BitString &string : strings) {
    appendBits(stream, start, string);
    start += string.length;
  }
  If(rank == 0 && borrowed != 0, [&] {
    auto getValue = [&](U32 digit) {
      return U32(classes[digit]) >> table.getValueShift();
    };
    U32 last = getValue(earlier) << bits | getValue(previous);
    stream.atomicOr(begin % 16 / 4, last << (32 - borrowed) >> begin % 4 * 8);
  });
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

Array<U32> decodeSparse(Program &p, const Table &table, const Array<U8> &text,
                        Array<U8> &bytes, Array<U32> &notes) {
  U64 tiles = divideCeil(text.capacity(), tileSize);
  Array<U32> index = p.alloc<U32>((numBlocks + tiles) * 2);
  auto count = [&](Kernel &k, Bytes text, Buffer<U32> index,
                   Buffer<U32> notes) {
    indexTile(k, table, text, index, notes);
  };
  auto pack = [&](Kernel &k, Bytes text, Input<U32> index, Buffer<U8> bytes) {
    packTile(k, table, text, index, bytes);
  };
  p.dispatch(p.kernel({"decode_count", {workgroupSize}}, count), tiles, text,
             index, notes);
  p.dispatch(
      p.kernel({"decode_pack", {workgroupSize}, /*fullSubgroups=*/true}, pack),
      tiles, text, index, bytes);
  return index;
}

} // namespace vyre::codec
