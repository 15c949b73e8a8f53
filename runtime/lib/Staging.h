//===- Staging.h - Transfers between the host and the device ----*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_STAGING_H
#define VYRE_RUNTIME_LIB_STAGING_H

#include "Allocation.h"
#include "Queue.h"

namespace vyre::rt {

/// Moves data in chunks through one small buffer for each frame, so that the
/// host's copy of one chunk overlaps the device's copy of another.
class Staging {
public:
  static constexpr uint64_t chunkBytes = 4 << 20;

  Staging(Context &context, Queue &queue) : context(context), queue(queue) {}

  /// Copies `data` to `target`, starting `offset` bytes in.
  Status upload(const Region &target, uint64_t offset,
                std::span<const uint8_t> data, const Deadline &deadline);
  Status download(const Region &source, uint64_t offset,
                  std::span<uint8_t> data, const Deadline &deadline);
  Status copy(const Region &source, const Region &target,
              const Deadline &deadline);
  /// Zeroes `target` and its padding.
  Status clear(const Region &target, const Deadline &deadline);

private:
  /// Grows the buffers that a transfer of `size` bytes will use.
  Status reserve(uint64_t size);

  Context &context;
  Queue &queue;
  std::array<Allocation, Queue::frameCount> buffers;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_STAGING_H
