//===- Transfers.cpp - Copies between the host and the device -------------===//
//
// Memory that the host can reach is copied directly. Any other passes through
// staging memory in chunks. One core copies at a third of the bus's speed, so
// several threads each carry chunks of their own. Where the device has a queue
// for transfers, they use that, and so overlap the work of the main queue.
//
//===----------------------------------------------------------------------===//

#include "Transfers.h"

#include "Threads.h"

#include <cstring>

using namespace vyre::rt;

constexpr uint64_t chunkBytes = 4 << 20;

namespace {
/// Deals out the chunks of a transfer to several threads.
class Chunks {
public:
  explicit Chunks(uint64_t size) : size(size) {}

  /// Gives the next chunk's offset and size, or a size of 0.
  std::pair<uint64_t, uint64_t> take() {
    uint64_t offset = std::min(next.fetch_add(chunkBytes), size);
    return {offset, std::min(chunkBytes, size - offset)};
  }
  /// Calls `work` on enough threads, this one among them.
  Status share(const std::function<Status()> &work) const {
    return runOnThreads(size / (2 * chunkBytes), work);
  }

private:
  const uint64_t size;
  std::atomic<uint64_t> next = 0;
};

/// Host memory through which one chunk at a time passes.
struct Stage {
  /// Queues the device's half of a chunk's journey.
  Status startCopy(const Region &source, const Region &target);
  /// Waits for that, and makes room for a chunk of `size` bytes.
  StatusOr<Region> prepare(uint64_t size);

  Device &device;
  Queue &queue;
  std::shared_ptr<Allocation> memory = nullptr;
  Serial serial = 0;
};
} // namespace

Status Stage::startCopy(const Region &source, const Region &target) {
  Commands commands;
  commands.copy(source, target);
  VYRE_ASSIGN(serial,
              queue.append({.commands = commands,
                            .start = Work::Start::Now,
                            .onEnd = [kept = memory](const Status &) {}}));
  return {};
}

StatusOr<Region> Stage::prepare(uint64_t size) {
  VYRE_TRY(queue.wait(serial));
  // No chunk is larger than an earlier one.
  if (!memory) {
    VYRE_ASSIGN(memory, device.memory.allocate(size, Placement::Host,
                                               MemoryPool::Reuse::WhenIdle));
  }
  return memory->getRegion().getPrefix(size);
}

static Status copyOnHost(uint8_t *target, const uint8_t *source,
                         uint64_t bytes) {
  Chunks chunks(bytes);
  return chunks.share([&] {
    for (auto chunk = chunks.take(); chunk.second; chunk = chunks.take())
      std::memcpy(target + chunk.first, source + chunk.first, chunk.second);
    return Status();
  });
}

/// Gives each thread two stages, so that it can fill or drain one while the
/// device copies the other.
static Status
runStages(Device &device, Queue &queue, Chunks &chunks,
          const std::function<Status(Stage &current, Stage &other)> &work) {
  return chunks.share([&] {
    Stage first{device, queue}, second{device, queue};
    Status status = work(first, second);
    // Even after a failure, no copy may be left to run.
    Status ending = queue.wait(std::max(first.serial, second.serial));
    return status.ok() ? ending : status;
  });
}

/// Queues a write that nobody need wait for, unless the application might look
/// at the memory by its own means.
static Status queueWrite(Device &device, Allocation &memory,
                         const Commands &commands,
                         std::shared_ptr<Allocation> kept) {
  VYRE_ASSIGN(memory.lastWrite,
              device.queue.append(
                  {.commands = commands,
                   .start = Work::Start::WhenNeeded,
                   .onEnd = [kept = std::move(kept)](const Status &) {}}));
  memory.lastUse = memory.lastWrite;
  return device.queue.isShared() ? device.queue.wait(memory.lastWrite)
                                 : Status();
}

Status vyre::rt::clearBytes(Device &device, Allocation &memory,
                            const Region &range) {
  Commands commands;
  commands.clear(range);
  return queueWrite(device, memory, commands, nullptr);
}

Status vyre::rt::sendBytes(Device &device, Allocation &memory,
                           const Region &range, const void *data) {
  const auto *bytes = static_cast<const uint8_t *>(data);
  if (!range.mapping && range.size <= maxSmallTransferBytes) {
    Stage stage{device, device.queue};
    VYRE_ASSIGN(Region staged, stage.prepare(range.size));
    std::memcpy(staged.mapping, bytes, range.size);
    Commands commands;
    commands.copy(staged, range);
    return queueWrite(device, memory, commands, stage.memory);
  }

  VYRE_TRY(device.await(memory.lastUse));
  if (range.mapping)
    return copyOnHost(range.mapping, bytes, range.size);
  Chunks chunks(range.size);
  return runStages(
      device, device.getTransferQueue(), chunks,
      [&](Stage &first, Stage &second) -> Status {
        for (Stage *stage = &first;;
             stage = stage == &first ? &second : &first) {
          auto [offset, size] = chunks.take();
          if (!size)
            return {};
          VYRE_ASSIGN(Region staged, stage->prepare(size));
          std::memcpy(staged.mapping, bytes + offset, size);
          VYRE_TRY(stage->startCopy(staged, range.getSlice(offset, size)));
        }
      });
}

Status vyre::rt::fetchBytes(Device &device, Allocation &memory,
                            const Region &range, void *data) {
  auto *bytes = static_cast<uint8_t *>(data);
  // A small copy shares the submission of the work that it waits for.
  bool joinsWork = !range.mapping && range.size <= maxSmallTransferBytes &&
                   (!device.queue.hasEnded(memory.lastWrite) ||
                    device.queue.isShared() || device.queue.isIdle());
  if (!joinsWork)
    VYRE_TRY(device.await(memory.lastWrite));
  if (range.mapping)
    return copyOnHost(bytes, range.mapping, range.size);

  Chunks chunks(range.size);
  return runStages(
      device, joinsWork ? device.queue : device.getTransferQueue(), chunks,
      [&](Stage &first, Stage &second) -> Status {
        std::pair<uint64_t, uint64_t> earlier;
        for (Stage *stage = &first;;) {
          auto [offset, size] = chunks.take();
          if (size) {
            VYRE_ASSIGN(Region staged, stage->prepare(size));
            VYRE_TRY(stage->startCopy(range.getSlice(offset, size), staged));
          }
          stage = stage == &first ? &second : &first;
          if (earlier.second) {
            VYRE_ASSIGN(Region arrived, stage->prepare(earlier.second));
            std::memcpy(bytes + earlier.first, arrived.mapping, arrived.size);
          }
          if (!size)
            return {};
          earlier = {offset, size};
        }
      });
}
