//===- KeptTexts.h - The device's copy of inflated texts --------*- C++ -*-===//

#ifndef VYRE_LIB_ENGINE_KEPTTEXTS_H
#define VYRE_LIB_ENGINE_KEPTTEXTS_H

#include "Internals.h"

namespace vyre::engine {

/// The texts that a decompressor gave, one after another. The host reads them,
/// and the device keeps them so that a search need not send them back.
class KeptTexts {
public:
  /// Whole lines, as offsets in the texts. The last line may lack its line
  /// feed, for which `end` leaves room all the same.
  struct Lines {
    uint32_t start, end;
    bool mayHaveNuls;
  };

  KeptTexts(Engine engine, Output bytes)
      : engine(std::move(engine)), bytes(std::move(bytes)) {}

  static llvm::Expected<std::shared_ptr<const KeptTexts>>
  copy(Engine engine, const runtime::Device &device,
       const runtime::Buffer &texts);

  /// Joins `parts` on the device, with a line feed at the end of each and in
  /// place of each NUL.
  llvm::Expected<Output> join(llvm::ArrayRef<Lines> parts) const;

private:
  Engine engine;
  /// The texts, and then a line feed for `join` to copy.
  Output bytes;
};

} // namespace vyre::engine

#endif // VYRE_LIB_ENGINE_KEPTTEXTS_H
