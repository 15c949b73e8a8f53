//===- Log.h - What kernels print and assert --------------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_LOG_H
#define VYRE_RUNTIME_LIB_LOG_H

#include "Recorder.h"

#include "Bundle_generated.h"
#include "KernelLayout.h"

namespace vyre::rt {

/// The buffer to which the kernels of one run write their messages. It takes no
/// memory until one of them has any.
class Log {
public:
  Log(Device &device, const Plan &plan, const VyreRunOptions &options,
      Workspace &workspace, Recorder &recorder)
      : device(device), variant(*plan.variant), entry(*plan.entry),
        workspace(workspace), options(options), recorder(recorder) {}

  /// Gives the log to a launch of `kernel`, whose layout has one.
  Status attach(const fb::Kernel &kernel, const format::KernelLayout &layout,
                Launch &launch);
  /// Records a copy to the host. Later launches start with an empty log.
  Status fetch();
  /// Once that copy has run: prints the messages, and fails if an assertion
  /// did.
  Status deliver() const;

private:
  Status allocate();
  /// Null for a number that no kernel was given.
  const fb::Message *find(uint32_t number) const;
  std::string formatRecords(std::span<const uint32_t> records) const;

  Device &device;
  const fb::Variant &variant;
  const fb::Entry &entry;
  Workspace &workspace;
  VyreRunOptions options;
  Recorder &recorder;

  std::optional<Region> region;
  Region hostCopy;
  /// Whether a launch has had the log since it was last fetched.
  bool isInUse = false;
  /// Whether the last fetch recorded a copy.
  bool isFetched = false;
  /// The first has the number 1.
  std::vector<const fb::Message *> messages;
  std::map<const fb::Kernel *, uint32_t> firstNumbers;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_LOG_H
