//===- SortCases.cpp - Sorts and merges -----------------------------------===//

#include "Case.h"
#include "Peer.h"

#include "llvm/Support/Parallel.h"

#include <numeric>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

namespace {
enum class KeyPattern { Random, Equal, Sorted, Few };
enum class SegmentPattern { Long, Short, Skewed };
} // namespace

template <typename T>
static std::vector<T> sortOnHost(std::vector<T> keys) {
  if (!is_sorted(keys))
    parallelSort(keys.begin(), keys.end());
  return keys;
}

template <typename T, KeyPattern pattern>
static Expected<Workload> prepareSort(const Setting &setting) {
  constexpr bool isWide = sizeof(T) == 8;
  std::vector<T> keys = makeRandom<T>(setting.size), sorted;
  if (pattern == KeyPattern::Equal)
    std::ranges::fill(keys, 7);
  if (pattern == KeyPattern::Few) {
    // Sixteen keys, which differ in every digit.
    constexpr T step = T(-1) / 15;
    std::array<size_t, 16> counts = {};
    for (T &key : keys) {
      ++counts[key % 16];
      key = key % 16 * step;
    }
    for (auto [digit, count] : enumerate(counts))
      sorted.insert(sorted.end(), count, digit * step);
  } else {
    sorted = sortOnHost(keys);
  }
  Workload work;
  work.units = keys.size();
  work.add("keys", toBytes(pattern == KeyPattern::Sorted ? sorted : keys));
  work.expect("sorted_keys", toBytes(sorted));
  work.peer =
      findPeer(setting, {cuda::Primitive::Sort,
                         isWide ? cuda::Element::U64 : cuda::Element::U32});
  return compileOp(setting, "sort.radix", std::move(work),
                   {.elementType = isWide ? "u64" : "u32"});
}

/// The values are the keys' indices, which an argsort is not given.
template <bool isArgsort>
static Expected<Workload> preparePairSort(const Setting &setting) {
  Words keys = makeRandom<uint32_t>(setting.size), indices(keys.size());
  std::iota(indices.begin(), indices.end(), 0);
  Workload work;
  work.units = keys.size();
  work.add("keys", toBytes(keys));
  if (!isArgsort)
    work.add("values", toBytes(indices));
  work.peer = findPeer(setting, cuda::Primitive::SortPairs, toBytes(indices));

  std::vector<uint64_t> pairs;
  for (auto [key, index] : zip_equal(keys, indices))
    pairs.push_back(Make_64(key, index));
  parallelSort(pairs.begin(), pairs.end());
  std::ranges::transform(pairs, keys.begin(), Hi_32);
  std::ranges::transform(pairs, indices.begin(), Lo_32);
  work.expect(isArgsort ? "indices" : "sorted_values", toBytes(indices));
  if (!isArgsort)
    work.expect("sorted_keys", toBytes(keys));
  return compileOp(setting, isArgsort ? "sort.argsort" : "sort.radix",
                   std::move(work));
}

template <SegmentPattern pattern>
static Expected<Workload> prepareSegmentedSort(const Setting &setting) {
  constexpr bool isSkewed = pattern == SegmentPattern::Skewed;
  Words keys = makeRandom<uint32_t>(setting.size);
  Words offsets = cutAtRandom(keys.size() / (isSkewed ? 2 : 1), 0,
                              pattern == SegmentPattern::Long ? 8192 : 256);
  Workload work;
  work.units = keys.size();
  work.add("keys", toBytes(keys));
  parallelFor(1, offsets.size(), [&](size_t i) {
    std::sort(keys.begin() + offsets[i - 1], keys.begin() + offsets[i]);
  });
  // CUB gives a segment to one block, so it would take seconds on a huge one.
  if (isSkewed) {
    parallelSort(keys.begin() + offsets.back(), keys.end());
    offsets.push_back(keys.size());
  } else {
    work.peer =
        findPeer(setting, cuda::Primitive::SortSegments, toBytes(offsets));
  }
  work.add("offsets", toBytes(offsets));
  work.expect("sorted_keys", toBytes(keys));
  return compileOp(setting, "sort.segmented", std::move(work));
}

constexpr StringLiteral mergeSortProgram = R"mlir(
!words = !vyre.buffer<i32>
vyre.program @sort(%values: !words) -> (sorted: !words) {
  %sorted = vyre.sort.by %values : !words less {
  ^bb0(%x: i32, %y: i32):
    %is_less = arith.cmpi ult, %x, %y : i32
    vyre.yield %is_less : i1
  }
  vyre.return %sorted : !words
})mlir";

static Expected<Workload> prepareMergeSort(const Setting &setting) {
  Words values = makeRandom<uint32_t>(setting.size);
  Workload work;
  work.units = values.size();
  work.add("values", toBytes(values));
  work.expect("sorted", toBytes(sortOnHost(std::move(values))));
  work.peer = findPeer(setting, cuda::Primitive::MergeSort);
  return compileProgram(setting, mergeSortProgram, std::move(work));
}

static Expected<Workload> prepareMerge(const Setting &setting) {
  Words sides[2], merged;
  uint32_t key = 0;
  for (uint8_t byte : makeRandomBytes(setting.size / sizeof(uint32_t))) {
    merged.push_back(key += byte % 4);
    sides[byte >> 7].push_back(key);
  }
  Workload work;
  work.units = merged.size();
  work.add("a", toBytes(sides[0]));
  work.add("b", toBytes(sides[1]));
  work.expect("merged", toBytes(merged));
  work.peer = findPeer(setting, cuda::Primitive::Merge, work.inputs[1].bytes);
  return compileOp(setting, "sort.merge", std::move(work));
}

static Expected<Workload> prepareTopK(const Setting &setting) {
  Words keys = makeRandom<uint32_t>(setting.size);
  Words best(std::min<size_t>(keys.size(), 1000));
  std::ranges::partial_sort_copy(keys, best, std::greater());
  Workload work;
  work.units = keys.size();
  work.add("keys", toBytes(keys));
  work.scalars["k"] = best.size();
  work.expect("top_keys", toBytes(best));
  return compileOp(setting, "sort.top_k", std::move(work));
}

std::vector<Case> bench::getSortCases() {
  using enum KeyPattern;
  using enum SegmentPattern;
  return {{"sort", "", prepareSort<uint32_t, Random>},
          {"sort_equal", "", prepareSort<uint32_t, Equal>},
          {"sort_sorted", "", prepareSort<uint32_t, Sorted>},
          {"sort_few", "", prepareSort<uint32_t, Few>},
          {"sort_i64", "", prepareSort<uint64_t, Random>},
          {"sort_pairs", "", preparePairSort<false>},
          {"argsort", "", preparePairSort<true>},
          {"segmented_sort", "", prepareSegmentedSort<Long>},
          {"segmented_sort_short", "", prepareSegmentedSort<Short>},
          {"segmented_sort_skewed", "", prepareSegmentedSort<Skewed>},
          {"merge_sort", "", prepareMergeSort},
          {"merge", "", prepareMerge},
          {"top_k", "", prepareTopK}};
}
