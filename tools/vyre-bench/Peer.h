//===- Peer.h - The vendor's way, on the same GPU ---------------*- C++ -*-===//

#ifndef VYRE_TOOLS_VYRE_BENCH_PEER_H
#define VYRE_TOOLS_VYRE_BENCH_PEER_H

#include "Case.h"
#include "Cuda.h"
#include "Transfer.h"

namespace vyre::bench {

/// Nothing unless the build had nvcc and CUDA has the device.
std::optional<Rival> findPeer(const Setting &setting, cuda::Job job,
                              const Bytes &extra = {});

/// Times cudaMemcpy on `bytes`. It gives nothing where `findPeer` does.
llvm::Expected<std::optional<TransferTimes::Pair>>
measurePeerTransfers(const Setting &setting, Bytes &bytes);

} // namespace vyre::bench

#endif // VYRE_TOOLS_VYRE_BENCH_PEER_H
