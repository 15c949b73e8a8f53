//===- Hyperscan.h - The matchers' oracle and rival -------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_HYPERSCAN_H
#define VYRE_TOOLS_VYRE_BENCH_HYPERSCAN_H

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <hs/hs.h>

namespace vyre::bench {

/// Compiled patterns. Copies share their scratch, so only one of them may scan
/// at a time.
class Hyperscan {
public:
  /// Every pattern gets the same `flags`.
  llvm::Error compile(llvm::ArrayRef<std::string> patterns,
                      unsigned flags = 0) {
    auto sources =
        llvm::map_to_vector(patterns, [](auto &text) { return text.c_str(); });
    auto ids = llvm::to_vector(llvm::seq<unsigned>(patterns.size()));
    std::vector<unsigned> allFlags(patterns.size(), flags);
    hs_database_t *compiled = nullptr;
    hs_compile_error_t *fault = nullptr;
    hs_scratch_t *allocated = nullptr;
    if (hs_compile_multi(sources.data(), allFlags.data(), ids.data(),
                         ids.size(), HS_MODE_BLOCK, nullptr, &compiled,
                         &fault) ||
        hs_alloc_scratch(compiled, &allocated))
      return llvm::createStringError(llvm::Twine("Hyperscan: ") +
                                     (fault ? fault->message : "no memory"));
    database.reset(compiled, hs_free_database);
    scratch.reset(allocated, hs_free_scratch);
    return llvm::Error::success();
  }

  /// Calls `report(pattern, start, end)` for every match, nearly in the order
  /// of their ends. The start is 0 without `HS_FLAG_SOM_LEFTMOST`.
  template <typename Callback>
  void scan(llvm::ArrayRef<uint8_t> text, Callback report) const {
    auto forward = [](unsigned pattern, unsigned long long start,
                      unsigned long long end, unsigned, void *context) {
      (*static_cast<Callback *>(context))(pattern, start, end);
      return 0;
    };
    hs_scan(database.get(), llvm::toStringRef(text).data(), text.size(), 0,
            scratch.get(), forward, &report);
  }

private:
  std::shared_ptr<hs_database_t> database;
  std::shared_ptr<hs_scratch_t> scratch;
};

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_HYPERSCAN_H
