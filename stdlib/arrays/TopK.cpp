//===- TopK.cpp - vyre.sort.top_k -----------------------------------------===//
//
// A radix selection finds the worst key that is wanted, a byte at a time from
// the top. One more pass collects the keys up to that one, each kind in the
// order of its indices, and a stable sort of those gives the result.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "vyre/Blocks/Order.h"
#include "vyre/Blocks/Placement.h"
#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Status.h"

namespace vyre::arrays {

using namespace dsl;

/// Also the workgroup's size: an invocation looks after one value of a byte.
static constexpr uint32_t numByteValues = 256;

namespace {
/// Selects the keys with the least ranks. A `Rank` is a U32 or a U64.
template <typename Rank>
class TopK {
public:
  explicit TopK(Expansion &e)
      : e(e), keys(Source::of(e, "keys")),
        numBytes(keys.getElementType().getSize()),
        count(e.requiredScalar<U32>("k")) {}

  void expand();

private:
  /// What is known of the worst key that is wanted.
  struct Cutoff {
    /// The bytes of its rank that have been found, in their places.
    Rank rank;
    /// The number of keys whose ranks are less by those bytes alone.
    U32 numBetter;
    VYRE_FIELDS(Cutoff, rank, numBetter)
  };

  Rank getRankOf(Value key) const {
    Rank ordinal = Rank::fromValue(getOrdinal(key, getSign(e)));
    return e.flag("smallest")
               ? ordinal
               : ordinal ^ (~Rank(0) >> (Rank::width - 8 * numBytes));
  }
  U32 getNumWanted() const { return min(capture(count), keys.length()); }

  Array<U32> countBytes(const Array<Cutoff> &cutoff, U32 shift);
  Array<Cutoff> findCutoff();

  Expansion &e;
  Source keys;
  uint32_t numBytes;
  U32 count;
};
} // namespace

/// Counts each value of the byte at `shift`, among the keys whose higher bytes
/// are the cutoff's.
template <typename Rank>
Array<U32> TopK<Rank>::countBytes(const Array<Cutoff> &cutoff, U32 shift) {
  constexpr uint32_t runLength = 4, tileSize = 16 * runLength * numByteValues;
  Array<U32> counts = e.alloc<U32>(numByteValues);
  e.launch(
      {"top_k_count", {numByteValues}}, divideCeil(keys.capacity(), tileSize),
      [&](Kernel &k) {
        auto local = k.shared<U32>(numByteValues);
        U32 me = k.localIndex();
        Rank known = cutoff.read()[0].rank >> capture(shift);
        Range tile =
            Range{0, keys.length()}.slice(k.workgroupId() * tileSize, tileSize);
        For(me * runLength, tile.length, numByteValues * runLength,
            [&](U32 offset) {
              for (uint32_t i = 0;
                   Value key : keys.loadRun(tile.start + offset, runLength)) {
                Rank byte = (getRankOf(key) >> capture(shift)) ^ known;
                If(byte < numByteValues && offset + i++ < tile.length,
                   [&] { local.atomicAdd(U32(byte), 1); });
              }
            });
        k.barrier(Ordered::Workgroup);
        U32 mine = local[me];
        If(mine != 0, [&] { counts.write().atomicAdd(me, mine); });
      });
  return counts;
}

template <typename Rank>
auto TopK<Rank>::findCutoff() -> Array<Cutoff> {
  Array<Cutoff> cutoff = e.alloc<Cutoff>(1);
  e.repeat(numBytes, {.carry = {cutoff}}, [&](U64 trip) {
    U32 shift = 8 * (numBytes - 1 - U32(trip));
    Array<U32> counts = countBytes(cutoff, shift);
    Array<Cutoff> next = e.alloc<Cutoff>(1);
    e.launch({"top_k_choose", {numByteValues}, /*fullSubgroups=*/true}, 1,
             [&](Kernel &k) {
               Cutoff known = cutoff.read()[0];
               U32 byte = getRank(k), mine = counts.read()[byte];
               U32 better = known.numBetter + workgroupExclusiveSum(k, mine);
               U32 wanted = getNumWanted();
               If(better < wanted && wanted <= better + mine, [&] {
                 next.write()[0] =
                     Cutoff{known.rank | Rank(byte) << capture(shift), better};
               });
             });
    cutoff = next;
  });
  return cutoff;
}

template <typename Rank>
void TopK<Rank>::expand() {
  Array<Cutoff> cutoff = findCutoff();
  U64 capacity = min(U64(count), keys.capacity());
  AnyArray winners =
      e.allocAny(keys.getElementType(), capacity, /*isZeroed=*/false);
  Array<U32> indices = e.alloc<U32>(capacity, uninit);
  auto compare = [&](std::span<const U32> starts, uint32_t runLength) {
    Rank worst = cutoff.read()[0].rank;
    Runs terms = keys.load(starts, runLength);
    for (Run &run : terms)
      for (Value &term : run) {
        Rank rank = getRankOf(term);
        term = TwoCounts{U32(rank < worst), U32(rank == worst)}.toValue();
      }
    return terms;
  };
  // The keys that tie with the cutoff go last, where those that are not wanted
  // fall off the end.
  auto collect = [&](Kernel &, const ScannedRun &run) {
    U32 numBetter = cutoff.read()[0].numBetter;
    for (uint32_t i = 0;
         Value key : keys.loadRun(run.first, run.terms.size())) {
      auto [isBetter, ties] = TwoCounts::fromValue(run.terms[i]);
      TwoCounts before = TwoCounts::fromValue(run.totals[i]);
      U32 place = select(ties != 0, numBetter + before.second, before.first);
      If(isBetter + ties != 0, [&] {
        storeAny(winners.writeAny(), place, key);
        indices.write()[place] = run.first + i;
      });
      ++i;
    }
  };
  scanAndVisit(e, e.getTarget(), "top_k_collect", keys, TwoCounts::getSum(),
               compare, collect);
  Array<U32> length = computeWord(e, [&] { return getNumWanted(); });
  winners.setLength(length);
  indices.setLength(length);

  std::vector<std::string_view> flags;
  if (!e.flag("smallest"))
    flags.emplace_back("descending");
  if (e.flag("is_signed"))
    flags.emplace_back("is_signed");
  e.replaceWith(e.call(
      "sort.radix",
      {{"keys", winners.toValue()}, {"values", indices.toValue()}}, flags));
}

void expandTopK(Expansion &e) {
  if (e.input("keys").getElementType().getSize() == 8)
    TopK<U64>(e).expand();
  else
    TopK<U32>(e).expand();
}

} // namespace vyre::arrays
