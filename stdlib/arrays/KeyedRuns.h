//===- KeyedRuns.h - Runs of equal keys -------------------------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_KEYEDRUNS_H
#define VYRE_STDLIB_ARRAYS_KEYEDRUNS_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::arrays {

dsl::Bool haveDifferentBits(dsl::Value x, dsl::Value y);

/// An element, as a scan by key sees it.
struct KeyedElement {
  dsl::U32 index;
  /// Past the end, the other fields mean nothing.
  dsl::Bool exists, isLast, startsRun;
  /// The number of its run, from 0.
  dsl::U32 run;
  /// The combination of its run's values through the element before it, which
  /// may be of the previous run, and through itself.
  dsl::Value previous, total;
};

/// Values, each with a key. Neighbours whose keys have the same bits are a run.
class KeyedRuns {
public:
  KeyedRuns(dsl::Expansion &e, dsl::Source keys, dsl::Source values,
            dsl::Monoid monoid);
  /// Each value is a U32 of 1, so that a run's total is its length.
  static KeyedRuns counting(dsl::Expansion &e, const dsl::Source &keys);

  using Visit =
      std::function<void(dsl::Kernel &, std::span<const KeyedElement>)>;
  /// Makes one pass, and gives `visit` a few consecutive elements at a time.
  void scan(const Visit &visit) const;

  struct Reduced {
    dsl::AnyArray keys, totals;
  };
  /// Gives each run's key, and its total after `finish`, which makes that a
  /// `resultType`. `alsoVisit` is called in the same pass.
  Reduced reduce(dsl::Type resultType,
                 const std::function<dsl::Value(dsl::Value)> &finish,
                 const Visit &alsoVisit = nullptr) const;
  Reduced reduce(const Visit &alsoVisit = nullptr) const;

  /// A source that has nothing to load, but the length of the shorter of the
  /// keys and the values.
  dsl::Source getShorter() const;

private:
  struct Row;
  std::vector<Row> load(std::span<const dsl::U32> firsts, uint32_t count) const;
  /// The total of the run before each element, and lastly that through them
  /// all.
  dsl::Run accumulate(const Row &row, dsl::Value before) const;
  /// `numRuns` start before the row, and the last of those has `before`.
  std::vector<KeyedElement> describe(const Row &row, dsl::U32 numRuns,
                                     dsl::Value before) const;

  dsl::Expansion &e;
  dsl::Source keys, values;
  dsl::Monoid monoid;
};

/// For the op's ports `keys` and `values`.
KeyedRuns readKeyedRuns(dsl::Expansion &e, const dsl::Source &values,
                        const dsl::Monoid &monoid);

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_KEYEDRUNS_H
