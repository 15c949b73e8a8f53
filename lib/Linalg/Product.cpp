//===- Product.cpp - One tile of a matrix product -------------------------===//

#include "Product.h"

using namespace mlir;

namespace vyre::tensors {

/// An element that does not exist is anything.
Values Product::fetchRun(const Side &along, Origin origin, Expr start,
                         Expr numTerms) {
  Expr firstIndex = e(along.first) + origin.offset,
       firstTerm = start + origin.level;
  return pack(e.emitRun(runLength, [&](uint32_t i) {
    Expr index = e.getNeighbour(firstIndex, along.isAlongReduced ? 0 : i,
                                runLength),
         term =
             e.getNeighbour(firstTerm, along.isAlongReduced ? i : 0, runLength);
    return e.speculate((index < along.count) & (term < numTerms),
                       [&] { return along.get(index, term); });
  }));
}

Values Product::cut(Values terms, Expr count) {
  for (auto [i, term] : llvm::enumerate(terms))
    term = (count > i).select(term, e.zero(term.getType()));
  return terms;
}

// Terms past the end must be 0. Rows and columns there may be anything, since
// their sums are not stored.
void Product::stage(const Sides &sides, Expr start, Expr numTerms,
                    bool isWhole) {
  uint32_t numRuns = shape.getSize() * shape.depth / runLength;
  std::array<SmallVector<std::pair<Origin, Values>>, 2> fetched;
  for (auto [along, runs] : llvm::zip_equal(sides, fetched))
    for (uint32_t item = 0; !along.put && item < numRuns; item += groupSize) {
      Origin origin = locateRun(along, me + item);
      runs.emplace_back(origin, fetchRun(along, origin, start, numTerms));
    }
  auto putAll = [&](bool cuts) {
    for (auto [which, along] : llvm::enumerate(sides))
      for (auto [origin, terms] : fetched[which]) {
        Expr first = start + origin.level;
        if (cuts)
          terms =
              cut(terms, (first < numTerms)
                             .select(along.isAlongReduced ? numTerms - first
                                                          : e.i32(runLength),
                                     0));
        putRun(along, which, origin, terms);
      }
    return Values();
  };

  // `advanceLoads` moves the loads above the products that come before this.
  e.synchronize();
  for (const Side &along : sides)
    if (along.put)
      along.put(start);
  e.ifThen(numRuns < groupSize ? me < numRuns : e.i1(true), [&] {
    e.ifElse(
        isWhole ? e.i1(true) : start + shape.depth <= numTerms,
        [&] { return putAll(false); }, [&] { return putAll(true); });
  });
  e.synchronize();
}

Values Product::multiply(const Sides &sides, Expr numTerms, uint32_t termPeriod,
                         const Values &sums) {
  bool isWhole = termPeriod % shape.depth == 0;
  stage(sides, e.i32(0), numTerms, isWhole);
  return e.forLoop(e.i32(0), numTerms, shape.depth, sums,
                   [&](Expr start, ValueRange earlier) {
                     Values later = accumulate(sides, earlier);
                     stage(sides, start + shape.depth, numTerms, isWhole);
                     return later;
                   });
}

void Product::drain(const Values &sums, uint32_t runsAtOnce,
                    function_ref<void(ArrayRef<SumRun>)> visit) {
  runsAtOnce = std::clamp(runsPerSlab / groupSize, 1u, runsAtOnce);
  e.forLoop(e.i32(0), numSlabs, 1, {}, [&](Expr slab, ValueRange) {
    for (uint32_t which : llvm::seq(numSlabs))
      e.ifThen(slab == which, [&] { spill(sums, which); });
    e.synchronize();
    e.forLoop(me, runsPerSlab, groupSize * runsAtOnce, {},
              [&](Expr item, ValueRange) {
                SmallVector<SumRun, 2> runs;
                for (uint32_t which : llvm::seq(runsAtOnce))
                  runs.push_back(takeRun(slab, item + which * groupSize));
                visit(runs);
                return Values();
              });
    e.synchronize();
    return Values();
  });
}

} // namespace vyre::tensors
