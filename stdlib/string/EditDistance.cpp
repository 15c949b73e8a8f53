//===- EditDistance.cpp - Levenshtein's and Damerau's distances -----------===//
//
// Neighbouring cells of the table of distances differ by at most 1, so a column
// of 64 rows is two words, and the next follows in a few steps (Myers, 1999;
// Hyyrö, 2003). The rows are the longer string's. A stripe is 64 rows, and one
// invocation takes a short pair stripe by stripe. A long pair gets a workgroup,
// which takes a band of stripes at a time as a wavefront: each invocation works
// one block of columns behind the invocation above.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Pairs.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::string {

constexpr uint32_t stripeHeight = 64, blockWidth = 32, maxShortLength = 512;
constexpr uint32_t workgroupSize = 256,
                   bandHeight = workgroupSize * stripeHeight;

namespace {
/// What a stripe's last row passes down, with a bit for each column of a block.
struct Border {
  /// The table's first row counts up.
  static Border getTop() { return {UINT32_MAX, 0, 0}; }

  U32 rises, falls, swaps;
  VYRE_FIELDS(Border, rises, falls, swaps)
};

/// A pair as the rows and the columns of a table.
struct Sides {
  U32 countRows() const { return max(pair.lengthA, pair.lengthB); }
  U32 countColumns() const { return min(pair.lengthA, pair.lengthB); }
  U32 countBlocks() const { return divideCeil(countColumns(), blockWidth); }
  U32 getWord(bool isRow, U32 offset) const {
    Var<U32> word;
    If((pair.lengthA >= pair.lengthB) == isRow, [&] {
      word = loadUnaligned(pairs.readA(), pair.startA + offset);
    }).Else([&] { word = loadUnaligned(pairs.readB(), pair.startB + offset); });
    return word;
  }

  const Pairs &pairs;
  Pair pair;
};

class Stripe {
public:
  Stripe(const Sides &sides, U32 firstRow, bool allowsSwaps)
      : sides(sides), firstRow(firstRow), allowsSwaps(allowsSwaps),
        rows([&](U32 offset) {
          return sides.getWord(/*isRow=*/true, firstRow + offset);
        }) {}

  /// Moves across the next block of columns.
  Border sweep(U32 block, const Border &above);
  /// What the last column gains from top to bottom.
  U32 getGain() const {
    U64 mask = getLowMask(U64(subtractSaturating(sides.countRows(), firstRow)));
    return U32(popCount(rises & mask) - popCount(falls & mask));
  }

private:
  const Sides &sides;
  U32 firstRow;
  bool allowsSwaps;
  Planes rows;
  /// Masks of the last column's cells: those greater than the cell above, those
  /// less than it, those equal to their diagonal neighbour, and those whose two
  /// bytes are equal.
  Var<U64> rises = UINT64_MAX, falls, level, agree;
};
} // namespace

Border Stripe::sweep(U32 block, const Border &above) {
  U32 first = block * blockWidth;
  Var<U32> word, risesBelow, fallsBelow, swapsBelow;
  For(0, min(sides.countColumns() - first, blockWidth), [&](U32 i) {
    auto shiftDown = [&](U64 bits, U32 from, Var<U32> &to) {
      to |= U32(bits >> 63) << i;
      return bits << 1 | U64(from >> i & 1);
    };
    If(i % 4 == 0, [&] { word = sides.getWord(/*isRow=*/false, first + i); });
    U64 equal = rows.find(word >> 8 * i), x = equal | U64(above.falls >> i & 1);
    U64 same = (((x & rises) + rises) ^ rises) | x | falls;
    if (allowsSwaps) {
      same |= shiftDown(~level.get() & equal, above.swaps, swapsBelow) & agree;
      level = same;
      agree = equal;
    }
    U64 right = shiftDown(falls | ~(same | rises), above.rises, risesBelow);
    rises = shiftDown(same & rises, above.falls, fallsBelow) | ~(same | right);
    falls = right & same;
  });
  return {risesBelow, fallsBelow, swapsBelow};
}

static U32 sumStripes(Kernel &k, const Sides &sides, bool allowsSwaps) {
  Buffer<Border> borders = k.local<Border>(maxShortLength / blockWidth, uninit);
  Var<U32> gain;
  For(0, sides.countRows(), stripeHeight, [&](U32 firstRow) {
    Stripe stripe(sides, firstRow, allowsSwaps);
    For(0, sides.countBlocks(), [&](U32 block) {
      Var<Border> above = Border::getTop();
      If(firstRow != 0, [&] { above = borders[block]; });
      borders[block] = stripe.sweep(block, above);
    });
    gain += stripe.getGain();
  });
  return gain;
}

/// Gives this invocation's gain. `borders` has two elements for each block, for
/// even and for odd bands.
static U32 sweepBand(Kernel &k, const Sides &sides, bool allowsSwaps, U32 band,
                     Buffer<Border> borders, U32 firstBlock) {
  Buffer<Border> passed = k.shared<Border>(2 * workgroupSize, uninit);
  U32 me = k.localIndex();
  U32 numStripes =
      min(divideCeil(sides.countRows() - band * bandHeight, stripeHeight),
          workgroupSize);
  Stripe stripe(sides, band * bandHeight + me * stripeHeight, allowsSwaps);
  For(0, sides.countBlocks() + numStripes - 1, [&](U32 step) {
    U32 block = step - me, place = 2 * (firstBlock + block);
    If(me < numStripes && block < sides.countBlocks(), [&] {
      Var<Border> above = Border::getTop();
      If(me != 0, [&] { above = passed[2 * (me - 1) + block % 2]; });
      If(me == 0 && band != 0,
         [&] { above = borders[place + (band - 1) % 2]; });
      Border below = stripe.sweep(block, above);
      passed[2 * me + block % 2] = below;
      If(me == workgroupSize - 1, [&] { borders[place + band % 2] = below; });
    });
    k.barrier(Ordered::Workgroup);
  });
  return select(me < numStripes, stripe.getGain(), 0);
}

static void expandDistance(Expansion &e, bool allowsSwaps) {
  Pairs pairs(e);
  Array<U32> distances = e.alloc<U32>(pairs.capacity(), uninit);
  auto start = [&](Kernel &k, const Pair &pair, Bool isQueued) {
    Sides sides = {pairs, pair};
    Var<U32> distance = sides.countColumns();
    If(!isQueued, [&] { distance += sumStripes(k, sides, allowsSwaps); });
    distances.write()[pair.index] = distance;
  };
  Pairs::Queue queue = pairs.forEach("edits_short", maxShortLength, start);

  U64 numBands = divideCeil(
      max(pairs.a.data.capacity(), pairs.b.data.capacity()), bandHeight);
  Array<Border> borders = e.alloc<Border>(
      select(numBands > 1, 2 * countBlocks(pairs.getLeader()), 0), uninit);
  Array<U32> hasMore = e.alloc<U32>(1);
  auto addBand = [&](Kernel &k, const Pair &pair, U32 band) {
    Sides sides = {pairs, pair};
    U32 lastBand = (sides.countRows() - 1) / bandHeight;
    If(band > lastBand, [] { Continue(); });
    U32 firstBlock =
        locateBlocks(pairs.isABatch ? pair.startA : pair.startB, pair.index);
    addAcrossLanes(
        k, distances.write(), pair.index,
        sweepBand(k, sides, allowsSwaps, band, borders.write(), firstBlock));
    If(band < lastBand && k.localIndex() == 0,
       [&] { hasMore.write().atomicOr(0, 1); });
  };
  e.repeat(numBands, {{distances, borders, hasMore}, &hasMore}, [&](U64 trip) {
    U32 band(trip);
    hasMore = e.alloc<U32>(1);
    e.launch({"edits_long", {workgroupSize}}, min(queue.pairs.capacity(), 2048),
             [&](Kernel &k) {
               queue.forEach(k, [&](const Pair &pair) {
                 addBand(k, pair, capture(band));
               });
             });
  });
  pairs.replaceWith(distances);
}

void expandLevenshtein(Expansion &e) {
  expandDistance(e, /*allowsSwaps=*/false);
}
void expandDamerau(Expansion &e) { expandDistance(e, /*allowsSwaps=*/true); }

} // namespace vyre::string
