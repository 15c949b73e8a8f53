//===- Output.cpp - What a kernel stores ----------------------------------===//

#include "Output.h"
#include "Loads.h"

using namespace mlir;

namespace vyre::tensors {

void Output::write(Launch &e, const Position &position) const {
  Value element = e.read(source, position);
  e.write(buffer, getPlace(e, position), element);
}

void Output::write(Launch &e, ArrayRef<Spot> spots, uint32_t runLength,
                   const Reduction *contraction) const {
  // Every element comes before the first store, which no load may pass.
  Values elements, places;
  for (size_t first = 0; first < spots.size(); first += runLength)
    llvm::append_range(elements, e.emitRun(runLength, [&](uint32_t offset) {
      const Spot &spot = spots[first + offset];
      if (contraction)
        e.reduced[contraction] = spot.product;
      places.push_back(e.speculate(spot.isWanted,
                                   [&] { return getPlace(e, spot.position); }));
      return e.speculate(spot.isWanted,
                         [&] { return e.read(source, spot.position); });
    }));

  for (size_t first = 0; first < spots.size(); first += runLength) {
    auto writeEach = [&] {
      for (size_t i : llvm::seq(first, first + runLength))
        e.ifThen(spots[i].isWanted,
                 [&] { e.write(buffer, places[i], elements[i]); });
      return Values();
    };
    auto writeAtOnce = [&] {
      e.write(buffer, places[first],
              ArrayRef(elements).slice(first, runLength));
      return Values();
    };
    if (runLength > 1 &&
        areConsecutive(ArrayRef(places).slice(first, runLength)))
      e.ifElse(spots[first + runLength - 1].isWanted, writeAtOnce, writeEach);
    else
      writeEach();
  }
}

} // namespace vyre::tensors
