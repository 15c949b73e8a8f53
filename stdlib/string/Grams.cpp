//===- Grams.cpp - The ops on each record's n-grams -----------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Records.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

using namespace dsl;

constexpr uint32_t numBits = 64;

static U32 getGramSize(Expansion &e, uint32_t byDefault) {
  U32 size = e.scalar<U32>("n").value_or(byDefault);
  e.require(size - 1 < 8, "'n' must be from 1 to 8");
  return size;
}

/// Visits the grams that start in `part` of `record`, each as a big-endian
/// number.
static void forEachGram(Bytes text, const Range &record, const Range &part,
                        U32 size, const std::function<void(U64)> &visit) {
  Range bytes = record.slice(part.start, part.length + size - 1);
  U64 mask = getLowMask(U64(8 * size));
  Var<U64> gram;
  For(0, bytes.length, [&](U32 i) {
    gram = (gram.get() << 8 | U64(text[bytes.start + i])) & mask;
    If(i + 1 >= size, [&] { visit(gram); });
  });
}

static void replace(Expansion &e, const Records &records, AnyArray results,
                    U32 width) {
  Array<U32> status = conclude(e, {&results}, [&] {
    Status verdict;
    verdict.failAt(records.getFault(), badOffset);
    return Verdict{verdict, records.count() * capture(width)};
  });
  e.replaceWith({results, status});
}

void expandNgramHistogram(Expansion &e) {
  Records records = Records::of(e, "text");
  U32 size = getGramSize(e, 2);
  std::optional<U32> given = e.scalar<U32>("bins");
  U32 numBins = given.value_or(U32(1) << 8 * size);
  e.require(given ? numBins != 0 : size <= 2,
            given ? "'bins' must not be 0"
                  : "with 'n' over 2, give the number of 'bins'");
  Array<U32> counts = e.alloc<U32>(records.capacity() * U64(numBins));
  records.forEachPiece(
      e, "ngram_histogram", [&](Kernel &, U32 record, Range part) {
        forEachGram(Bytes(records.data.readAny()), records[record], part,
                    capture(size), [&](U64 gram) {
                      U32 bin(given ? gram % U64(capture(numBins)) : gram);
                      counts.write().atomicAdd(record * capture(numBins) + bin,
                                               1);
                    });
      });
  replace(e, records, counts, numBins);
}

/// One step of SplitMix64.
static U64 mix(U64 x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

namespace {
/// A counter for each of 64 bits, bit-sliced: `planes[i]` has bit i of every
/// counter, so all are incremented at once.
class Tally {
public:
  void add(U64 bits) {
    for (Var<U64> &plane : planes) {
      U64 carry = bits & plane;
      plane ^= bits;
      bits = carry;
    }
  }
  U32 operator[](U32 bit) const {
    U32 count = 0;
    for (size_t i = 0; i < planes.size(); ++i)
      count |= (U32(planes[i].get() >> bit) & 1) << i;
    return count;
  }

private:
  std::array<Var<U64>, std::bit_width(Records::pieceSize)> planes;
};
} // namespace

/// The bits that more than half of a record's grams have.
static U64 vote(U32 length, U32 size, const std::function<U32(U32)> &getCount) {
  Var<U64> hash;
  For(0, numBits, [&](U32 bit) {
    hash |= U64(getCount(bit) > (length - size + 1) / 2) << bit;
  });
  return hash;
}

void expandSimHash(Expansion &e) {
  Records records = Records::of(e, "text");
  U32 outerSize = getGramSize(e, 4);
  Array<U64> hashes = e.alloc<U64>(records.capacity(), uninit);
  // Each long record gets the counters of the piece in which it starts. No two
  // can start in the same piece.
  Array<U32> counts =
      e.alloc<U32>(records.data.capacity() / Records::pieceSize * numBits);
  auto locate = [](const Range &record, U32 bit) {
    return record.start / Records::pieceSize * numBits + bit;
  };
  records.forEachPiece(e, "simhash", [&](Kernel &k, U32 index, Range part) {
    Range record = records[index];
    U32 size = clamp(record.length, U32(1), capture(outerSize));
    Tally tally;
    forEachGram(Bytes(records.data.readAny()), record, part, size,
                [&](U64 gram) { tally.add(mix(gram)); });
    If(record.length <= Records::pieceSize, [&] {
      hashes.write()[index] =
          vote(record.length, size, [&](U32 bit) { return tally[bit]; });
    }).Else([&] {
      Bool isShared = k.all(index == k.subgroupReduce(Combiner::MinU, index));
      For(0, numBits, [&](U32 bit) {
        If(isShared, [&] {
          addAcrossLanes(k, counts.write(), locate(record, bit), tally[bit]);
        }).Else([&] {
          counts.write().atomicAdd(locate(record, bit), tally[bit]);
        });
      });
    });
  });
  e.launchEach("simhash_long", records.capacity(), [&](Kernel &, U32 index) {
    Range record = records[index];
    If(record.length > Records::pieceSize, [&] {
      hashes.write()[index] =
          vote(record.length, capture(outerSize),
               [&](U32 bit) { return counts.read()[locate(record, bit)]; });
    });
  });
  replace(e, records, hashes, 1);
}

} // namespace vyre::string
