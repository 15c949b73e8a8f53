//===- Sort.cpp - vyre.sort.radix and vyre.sort.segmented -----------------===//
//
// Keys that fit in one workgroup's memory are merged there, and more get radix
// passes, in small tiles or in large ones. The plan has each way, and gives all
// but one of them no workgroups.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Generic.h"
#include "MergeTile.h"
#include "RadixPasses.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Placement.h"
#include "vyre/Blocks/Records.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::arrays {

using namespace dsl;

namespace {
/// A sort of keys of four or eight bytes, with any values of four.
template <typename Key>
class Sorter {
public:
  explicit Sorter(Expansion &e)
      : e(e), hasValues(e.anyInput("values")),
        given{e.input("keys"),
              hasValues ? e.input("values") : e.alloc<U32>(0, uninit)},
        order{given.keys.getElementType(), e.flag("is_signed"),
              e.flag("descending")},
        passes{e, order, hasValues}, spare(allocate()), sorted(allocate()) {}

  void expand() {
    isSegmented() ? sortSegments() : sortWhole();
    e.replaceWith({sorted.keys, sorted.values});
  }

private:
  /// A key as `order` encodes it, and a word that goes with it.
  struct Tagged {
    Key key;
    U32 tag;
    VYRE_FIELDS(Tagged, key, tag)
  };

  bool isSegmented() const { return e.getName().ends_with("sort.segmented"); }
  SortedPairs allocate() const {
    auto like = [&](const AnyArray &model) {
      return e.allocLike(model.getElementType(), {&given.keys, 1},
                         /*isZeroed=*/false);
    };
    return {like(given.keys),
            hasValues ? like(given.values) : e.alloc<U32>(0, uninit)};
  }
  Key loadKey(U32 index) const {
    return order.encode(loadAny(given.keys.readAny(), index));
  }
  /// Stores a key, with the value that was at `origin`.
  void store(U32 index, const Key &key, U32 origin) {
    storeAny(sorted.keys.writeAny(), index, order.decode(key));
    if (hasValues)
      storeAny(sorted.values.writeAny(), index,
               loadAny(given.values.readAny(), origin));
  }

  /// Gives the most keys that it sorts.
  uint32_t sortIfSmall();
  void sortWhole();
  void sortWindows(const Records &segments, const Array<U32> &firsts,
                   const MergeShape &shape, uint32_t stride);
  void sortSegments();

  Expansion &e;
  bool hasValues;
  SortedPairs given;
  KeyOrder<Key> order;
  RadixPasses<Key> passes;
  SortedPairs spare, sorted;
};
} // namespace

//===----------------------------------------------------------------------===//
// A whole buffer
//===----------------------------------------------------------------------===//

template <typename Key>
uint32_t Sorter<Key>::sortIfSmall() {
  Type type = hasValues ? Tagged::getType() : Key::getType();
  MergeShape shape = MergeShape::alone(e.getTarget(), type);
  auto unpack = [&](Value element) {
    return hasValues ? Tagged::fromValue(element)
                     : Tagged{Key::fromValue(element), 0};
  };
  Less less = [&](Value x, Value y) { return unpack(x).key < unpack(y).key; };
  e.launch({"sort_small", {shape.workgroupSize}},
           U64(given.keys.capacity() <= shape.size), [&](Kernel &k) {
             U32 count = lengthOf(given.keys.readAny());
             If(count == 0, [] { Return(); });
             MergeTile tile(k, shape, type, less, count, [&](U32 index) {
               Key key = loadKey(index);
               return hasValues ? Tagged{key, index}.toValue() : key.toValue();
             });
             tile.sort();
             tile.store([&](U32 index, Value element) {
               auto [key, origin] = unpack(element);
               store(index, key, origin);
             });
           });
  return shape.size;
}

template <typename Key>
void Sorter<Key>::sortWhole() {
  using enum SortTiling::Kind;
  constexpr uint32_t maxFewTiles = 1280;
  U64 capacity = given.keys.capacity();
  Bool isSmall = capacity <= sortIfSmall();
  U64 few = divideCeil(capacity, passes.getTileSize(Few)),
      many = divideCeil(capacity, passes.getTileSize(Many));
  Bool areFew = few <= maxFewTiles;
  passes.run({Few, select(areFew && !isSmall, few, 0)}, given, spare, sorted);
  passes.run({Many, select(areFew, 0, many)}, given, spare, sorted);
}

//===----------------------------------------------------------------------===//
// Segments
//
// The keys are cut into windows of equal size, and a segment belongs to the
// window in which it starts. One workgroup sorts a window's segments together,
// in a tile that is somewhat larger than the window. Only the last of them can
// reach past that tile, and such a long segment gets radix passes instead.
//===----------------------------------------------------------------------===//

namespace {
struct SegmentWindow {
  /// `firsts` has each window's first segment, and then the end of the last's.
  SegmentWindow(const Records &segments, Input<U32> firsts, U32 number,
                uint32_t stride, uint32_t tileSize)
      : first(firsts[number]), end(max(firsts[number + 1], first)) {
    Input<U32> offsets = segments.offsets.read();
    U32 start = offsets[first], last = offsets[end];
    Bool endsLong = end != first && last - number * stride > tileSize;
    U32 cut = select(endsLong, offsets[end - 1], last);
    shortOnes = {start, cut - start};
    longOne = {cut, last - cut};
  }

  /// Its segments, and their keys.
  U32 first, end;
  Range shortOnes, longOne;
};
} // namespace

template <typename Key>
void Sorter<Key>::sortWindows(const Records &segments, const Array<U32> &firsts,
                              const MergeShape &shape, uint32_t stride) {
  // A tag has where in the tile the key's segment starts, and below that where
  // the key does.
  constexpr uint32_t placeBits = 16, placeMask = (1 << placeBits) - 1;
  Less less = [](Value first, Value second) {
    Tagged x = Tagged::fromValue(first), y = Tagged::fromValue(second);
    return select((x.tag ^ y.tag) > placeMask, x.tag < y.tag, x.key < y.key);
  };
  e.launch({"sort_segments", {shape.workgroupSize}}, firsts.capacity() - 1,
           [&](Kernel &k) {
             // Keys in no segment stay where they are.
             Range span = segments.getSpan();
             Range own = Range{0, lengthOf(given.keys.readAny())}.slice(
                 k.workgroupId() * stride, stride);
             If(own.start < span.start || own.getEnd() > span.getEnd(), [&] {
               For(own.start + k.localIndex(), own.getEnd(),
                   shape.workgroupSize, [&](U32 index) {
                     If(index - span.start >= span.length,
                        [&] { store(index, loadKey(index), index); });
                   });
             });

             SegmentWindow window(segments, firsts.read(), k.workgroupId(),
                                  stride, shape.size);
             auto [start, count] = window.shortOnes;
             If(count == 0, [] { Return(); });
             Input<U32> offsets = segments.offsets.read();
             MergeTile tile(
                 k, shape, Tagged::getType(), less, count, [&](U32 place) {
                   return Tagged{loadKey(start + place), place}.toValue();
                 });
             Var<U32> next = window.first;
             tile.sort([&](U32 place, Value element) {
               If(offsets[next] <= start + place, [&] {
                 next = findBoundary(next + 1, window.end, [&](U32 segment) {
                   return offsets[segment] <= start + place;
                 });
               });
               U32 segmentStart = offsets[next - 1] - start;
               return Tagged{Tagged::fromValue(element).key,
                             segmentStart << placeBits | place}
                   .toValue();
             });
             tile.store([&](U32 place, Value element) {
               auto [key, tag] = Tagged::fromValue(element);
               store(start + place, key, start + (tag & placeMask));
             });
           });
}

template <typename Key>
void Sorter<Key>::sortSegments() {
  Records segments = Records::of(e, "keys");
  e.failIf(segments.fault,
           "sort.segmented: element {place} of 'offsets' is below the one "
           "before it, or past the end of 'keys'");
  MergeShape shape = MergeShape::shared(e.getTarget(), Tagged::getType());
  uint32_t stride = shape.size - shape.size / 4,
           tileSize = passes.getTileSize(SortTiling::Kind::Listed);
  U64 capacity = given.keys.capacity(),
      numWindows = divideCeil(capacity, stride);
  Array<U32> firsts = e.alloc<U32>(numWindows + 1, uninit);
  e.launchEach("find_segments", firsts.capacity(), [&](Kernel &, U32 window) {
    firsts.write()[window] = min(
        countBelow(segments.offsets.read(), window * stride), segments.count());
  });
  sortWindows(segments, firsts, shape, stride);

  // For each window, the tiles and the keys of the long segments before it.
  auto getLongOne = [&](U32 window) {
    return SegmentWindow(segments, firsts.read(), window, stride, shape.size)
        .longOne;
  };
  Source amounts = Source(firsts).map(TwoCounts::getType(), [&](Value, U32 i) {
    U32 length = getLongOne(i).length;
    return TwoCounts{divideCeil(length, tileSize), length}.toValue();
  });
  Array<TwoCounts> before(scanArray(e, e.getTarget(), amounts,
                                    TwoCounts::getSum(), /*isExclusive=*/true));
  Array<U32> count = computeWord(
      e, [&] { return before.read()[before.read().length() - 1].first; });

  // A lone window has no long segment. The table has each long segment's counts
  // together, digit by digit.
  U64 numTiles = select(numWindows > 1, numWindows + capacity / tileSize, 0);
  Array<SortTile> tiles = e.alloc<SortTile>(numTiles, uninit);
  tiles.setLength(count);
  e.launchEach("list_tiles", numTiles, [&](Kernel &, U32 tile) {
    If(tile >= count.read()[0], [] { Return(); });
    U32 window =
        findBoundary(0, before.read().length(),
                     [&](U32 i) { return before.read()[i].first <= tile; }) -
        1;
    auto [firstTile, numKeys] = before.read()[window];
    Range segment = getLongOne(window);
    auto [start, length] =
        segment.slice((tile - firstTile) * tileSize, tileSize);
    tiles.write()[tile] =
        SortTile{start, length, firstTile * radix + tile - firstTile,
                 divideCeil(segment.length, tileSize), segment.start - numKeys};
  });
  passes.run({SortTiling::Kind::Listed, numTiles, tiles, count}, given, spare,
             sorted);
}

//===----------------------------------------------------------------------===//
// Other types
//===----------------------------------------------------------------------===//

static void sortAsWords(Expansion &e, const AnyArray &keys) {
  Sign sign = e.flag("is_signed") ? Sign::Signed : Sign::Unsigned;
  Type type = keys.getElementType();
  // A narrow float's bits, at the top of an f32's, keep their order.
  auto widen = [&](Value key) {
    if (!type.hasFloats())
      return emit::convert(key, sign, U32::getType(), sign);
    U16 bits = U16::fromValue(emit::bitcast(key, U16::getType()));
    return bitCast<F32>(U32(bits) << 16).toValue();
  };
  auto narrow = [&](Value word) {
    if (!type.hasFloats())
      return emit::convert(word, sign, type, sign);
    return emit::bitcast(
        U16(bitCast<U32>(F32::fromValue(word)) >> 16).toValue(), type);
  };
  auto sorted = sortByFlags(e, e.map(keys, widen), e.getOperand("values"));
  e.replaceWith({e.map(sorted.keys, narrow), sorted.values});
}

void expandRadixSort(Expansion &e) {
  AnyArray keys = e.input("keys");
  if (std::optional<AnyArray> values = e.anyInput("values")) {
    e.require(values->capacity() == keys.capacity(),
              describeFault(e, " needs one value for each key"));
    if (values->getElementType().getSize() != 4) {
      SortedPairs sorted = sortIndices(e, keys);
      return e.replaceWith({sorted.keys, gather(e, *values, sorted.values)});
    }
  }
  uint32_t keySize = keys.getElementType().getSize();
  if (keySize < 4)
    sortAsWords(e, keys);
  else if (keySize == 8)
    Sorter<U64>(e).expand();
  else
    Sorter<U32>(e).expand();
}

void expandSegmentedSort(Expansion &e) { expandRadixSort(e); }

} // namespace vyre::arrays
