//===- HostDetectors.h - The detectors on a CPU -----------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_HOSTDETECTORS_H
#define VYRE_TOOLS_VYRE_BENCH_HOSTDETECTORS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace vyre::bench {

struct Span {
  uint32_t start, end, id;
};

struct FoundSpans {
  /// By start, and then by id.
  std::vector<Span> spans;
  /// The matches that a later test dropped, which need capacity too.
  size_t numDropped = 0;
};

using SpanSearch = std::function<FoundSpans(llvm::ArrayRef<uint8_t> text)>;

/// Gives a search that finds what `detect.all` does.
llvm::Expected<SpanSearch> compileHostDetectors();

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_HOSTDETECTORS_H
