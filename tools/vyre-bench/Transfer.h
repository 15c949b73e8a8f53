//===- Transfer.h - The speed of sending and fetching -----------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_TRANSFER_H
#define VYRE_TOOLS_VYRE_BENCH_TRANSFER_H

#include "Case.h"

namespace vyre::bench {

/// Median seconds, by the host's clock, to move one input.
struct TransferTimes {
  struct Pair {
    static llvm::Expected<Pair>
    measure(llvm::function_ref<llvm::Error()> send,
            llvm::function_ref<llvm::Error()> fetch);
    double send, fetch;
  };

  Pair ordinary, hostVisible;
  /// cudaMemcpy, with ordinary memory.
  std::optional<Pair> peer;
};

llvm::Expected<TransferTimes> measureTransfers(const Setting &setting);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_TRANSFER_H
