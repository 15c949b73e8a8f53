//===- Recorder.cpp - The commands of one run -----------------------------===//

#include "Recorder.h"

#include <cstring>

using namespace vyre::rt;

Recorder::Recorder(Device &device, const RunSetting &setting,
                   Workspace &workspace, VyreRunStatistics &totals)
    : device(device), workspace(workspace),
      timeoutSeconds(setting.options.timeoutSeconds
                         ? setting.options.timeoutSeconds
                         : device.timeoutSeconds),
      deadline(timeoutSeconds), isProfiling(setting.options.profile),
      isTimed(isProfiling || setting.options.timed), isLent(setting.isLent),
      totals(totals) {
  if (isLent)
    commands.orderAll();
}

Status Recorder::prepare() {
  // A timed launch takes two timestamps, and the submission's end a third.
  bool isFull = commandCount == Queue::maxCommands ||
                readbacks.size() == maxReadbacks ||
                (timestamps && timestamps->size() + 3 > Timestamps::capacity);
  if (isFull && isLent)
    return fail(VYRE_LIMIT_EXCEEDED, "a recording holds at most ",
                Queue::maxCommands, " commands and ", maxReadbacks,
                " lengths that the device computes");
  if (isFull)
    VYRE_TRY(flush());
  if (commandCount++ || !isTimed)
    return {};
  VYRE_ASSIGN(QueryPools::Pool pool, device.queryPools.take());
  timestamps.emplace(device.context, std::move(pool));
  timestamps->reset(commands, isProfiling ? Timestamps::capacity : 2);
  timestamps->record(commands);
  return {};
}

void Recorder::addBarrier() {
  commands.orderSteps();
  unordered.clear();
}

void Recorder::order(std::span<const Launch::Binding> accesses) {
  auto conflicts = [&](const Launch::Binding &access) {
    auto earlier = unordered.find({access.region.buffer, access.region.offset});
    return earlier != unordered.end() && (earlier->second || access.isWritten);
  };
  if (std::ranges::any_of(accesses, conflicts)) {
    addBarrier();
    ++totals.barriers;
  }
  for (const auto &[region, isWritten] : accesses)
    unordered[{region.buffer, region.offset}] |= isWritten;
}

Status Recorder::clear(const Region &target) {
  if (!target.size)
    return {};
  VYRE_TRY(prepare());
  order({{{target, true}}});
  commands.clear(target);
  return {};
}

Status Recorder::upload(std::span<const uint32_t> words, const Region &target) {
  VYRE_TRY(checkUploadSize(words.size(), target.size));
  if (words.empty())
    return {};
  VYRE_TRY(prepare());
  order({{{target, true}}});
  commands.update(words, target);
  return {};
}

Status Recorder::copy(const Region &source, const Region &target) {
  assert(source.size == target.size && "the executor checks sizes");
  if (!source.size || source.startsAt(target))
    return {};
  VYRE_TRY(prepare());
  order({{{source, false}, {target, true}}});
  commands.copy(source, target);
  return {};
}

Status Recorder::copyParts(std::span<const Part> parts, const Region &whole,
                           bool isIntoWhole) {
  if (parts.empty())
    return {};
  VYRE_TRY(prepare());
  std::vector<Launch::Binding> accesses = {{whole, isIntoWhole}};
  for (const Part &part : parts)
    accesses.push_back({part.region, !isIntoWhole});
  order(accesses);
  for (const auto &[region, offset] : parts) {
    Region source = region, target = whole.getSlice(offset, region.size);
    if (!isIntoWhole)
      std::swap(source, target);
    if (region.size)
      commands.copy(source, target);
  }
  return {};
}

Status Recorder::readWord(const Region &source, uint32_t &word) {
  word = 0;
  if (!source.size)
    return {};
  VYRE_TRY(prepare());
  if (!readbackMemory) {
    VYRE_ASSIGN(readbackMemory,
                workspace.acquireOnHost(maxReadbacks * sizeof(word)));
  }
  order({{{source, false}}});
  Region target =
      readbackMemory->getSlice(readbacks.size() * sizeof(word), sizeof(word));
  std::memset(target.mapping, 0, target.size);
  commands.copy(source.getPrefix(std::min(source.size, target.size)), target);
  readbacks.push_back(&word);
  return {};
}

Status Recorder::launch(const Launch &launch) {
  VYRE_TRY(prepare());
  if (launch.time) {
    addBarrier();
    timedLaunches.emplace_back(launch.time, timestamps->record(commands));
  }
  if (launch.indirect) {
    std::vector<Launch::Binding> accesses = launch.bindings;
    accesses.push_back({*launch.indirect, false});
    order(accesses);
  } else {
    order(launch.bindings);
  }
  commands.launch(launch);
  ++totals.dispatches;
  if (launch.time) {
    addBarrier();
    timestamps->record(commands);
  }
  return {};
}

/// Adds the time that `action` takes to `seconds`.
template <typename Action>
static auto addTime(double &seconds, Action action) {
  using Clock = std::chrono::steady_clock;
  ScopeExit stop([&, start = Clock::now()] {
    seconds += std::chrono::duration<double>(Clock::now() - start).count();
  });
  return action();
}

Status Recorder::submit(Work::Start start, Work::Callback onEnd) {
  VYRE_TRY(deadline.check());
  if (timestamps)
    timestamps->record(commands);
  totals.submissions += !commands.empty();
  VYRE_ASSIGN(serial, addTime(totals.submitSeconds, [&] {
                return device.queue.append(
                    {commands, start, timeoutSeconds,
                     [kept = owner.lock(),
                      onEnd = std::move(onEnd)](const Status &status) {
                       if (onEnd)
                         onEnd(status);
                     }});
              }));
  return {};
}

Status Recorder::wait() {
  return addTime(totals.waitSeconds, [&] { return device.queue.wait(serial); });
}

Status Recorder::collect() {
  for (size_t i = 0; i < readbacks.size(); ++i)
    std::memcpy(readbacks[i], readbackMemory->mapping + i * sizeof(uint32_t),
                sizeof(uint32_t));
  if (!timestamps)
    return {};
  VYRE_TRY(timestamps->fetch());
  totals.deviceSeconds +=
      timestamps->getSecondsBetween(0, timestamps->size() - 1);
  for (auto [time, first] : timedLaunches)
    time->seconds += timestamps->getSecondsBetween(first, first + 1);
  timestamps.reset();
  return {};
}

Status Recorder::flush() {
  if (commands.empty())
    return {};
  VYRE_TRY(submit(Work::Start::Now, nullptr));
  VYRE_TRY(wait());
  VYRE_TRY(collect());

  commands.truncate({});
  commandCount = 0;
  readbacks.clear();
  timedLaunches.clear();
  unordered.clear();
  return {};
}
