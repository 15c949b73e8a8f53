//===- Packing.h - Arguments beyond a target's limits -----------*- C++ -*-===//
//
// A kernel with too many buffers takes some of them in one, the pool. One with
// too many push constants takes them from a uniform buffer, the spill.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_PACKING_H
#define VYRE_RUNTIME_SCHEMA_PACKING_H

#include "KernelLayout.h"

#include <vector>

namespace vyre::format {

/// Where the bindings and the words of a KernelLayout really are. With nothing
/// pooled or spilled, they are where that has them.
struct PackedLayout {
  /// `isUniformParameter` has an element for each buffer parameter, and
  /// `pooled` lists some of those, in ascending order.
  PackedLayout(const KernelLayout &plain, std::vector<bool> isUniformParameter,
               const std::vector<uint32_t> &pooled, bool spills)
      : places(plain.getNumBindings()), numWords(plain.numWords) {
    for (uint32_t member : pooled)
      places[member].offsetWord = numWords++;
    // First, for Quirk::OverrunsOnLateUniforms: bounds checks branch on it.
    if (spills)
      spillBinding = addBinding(/*uniform=*/true);
    isUniformParameter.resize(places.size());
    for (size_t i = 0; i < places.size(); ++i)
      if (!places[i].offsetWord)
        places[i].binding = addBinding(isUniformParameter[i]);
    if (!pooled.empty())
      poolBinding = addBinding(/*uniform=*/false);
    for (uint32_t member : pooled)
      places[member].binding = *poolBinding;
  }

  uint32_t getNumPushedWords() const {
    return spillBinding ? firstSpilledWord : numWords;
  }
  uint32_t getPushConstantBytes() const {
    return getNumPushedWords() * sizeof(uint32_t);
  }
  uint32_t getSpilledBytes() const {
    return (numWords - getNumPushedWords()) * sizeof(uint32_t);
  }

  /// The words before this change within a dispatch, so they are always pushed.
  static constexpr uint32_t firstSpilledWord = KernelLayout::firstLengthWord;

  struct Place {
    uint32_t binding = 0;
    /// For a buffer in the pool: the word that says where it starts there, in
    /// units of `bufferPadding` bytes.
    std::optional<uint32_t> offsetWord;
  };
  /// For each binding of the plain layout.
  std::vector<Place> places;
  /// For each real binding.
  std::vector<bool> isUniform;
  uint32_t numStorageBuffers = 0, numUniformBuffers = 0;
  std::optional<uint32_t> poolBinding, spillBinding;
  /// Pushed or spilled.
  uint32_t numWords;

private:
  uint32_t addBinding(bool uniform) {
    ++(uniform ? numUniformBuffers : numStorageBuffers);
    isUniform.push_back(uniform);
    return isUniform.size() - 1;
  }
};

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_PACKING_H
