//===- Transfers.h - Copies between the host and the device -----*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_TRANSFERS_H
#define VYRE_RUNTIME_LIB_TRANSFERS_H

#include "Device.h"

namespace vyre::rt {

// Each of these acts on `range`, which is part of `memory`, as if all the work
// that was queued before it had ended. The caller holds the memory's lock.

/// Returns once `data` is no longer needed.
Status sendBytes(Device &device, Allocation &memory, const Region &range,
                 const void *data);
Status fetchBytes(Device &device, Allocation &memory, const Region &range,
                  void *data);
/// Also zeroes the padding.
Status clearBytes(Device &device, Allocation &memory, const Region &range);

/// Up to this size, a transfer joins the other work of the main queue.
constexpr uint64_t maxSmallTransferBytes = 64 << 10;

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_TRANSFERS_H
