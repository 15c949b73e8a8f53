//===- Queue.cpp - Batches of commands, run in order ----------------------===//

#include "Queue.h"

using namespace vyre;
using namespace vyre::rt;
using namespace std::chrono_literals;

/// A submission costs the host as much as several small runs do, so work that
/// follows one this closely waits for company.
constexpr auto batchingDelay = 200us;
/// A watchdog times a whole submission, so only light work shares one.
constexpr unsigned maxPiecesInBatch = 128;
constexpr uint64_t maxBytesInBatch = 64 << 20;
/// With this many submissions ahead, the device is in no need of another.
constexpr size_t ampleRunning = 4;
/// With this many, the host waits for the device.
constexpr size_t maxRunning = 16;
/// The command buffers that are kept for work that comes again.
constexpr size_t numKeptFrames = 4;

Status Queue::check(VkResult result, std::string_view action) {
  if (result == VK_ERROR_DEVICE_LOST)
    context.markLost();
  // A fence also covers every earlier submission.
  else if (result != VK_SUCCESS && !running.empty())
    context.stallOn(running.back().fence.get(), result);
  return checkVk(result, action);
}

//===----------------------------------------------------------------------===//
// Submitting
//===----------------------------------------------------------------------===//

Status Queue::addFrame() {
  const DeviceFunctions &vk = context.vk;
  if (!pool.get()) {
    auto info = makeStruct<VkCommandPoolCreateInfo>(
        VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    info.queueFamilyIndex = family;
    VYRE_ASSIGN(pool,
                createOwned<VkCommandPool>(context, vk.vkCreateCommandPool,
                                           vk.vkDestroyCommandPool, info,
                                           "create a command pool"));
  }
  Frame frame(context);
  VYRE_ASSIGN(frame.fence,
              createOwned<VkFence>(context, vk.vkCreateFence, vk.vkDestroyFence,
                                   makeStruct<VkFenceCreateInfo>(
                                       VK_STRUCTURE_TYPE_FENCE_CREATE_INFO),
                                   "create a fence"));
  auto request = makeStruct<VkCommandBufferAllocateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  request.commandPool = pool.get();
  request.commandBufferCount = 1;
  VYRE_TRY(checkVk(
      vk.vkAllocateCommandBuffers(context.device, &request, &frame.buffer),
      "allocate a command buffer"));
  idle.push_front(std::move(frame));
  return {};
}

StatusOr<Queue::Frames::iterator> Queue::prepareFrame() {
  uint64_t generation = context.getGeneration();
  auto frame = std::ranges::find_if(idle, [&](const Frame &old) {
    return !old.numWaiters && old.generation == generation &&
           old.batch.commands == open.commands;
  });
  if (frame != idle.end())
    return frame;
  if (idle.size() < numKeptFrames || idle.front().numWaiters)
    VYRE_TRY(addFrame());

  const DeviceFunctions &vk = context.vk;
  constexpr const char *action = "record commands";
  frame = idle.begin();
  frame->generation.reset();
  // A failure may have left it recording.
  VYRE_TRY(checkVk(vk.vkResetCommandBuffer(frame->buffer, 0), action));
  VYRE_TRY(frame->descriptors.reset());
  auto info = makeStruct<VkCommandBufferBeginInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  VYRE_TRY(checkVk(vk.vkBeginCommandBuffer(frame->buffer, &info), action));
  VYRE_TRY(open.commands.record(context, frame->buffer, frame->descriptors));
  VYRE_TRY(checkVk(vk.vkEndCommandBuffer(frame->buffer), action));
  return frame;
}

Status Queue::submit() {
  VYRE_TRY(context.checkUsable());
  uint64_t generation = context.getGeneration();
  VYRE_ASSIGN(auto frame, prepareFrame());
  VkFence fence = frame->fence.get();
  VYRE_TRY(checkVk(context.vk.vkResetFences(context.device, 1, &fence),
                   "submit work"));
  auto info = makeStruct<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &frame->buffer;
  VYRE_TRY(
      check(context.vk.vkQueueSubmit(handle, 1, &info, fence), "submit work"));

  // The next batch takes over the old one's memory.
  Commands spare = std::move(frame->batch.commands);
  spare.truncate({});
  frame->batch = std::exchange(open, {});
  open.commands = std::move(spare);
  frame->generation = generation;
  frame->serial = ++submitted;
  running.splice(running.end(), idle, frame);
  lastSubmitted = Clock::now();
  return {};
}

bool Queue::isRunningDry() {
  return Clock::now() - lastSubmitted > batchingDelay && retireEnded().ok() &&
         running.size() < ampleRunning;
}

StatusOr<Serial> Queue::append(Work work) {
  Lock lock(mutex);
  VYRE_TRY(context.checkUsable());
  while (running.size() >= maxRunning)
    VYRE_TRY(waitForOldest(lock));
  if (open.numPieces &&
      open.commands.size() + work.commands.size() > maxCommands)
    VYRE_TRY(submit());

  uint64_t bytes = work.commands.countBytes();
  bool startsNow = work.start == Work::Start::Now || shared ||
                   open.numPieces + 1 >= maxPiecesInBatch ||
                   open.bytes + bytes >= maxBytesInBatch ||
                   (work.start == Work::Start::Soon && isRunningDry());
  if (work.start == Work::Start::Soon && !startsNow)
    wakeSubmitter();

  // Unless it is dismissed, this takes the work out again.
  Commands::Extent extent = open.commands.getExtent();
  ScopeExit undo([&, count = open.callbacks.size()] {
    open.commands.truncate(extent);
    open.callbacks.resize(count);
  });
  // Each submission of ours ends with a barrier.
  if (shared)
    open.commands.orderAll();
  else if (open.numPieces)
    open.commands.orderSteps();
  open.commands.append(work.commands);
  if (work.onEnd)
    open.callbacks.push_back(std::move(work.onEnd));
  Serial serial = submitted + 1;
  if (startsNow)
    VYRE_TRY(submit());
  undo.dismiss();

  Batch &batch = startsNow ? running.back().batch : open;
  ++batch.numPieces;
  batch.bytes += bytes;
  batch.timeoutSeconds += work.timeoutSeconds;
  batch.isWanted |= work.start == Work::Start::Soon;
  return serial;
}

//===----------------------------------------------------------------------===//
// Waiting
//===----------------------------------------------------------------------===//

void Queue::retireOldest() {
  Frame &frame = running.front();
  for (const Work::Callback &callback :
       std::exchange(frame.batch.callbacks, {}))
    callback({});
  ended = frame.serial;
  idle.splice(idle.end(), running, running.begin());
}

Status Queue::retireEnded() {
  while (!running.empty()) {
    VkResult result = context.vk.vkGetFenceStatus(context.device,
                                                  running.front().fence.get());
    if (result == VK_NOT_READY)
      break;
    VYRE_TRY(check(result, "finish the work"));
    retireOldest();
  }
  return {};
}

VkResult Queue::waitForFence(VkFence fence, const Deadline &deadline) const {
  // A thread that sleeps wakes too late for short work. But a CPU driver needs
  // the core.
  constexpr double maxSpinSeconds = 0.02;
  if (context.physical->info.kind != VYRE_DEVICE_CPU)
    for (Deadline spin(maxSpinSeconds); spin.getNanosecondsLeft();)
      if (VkResult result = context.vk.vkGetFenceStatus(context.device, fence);
          result != VK_NOT_READY)
        return result;
  return context.vk.vkWaitForFences(context.device, 1, &fence, VK_TRUE,
                                    deadline.getNanosecondsLeft());
}

Status Queue::waitForOldest(Lock &lock) {
  Frame &frame = running.front();
  Deadline deadline(frame.batch.timeoutSeconds ? frame.batch.timeoutSeconds
                                               : timeoutSeconds);
  ++frame.numWaiters;
  lock.unlock();
  VkResult result = waitForFence(frame.fence.get(), deadline);
  lock.lock();
  --frame.numWaiters;
  if (Status status = check(result, "finish the work"); !status.ok())
    return result == VK_TIMEOUT ? deadline.expired() : status;
  if (!hasEnded(frame.serial))
    retireOldest();
  return {};
}

bool Queue::isIdle() {
  Lock lock(mutex);
  return running.empty() && !open.isWanted;
}

Status Queue::poll() {
  Lock lock(mutex);
  VYRE_TRY(context.checkUsable());
  return retireEnded();
}

Status Queue::start(Serial serial) {
  Lock lock(mutex);
  return serial > submitted ? submit() : context.checkUsable();
}

Status Queue::wait(Serial serial) {
  if (hasEnded(serial))
    return {};
  VYRE_TRY(start(serial));
  Lock lock(mutex);
  while (!hasEnded(serial))
    VYRE_TRY(waitForOldest(lock));
  return {};
}

Status Queue::finish() {
  Lock lock(mutex);
  Serial last = submitted + (open.numPieces != 0);
  lock.unlock();
  return wait(last);
}

Status Queue::share() { return shared.exchange(true) ? Status() : finish(); }

void Queue::close() {
  Lock lock(mutex);
  isClosing = true;
  submitterAlarm.notify_one();
  lock.unlock();
  if (submitter.joinable())
    submitter.join();

  Status status = finish();
  if (status.ok())
    return;
  if (!running.empty())
    context.stallOn(running.back().fence.get());
  auto abandon = [&](Batch &batch) {
    for (const Work::Callback &callback : std::exchange(batch.callbacks, {}))
      callback(status);
  };
  for (Frame &frame : running)
    abandon(frame.batch);
  abandon(open);
  open = {};
  running.clear();
  ended = submitted;
}

//===----------------------------------------------------------------------===//
// The submitter
//===----------------------------------------------------------------------===//

/// A submitter holds this while it calls the driver. The process takes it for
/// good as it exits, before a driver's own exit handlers run.
static std::timed_mutex &getExitGate() {
  static auto *gate = [] {
    // In a forked child, its holder may be gone.
    std::atexit([] { (void)getExitGate().try_lock_for(1s); });
    return new std::timed_mutex;
  }();
  return *gate;
}

void Queue::wakeSubmitter() {
  if (!submitter.joinable()) {
    getExitGate();
    submitter = std::thread(&Queue::submitInBackground, this);
  } else if (std::exchange(isSubmitterAsleep, false)) {
    submitterAlarm.notify_one();
  }
}

void Queue::submitInBackground() {
  // Waking this thread is slow, so it stays awake for a while.
  constexpr unsigned maxQuietTurns = 100;
  Lock lock(mutex);
  for (unsigned quietTurns = 0; !isClosing;) {
    isSubmitterAsleep = ++quietTurns > maxQuietTurns;
    submitterAlarm.wait(lock, [&] { return !isSubmitterAsleep || isClosing; });
    if (quietTurns > maxQuietTurns)
      quietTurns = 0;
    if (submitterAlarm.wait_for(lock, batchingDelay,
                                [&] { return isClosing; }) ||
        !open.isWanted)
      continue;
    quietTurns = 0;
    std::unique_lock gate(getExitGate(), std::try_to_lock);
    // After a failure the batch stays open, so a wait meets the failure too.
    try {
      if (gate &&
          (!context.checkUsable().ok() || (isRunningDry() && !submit().ok())))
        open.isWanted = false;
    } catch (const std::bad_alloc &) {
      open.isWanted = false;
    }
  }
}
