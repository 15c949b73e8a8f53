//===- KeyedRuns.cpp - Runs of equal keys ---------------------------------===//

#include "KeyedRuns.h"
#include "Expansions.h"
#include "Generic.h"
#include "vyre/Blocks/LookBack.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Scan.h"
#include "vyre/Blocks/Tiles.h"

#include <utility>

namespace vyre::arrays {

using namespace dsl;

Bool haveDifferentBits(Value x, Value y) {
  std::vector<Value> others = emit::toWords(y);
  Bool differs = false;
  for (size_t i = 0; Value word : emit::toWords(x))
    differs |= U32::fromValue(word) != U32::fromValue(others[i++]);
  return differs;
}

KeyedRuns::KeyedRuns(Expansion &e, Source keys, Source values, Monoid monoid)
    : e(e), keys(std::move(keys)), values(std::move(values)),
      monoid(std::move(monoid)) {}

KeyedRuns KeyedRuns::counting(Expansion &e, const Source &keys) {
  Mapping ones = {keys.getBuffers(), {U32::getType()}, [](auto) {
                    return std::vector{U32(1).toValue()};
                  }};
  return {e, keys, ones, Monoid::sum(U32::getType())};
}

Source KeyedRuns::getShorter() const {
  Mapping both = {keys.getBuffers(), {keys.getElementType()}, nullptr};
  for (const AnyArray &buffer : values.getBuffers())
    both.inputs.push_back(buffer);
  return both;
}

/// The consecutive elements that one invocation has in a row of a tile.
struct KeyedRuns::Row {
  Bool startsRun(uint32_t i) const { return (starts & 1U << i) != 0; }

  U32 first;
  /// A bit for each element that starts a run, which spares registers.
  U32 starts;
  Run values;
};

std::vector<KeyedRuns::Row> KeyedRuns::load(std::span<const U32> firsts,
                                            uint32_t count) const {
  std::vector<U32> before;
  for (const U32 &first : firsts)
    before.push_back(first - 1);
  Runs given = keys.load(firsts, count), terms = values.load(firsts, count),
       earlier = keys.load(before, 1);
  U32 length = getShorter().length();
  std::vector<Row> rows;
  for (size_t row = 0; row < firsts.size(); ++row) {
    U32 starts(firsts[row] == 0),
        exists =
            getLowMask(min(subtractSaturating(length, firsts[row]), count));
    Value previous = earlier[row].front();
    for (uint32_t i = 0; Value key : given[row])
      starts |= select(haveDifferentBits(key, std::exchange(previous, key)),
                       U32(1U << i++), 0);
    rows.push_back({firsts[row], starts & exists, terms[row]});
  }
  // Only a region of the user's could mind what lies past the end.
  if (monoid.builtin)
    return rows;
  for (Row &row : rows)
    std::ranges::transform(row.values, row.values.begin(),
                           [](Value x) { return emit::var(x); });
  If(subtractSaturating(length, firsts.back()) < count, [&] {
    for (const Row &row : rows)
      for (uint32_t i = 0; i < count; ++i)
        If(i >= subtractSaturating(length, row.first),
           [&] { emit::set(row.values[i], monoid.identity()); });
  });
  for (Row &row : rows)
    std::ranges::transform(row.values, row.values.begin(), emit::get);
  return rows;
}

Run KeyedRuns::accumulate(const Row &row, Value before) const {
  Run totals = {before};
  for (uint32_t i = 0; i < row.values.size(); ++i)
    totals.push_back(
        monoid.combine(emit::select(row.startsRun(i).toValue(),
                                    monoid.identity(), totals.back()),
                       row.values[i]));
  return totals;
}

// What is scanned is the combination since the last start of a run, and the
// number of such starts.
void KeyedRuns::scan(const Visit &visit) const {
  Type type =
      Type::structure("value, starts", std::array{monoid.type, U32::getType()});
  auto pack = [&](Value value, U32 numStarts) {
    return emit::pack(type, std::array{value, numStarts.toValue()});
  };
  auto getValue = [](Value pair) { return emit::extract(pair, 0); };
  auto getStarts = [](Value pair) {
    return U32::fromValue(emit::extract(pair, 1));
  };
  Monoid restarting = {type, [&] { return pack(monoid.identity(), 0); },
                       [&](Value x, Value y) {
                         Value kept =
                             emit::select((getStarts(y) == 0).toValue(),
                                          getValue(x), monoid.identity());
                         Value both = monoid.combine(kept, getValue(y));
                         return pack(both, getStarts(x) + getStarts(y));
                       }};
  auto summarize = [&](const Row &row) {
    return Run{
        pack(accumulate(row, monoid.identity()).back(), popCount(row.starts))};
  };

  bool isDeep = holdsManyConditions(e.getTarget());
  Tiling tiling(monoid.type, /*bytesPerInvocation=*/isDeep ? 256 : 32,
                /*workgroupSize=*/isDeep ? 128 : 256);
  uint32_t count = tiling.numRows * tiling.runLength;
  tiling.runLength = std::min(count, isDeep ? 8U : 4U);
  tiling.numRows = count / tiling.runLength;
  U64 numTiles = divideCeil(getShorter().capacity(), tiling.getTileSize());
  ChainedScan chain(e, e.getTarget(), restarting, numTiles);
  e.launch({"scan_runs", {tiling.workgroupSize}, /*fullSubgroups=*/true},
           numTiles, [&](Kernel &k) {
             U32 tile = chain.takeTile(k);
             std::vector<Row> rows =
                 load(tiling.getRunStarts(
                          k, tiling.getChunkStart(k, tile, k.subgroupId())),
                      tiling.runLength);
             Runs scanned;
             std::ranges::transform(rows, std::back_inserter(scanned),
                                    summarize);
             Scanned chunks = scanAcrossSubgroups(
                 k, restarting,
                 scanChunk(k, restarting, scanned, /*isExclusive=*/true));
             Value prefix =
                 chain.findPrefix(k, tile, chunks.total, [&](U32 missing) {
                   return tiling.recomputeTotal(
                       k, missing, restarting, [&](U32 first) {
                         U32 start = first + k.laneId() * tiling.runLength;
                         return summarize(
                             load({&start, 1}, tiling.runLength).front());
                       });
                 });
             Value base = restarting.combine(prefix, chunks.before);
             for (size_t i = 0; i < rows.size(); ++i) {
               Value before = restarting.combine(base, scanned[i].front());
               visit(k, describe(rows[i], getStarts(before), getValue(before)));
             }
           });
}

std::vector<KeyedElement> KeyedRuns::describe(const Row &row, U32 numRuns,
                                              Value before) const {
  U32 length = getShorter().length();
  Run totals = accumulate(row, before);
  std::vector<KeyedElement> elements;
  for (uint32_t i = 0; i < row.values.size(); ++i) {
    U32 index = row.first + i;
    numRuns += U32(row.startsRun(i));
    elements.push_back({.index = index,
                        .exists = index < length,
                        .isLast = index + 1 == length,
                        .startsRun = row.startsRun(i),
                        .run = numRuns - 1,
                        .previous = totals[i],
                        .total = totals[i + 1]});
  }
  return elements;
}

namespace {
/// Stores, for each element that starts a run, its key and the total before it.
struct RunWriter {
  void write(Kernel &k, std::span<const KeyedElement> elements,
             const Run &totals);

  const Source &keys;
  KeyedRuns::Reduced &reduced;
  const Target &target;
  std::optional<std::pair<Value, Value>> staged = std::nullopt;
};
} // namespace

// Neighbouring lanes' runs may be far apart. So if they fit, a subgroup gathers
// them in workgroup memory, and stores them in order.
void RunWriter::write(Kernel &k, std::span<const KeyedElement> elements,
                      const Run &totals) {
  auto store = [&](U32 run, Value index, Value total) {
    storeAny(reduced.keys.writeAny(), run, keys[U32::fromValue(index)]);
    storeAny(reduced.totals.writeAny(), run - 1, total);
  };
  auto forEachStart = [&](const auto &visit) {
    for (size_t i = 0; i < elements.size(); ++i)
      If(elements[i].startsRun, [&] {
        visit(elements[i].run, elements[i].index.toValue(), totals[i]);
      });
  };
  Type indexType = U32::getType(), totalType = totals.front().getType();
  uint32_t room = k.getNumInvocations() * elements.size();
  if (4 * room * (indexType.countWords() + totalType.countWords()) >
      target.maxSharedBytes / 2)
    return forEachStart(store);

  if (!staged)
    staged = {
        emit::array(indexType, room, Space::Workgroup, /*isZeroed=*/false),
        emit::array(totalType, room, Space::Workgroup, /*isZeroed=*/false)};
  U32 first =
          k.shuffle(elements.front().run + U32(!elements.front().startsRun), 0),
      end = k.shuffle(elements.back().run + 1, k.subgroupSize() - 1),
      shift =
          k.subgroupId() * k.subgroupSize() * uint32_t(elements.size()) - first;
  forEachStart([&](U32 run, Value index, Value total) {
    storeAny(staged->first, (run + shift) % room, index);
    storeAny(staged->second, (run + shift) % room, total);
  });
  k.barrier(Ordered::Workgroup);
  For(first + k.laneId(), end, k.subgroupSize(), [&](U32 run) {
    store(run, loadAny(staged->first, run + shift),
          loadAny(staged->second, run + shift));
  });
  k.barrier(Ordered::Workgroup);
}

// A run's total is stored by the element that starts the next one, which spares
// each element a look at the key after it.
KeyedRuns::Reduced KeyedRuns::reduce(Type resultType,
                                     const std::function<Value(Value)> &finish,
                                     const Visit &alsoVisit) const {
  U64 capacity = getShorter().capacity();
  Reduced reduced = {
      e.allocAny(keys.getElementType(), capacity, /*isZeroed=*/false),
      e.allocAny(resultType, capacity, /*isZeroed=*/false)};
  Array<U32> numRuns = e.alloc<U32>(1);
  RunWriter writer{keys, reduced, e.getTarget()};
  scan([&](Kernel &k, std::span<const KeyedElement> elements) {
    Run totals;
    for (const KeyedElement &element : elements)
      totals.push_back(finish(element.previous));
    writer.write(k, elements, totals);
    If(elements.front().exists &&
           (elements.back().isLast || !elements.back().exists),
       [&] {
         Value total = elements.front().total;
         for (const KeyedElement &element : elements.subspan(1))
           total = emit::select(element.exists.toValue(), element.total, total);
         storeAny(reduced.totals.writeAny(), elements.back().run,
                  finish(total));
         numRuns.write()[0] = elements.back().run + 1;
       });
    if (alsoVisit)
      alsoVisit(k, elements);
  });
  reduced.keys.setLength(numRuns);
  reduced.totals.setLength(numRuns);
  return reduced;
}

KeyedRuns::Reduced KeyedRuns::reduce(const Visit &alsoVisit) const {
  return reduce(monoid.type, std::identity(), alsoVisit);
}

KeyedRuns readKeyedRuns(Expansion &e, const Source &values,
                        const Monoid &monoid) {
  Source keys = Source::of(e, "keys");
  e.require(keys.capacity() == values.capacity(),
            describeFault(e, " needs one value for each key"));
  return {e, keys, values, monoid};
}

void expandScanByKey(Expansion &e) {
  Source values = Source::of(e, "values");
  Monoid monoid = Monoid::take(e, values.getElementType());
  KeyedRuns runs = readKeyedRuns(e, values, monoid);
  Sink results = Sink::of(e, "result", monoid.type, runs.getShorter());
  bool isExclusive = e.flag("exclusive");
  runs.scan([&](Kernel &, std::span<const KeyedElement> elements) {
    Run totals;
    for (const KeyedElement &element : elements)
      totals.push_back(isExclusive
                           ? emit::select(element.startsRun.toValue(),
                                          monoid.identity(), element.previous)
                           : element.total);
    results.store(elements.front().index, totals);
  });
  e.replaceWith(results.getBuffers());
}

void expandReduceByKey(Expansion &e) {
  Source values = Source::of(e, "values");
  auto [keys, totals] =
      readKeyedRuns(e, values, Monoid::take(e, values.getElementType()))
          .reduce();
  e.replaceWith({keys, totals});
}

void expandRunLength(Expansion &e) {
  auto [values, counts] =
      KeyedRuns::counting(e, Source::of(e, "values")).reduce();
  e.replaceWith({values, counts});
}

} // namespace vyre::arrays
