//===- Recorder.h - The commands of one run ---------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_RECORDER_H
#define VYRE_RUNTIME_LIB_RECORDER_H

#include "Device.h"
#include "Workspace.h"

namespace vyre::rt {

/// Where a run's commands go, and how they are timed.
struct RunSetting {
  VyreRunOptions options{};
  /// They are for the application's command buffer, and not the device's queue.
  bool isLent = false;
};

/// Lists commands, with a barrier wherever one depends on an earlier one. For
/// the device's own queue, it submits when told to, and by itself before a
/// submission grows unreasonably.
class Recorder {
public:
  Recorder(Device &device, const RunSetting &setting, Workspace &workspace,
           VyreRunStatistics &totals);

  Status clear(const Region &target);
  Status upload(std::span<const uint32_t> words, const Region &target);
  Status copy(const Region &source, const Region &target);
  /// A region, and where a copy of it lies in a larger one.
  struct Part {
    Region region;
    uint64_t offset;
  };
  /// Copies each part to or from `whole`, with no barrier between them.
  Status copyParts(std::span<const Part> parts, const Region &whole,
                   bool isIntoWhole);
  Status launch(const Launch &launch);
  /// Has `collect` store the first word of `source`, zero-extended, in `word`.
  Status readWord(const Region &source, uint32_t &word);

  const Commands &getCommands() const { return commands; }
  /// Gives the commands to the queue.
  Status submit(Work::Start start, Work::Callback onEnd);
  /// Waits for the latest submission.
  Status wait();
  /// Stores the words that were to be read and the times, once the commands
  /// have run.
  Status collect();
  /// Does all three, and starts a new list.
  Status flush();
  /// That of the latest submission, or 0.
  Serial getSerial() const { return serial; }
  Status checkDeadline() const { return deadline.check(); }

  /// What the queue must keep alive for as long as it has the commands.
  std::weak_ptr<const void> owner;

private:
  /// The words that one submission can bring back to the host.
  static constexpr uint32_t maxReadbacks = 256;

  /// Makes room for one more command.
  Status prepare();
  /// Orders the next command after those that its accesses depend on.
  void order(std::span<const Launch::Binding> accesses);
  void addBarrier();

  Device &device;
  Workspace &workspace;
  double timeoutSeconds;
  Deadline deadline;
  bool isProfiling, isTimed, isLent;
  VyreRunStatistics &totals;
  std::optional<Timestamps> timestamps;
  std::optional<Region> readbackMemory;
  Serial serial = 0;

  // The submission being listed.
  Commands commands;
  unsigned commandCount = 0;
  std::vector<uint32_t *> readbacks;
  /// Each timed launch and the first of its two timestamps.
  std::vector<std::pair<VyreDispatchTime *, uint32_t>> timedLaunches;
  /// The regions used since the last barrier, and whether each was written.
  /// Written regions never overlap others, so a region's start identifies it.
  std::map<std::pair<VkBuffer, uint64_t>, bool> unordered;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_RECORDER_H
