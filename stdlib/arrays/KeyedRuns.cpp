//===- KeyedRuns.cpp - Runs of equal keys ---------------------------------===//

#include "KeyedRuns.h"
#include "Expansions.h"
#include "Generic.h"
#include "vyre/Blocks/Placement.h"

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

  Source shorter = getShorter();
  auto getTerms = [&](std::span<const U32> starts, uint32_t count) {
    std::vector<U32> before;
    for (const U32 &start : starts)
      before.push_back(start - 1);
    Runs given = keys.load(starts, count), terms = values.load(starts, count),
         earlier = keys.load(before, 1);
    for (size_t row = 0; row < starts.size(); ++row) {
      Value previous = earlier[row].front();
      for (uint32_t i = 0; i < count; ++i) {
        Value key = given[row][i];
        Bool isNew = haveDifferentBits(key, std::exchange(previous, key));
        terms[row][i] = pack(terms[row][i],
                             U32(i == 0 ? isNew || starts[row] == 0 : isNew));
      }
    }
    return terms;
  };
  scanAndVisit(e, e.getTarget(), "scan_runs", shorter, restarting, getTerms,
               [&](Kernel &k, const ScannedRun &run) {
                 U32 length = shorter.length();
                 std::vector<KeyedElement> elements;
                 for (uint32_t i = 0; i < run.terms.size(); ++i) {
                   U32 index = run.first + i;
                   elements.push_back(
                       {.index = index,
                        .exists = index < length,
                        .isLast = index + 1 == length,
                        .startsRun = getStarts(run.terms[i]) != 0,
                        .run = getStarts(run.totals[i + 1]) - 1,
                        .previous = getValue(run.totals[i]),
                        .total = getValue(run.totals[i + 1])});
                 }
                 visit(k, elements);
               });
}

namespace {
/// Stores, for each element that starts a run, its key and the total before it.
struct RunWriter {
  void write(Kernel &k, std::span<const KeyedElement> elements, const Run &keys,
             const Run &totals);

  KeyedRuns::Reduced &reduced;
  const Target &target;
  std::optional<std::pair<Value, Value>> staged = std::nullopt;
};
} // namespace

// Neighbouring lanes' runs may be far apart. So if they fit, a subgroup gathers
// them in workgroup memory, and stores them in order.
void RunWriter::write(Kernel &k, std::span<const KeyedElement> elements,
                      const Run &keys, const Run &totals) {
  auto store = [&](U32 run, Value key, Value total) {
    storeAny(reduced.keys.writeAny(), run, key);
    storeAny(reduced.totals.writeAny(), run - 1, total);
  };
  auto forEachStart = [&](const auto &visit) {
    for (size_t i = 0; i < elements.size(); ++i)
      If(elements[i].startsRun,
         [&] { visit(elements[i].run, keys[i], totals[i]); });
  };
  Type keyType = keys.front().getType(), totalType = totals.front().getType();
  uint32_t room = k.getNumInvocations() * elements.size();
  if (4 * room * (keyType.countWords() + totalType.countWords()) >
      target.maxSharedBytes / 2)
    return forEachStart(store);

  if (!staged)
    staged = {
        emit::array(keyType, room, Space::Workgroup, /*isZeroed=*/false),
        emit::array(totalType, room, Space::Workgroup, /*isZeroed=*/false)};
  U32 first =
          k.shuffle(elements.front().run + U32(!elements.front().startsRun), 0),
      end = k.shuffle(elements.back().run + 1, k.subgroupSize() - 1),
      shift =
          k.subgroupId() * k.subgroupSize() * uint32_t(elements.size()) - first;
  forEachStart([&](U32 run, Value key, Value total) {
    storeAny(staged->first, (run + shift) % room, key);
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
  RunWriter writer{reduced, e.getTarget()};
  scan([&](Kernel &k, std::span<const KeyedElement> elements) {
    Run totals;
    for (const KeyedElement &element : elements)
      totals.push_back(finish(element.previous));
    writer.write(k, elements,
                 keys.loadRun(elements.front().index, elements.size()), totals);
    // The terms past the end add nothing to the last element's total.
    const KeyedElement &last = elements.back();
    If(elements.front().exists && (last.isLast || !last.exists), [&] {
      storeAny(reduced.totals.writeAny(), last.run, finish(last.total));
      numRuns.write()[0] = last.run + 1;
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
