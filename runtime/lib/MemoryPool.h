//===- MemoryPool.h - Buffers cut from large blocks of memory ---*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_MEMORYPOOL_H
#define VYRE_RUNTIME_LIB_MEMORYPOOL_H

#include "Queue.h"

#include <map>
#include <set>

namespace vyre::rt {

class MemoryPool;
struct Verdict;

enum class Placement {
  /// Also mapped, on a device with unified memory.
  Device,
  /// Always mapped.
  Host,
};

/// A range of one of a pool's blocks. The order puts the best fit first.
struct Cut {
  auto operator<=>(const Cut &) const = default;

  /// Blocks of one shelf serve requests of one placement and of similar sizes.
  unsigned shelf = 0;
  uint64_t size = 0, block = 0, offset = 0;
};

/// Memory, and the queued work that uses it. It may be destroyed while that
/// runs, but not after its pool.
class Allocation {
public:
  /// For memory that no pool owns, or none.
  explicit Allocation(const Region &region = {}) : region(region) {}
  Allocation(const Allocation &) = delete;
  ~Allocation();

  const Region &getRegion() const { return region; }

  /// Guards the rest, and is held while the host copies to or from the memory.
  std::mutex mutex;
  /// On the device's main queue.
  Serial lastUse = 0, lastWrite = 0;
  /// That of the last write, if it may have failed.
  std::shared_ptr<const Verdict> verdict;

private:
  friend class MemoryPool;

  Region region;
  MemoryPool *pool = nullptr;
  Cut cut;
};

/// Any thread may use it.
class MemoryPool {
public:
  enum class Reuse {
    /// The memory may be that of work which is still queued, since only later
    /// work of that queue will use it.
    InOrder,
    WhenIdle,
  };

  MemoryPool(Context &context, Queue &queue) : context(context), queue(queue) {}

  /// Gives `size` undefined bytes and their padding.
  StatusOr<std::shared_ptr<Allocation>>
  allocate(uint64_t size, Placement placement, Reuse reuse);
  /// Frees the blocks that are empty.
  void trim();

private:
  friend class Allocation;
  using Clock = std::chrono::steady_clock;

  struct Block {
    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> buffer;
    Region region;
    unsigned shelf = 0;
    uint32_t heap = 0;
    /// The size of each gap, by its offset.
    std::map<uint64_t, uint64_t> gaps;
    Clock::time_point lastFreed;
  };

  void release(const Allocation &allocation);

  // These need the lock.

  void addGap(Cut gap);
  void removeGap(const Cut &gap);
  /// Turns the busy ranges whose work has ended into gaps.
  void reclaim();
  bool take(Allocation &allocation, Reuse reuse);
  /// The earliest work that holds part of a shelf, if waiting for that is
  /// better than growing.
  std::optional<Serial> findBacklog(const Cut &request) const;
  uint64_t chooseBlockSize(const Cut &request) const;
  bool fitsBudget(uint32_t heap, uint64_t size) const;
  Status addBlock(unsigned shelf, uint64_t size, bool heedsBudget);
  void freeEmptyBlocks(const std::function<bool(const Block &)> &isChosen);
  void freeIdleBlocks();

  Context &context;
  Queue &queue;
  std::mutex mutex;
  std::map<uint64_t, Block> blocks;
  uint64_t nextBlock = 0;
  std::set<Cut> gaps;
  /// The ranges that were freed before their last use had ended.
  std::map<Cut, Serial> busy;
  /// No more than the least in `busy`.
  Serial earliestBusy = UINT64_MAX;
  Clock::time_point lastSwept = Clock::now();
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_MEMORYPOOL_H
