//===- Recorder.h - The commands of one run ---------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_RECORDER_H
#define VYRE_RUNTIME_LIB_RECORDER_H

#include "Device.h"

#include <map>

namespace vyre::rt {

/// One vkCmdDispatch or vkCmdDispatchIndirect.
struct Launch {
  struct Binding {
    Region region;
    bool isWritten;
  };

  const Pipeline *pipeline;
  std::vector<Binding> bindings;
  std::vector<uint32_t> constants;
  std::array<uint32_t, 3> workgroups{};
  /// If set, holds the workgroup counts instead.
  const Region *indirect = nullptr;
  /// If set, the launch runs alone and its time is added here.
  VyreDispatchTime *time = nullptr;
};

/// Where a run's commands go, and how they are timed.
struct RunSetting {
  Workspace &workspace;
  VyreRunOptions options{};
  /// The application's command buffer, or null for the device's own queue.
  VkCommandBuffer lentCommands = VK_NULL_HANDLE;
};

/// Records commands, with a barrier wherever one depends on an earlier one. On
/// the device's own queue, it submits when told to, and by itself before a
/// submission grows unreasonably.
/// The caller holds the device's lock.
class Recorder {
public:
  /// Bounds the memory behind a command buffer and its descriptor sets.
  static constexpr unsigned maxCommands = 8192;

  Recorder(Device &device, const RunSetting &setting, const Deadline &deadline,
           VyreRunStatistics &totals)
      : device(device), vk(device.context.vk), workspace(setting.workspace),
        deadline(deadline), isProfiling(setting.options.profile),
        isTimed(isProfiling || setting.options.timed),
        lentCommands(setting.lentCommands), totals(totals) {}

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

  /// Submits what has been recorded, waits for it and collects its words. In a
  /// lent command buffer, it only orders later work after it.
  Status flush();
  /// Stores the words that were to be read, once the commands have run.
  void collect() const;

private:
  /// Makes room for one more command.
  Status prepare();
  Status begin();
  Status submitAndWait();
  /// Orders the next command after those that its accesses depend on.
  void order(const std::vector<Launch::Binding> &accesses);
  void recordFullBarrier();
  Status bind(const Launch &launch);

  Device &device;
  const DeviceFunctions &vk;
  Workspace &workspace;
  const Deadline &deadline;
  bool isProfiling, isTimed;
  VkCommandBuffer lentCommands;
  VyreRunStatistics &totals;

  // The submission being recorded.
  VkCommandBuffer commands = VK_NULL_HANDLE;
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
