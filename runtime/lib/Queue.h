//===- Queue.h - Batches of commands, run in order --------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_QUEUE_H
#define VYRE_RUNTIME_LIB_QUEUE_H

#include "Commands.h"

#include <condition_variable>
#include <list>
#include <thread>

namespace vyre::rt {

/// Numbers a queue's submissions from 1. So 0 has always ended.
using Serial = uint64_t;

/// Commands for a queue, and how to run them.
struct Work {
  enum class Start {
    Now,
    /// Within a moment, so that other work can share its submission.
    Soon,
    /// Only when something later must run, or is awaited.
    WhenNeeded,
  };
  /// Takes a failure if the queue is closed before the work ends. It runs on
  /// any thread, and may not use the queue.
  using Callback = std::function<void(const Status &)>;

  const Commands &commands;
  Start start;
  /// 0 for a transfer.
  double timeoutSeconds = 0;
  /// It also keeps alive what it captures, until the work ends.
  Callback onEnd = nullptr;
};

/// A VkQueue that any thread may use. Each piece of work sees all that came
/// before it, and once it has ended its writes are visible to the host.
class Queue {
public:
  /// Bounds the memory behind a command buffer and its descriptor sets.
  static constexpr unsigned maxCommands = 8192;

  Queue(Context &context, VkQueue handle, uint32_t family,
        double timeoutSeconds)
      : handle(handle), context(context), family(family),
        timeoutSeconds(timeoutSeconds) {}
  Queue(const Queue &) = delete;
  ~Queue() { close(); }

  /// Gives the submission that will have the work. After a failure, the work
  /// never runs.
  StatusOr<Serial> append(Work work);
  /// As of the latest wait or poll.
  bool hasEnded(Serial serial) const { return serial <= ended; }
  bool isIdle();
  /// Notices what has ended, without waiting.
  Status poll();
  /// Submits that batch, if it is still open.
  Status start(Serial serial);
  Status wait(Serial serial);
  /// Waits for all work so far.
  Status finish();
  /// Finishes if it can, and lets go of all that the work holds.
  void close();

  /// From now on the application may use the VkQueue between calls into vyre.
  /// So all work starts at once, after any of the application's.
  Status share();
  bool isShared() const { return shared; }

  const VkQueue handle;

private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Batch {
    Commands commands;
    unsigned numPieces = 0;
    uint64_t bytes = 0;
    double timeoutSeconds = 0;
    /// Some of it should start soon.
    bool isWanted = false;
    std::vector<Work::Callback> callbacks;
  };
  struct Frame {
    explicit Frame(Context &context) : descriptors(context) {}

    Batch batch;
    Serial serial = 0;
    VkCommandBuffer buffer = VK_NULL_HANDLE;
    DescriptorPools descriptors;
    Owned<VkFence> fence;
    /// That of the context, if `buffer` has the batch's commands.
    std::optional<uint64_t> generation;
    /// The threads that are waiting for the fence without the lock.
    unsigned numWaiters = 0;
  };
  using Frames = std::list<Frame>;

  // These need the lock.

  /// Like checkVk. On a failure the caller gives up waiting, so this also
  /// stalls the context until any work in flight has ended.
  Status check(VkResult result, std::string_view action);
  Status addFrame();
  /// An idle frame whose command buffer has the open batch.
  StatusOr<Frames::iterator> prepareFrame();
  Status submit();
  /// Whether the device would have to wait for the open batch.
  bool isRunningDry();
  void retireOldest();
  Status retireEnded();
  Status waitForOldest(Lock &lock);
  void wakeSubmitter();

  VkResult waitForFence(VkFence fence, const Deadline &deadline) const;
  void submitInBackground();

  Context &context;
  const uint32_t family;
  const double timeoutSeconds;
  std::atomic<Serial> ended = 0;
  std::atomic<bool> shared = false;

  std::mutex mutex;
  Owned<VkCommandPool> pool;
  /// The batch that the next submission will have.
  Batch open;
  /// Both have the oldest first.
  Frames running, idle;
  Serial submitted = 0;
  Clock::time_point lastSubmitted;

  /// Starts the wanted batches that nothing else has.
  std::thread submitter;
  std::condition_variable submitterAlarm;
  bool isSubmitterAsleep = false, isClosing = false;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_QUEUE_H
