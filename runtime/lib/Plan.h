//===- Plan.h - An entry, made ready for a device ---------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_PLAN_H
#define VYRE_RUNTIME_LIB_PLAN_H

#include "Bundle.h"
#include "Bundle_generated.h"
#include "MemoryPool.h"

namespace vyre::rt {

class Device;

/// An entry of the variant that suits a device. It must not outlive the device.
struct Plan {
  std::shared_ptr<const Bundle> bundle;
  const VyreEntry *signature;
  const fb::Variant *variant;
  const fb::Entry *entry;
  /// For each of the variant's kernels; null if the entry does not use it.
  std::vector<std::shared_ptr<const Pipeline>> pipelines;
  /// By slot: what the steps would upload and then only read, such as a model's
  /// weights. It is already on the device.
  std::map<uint32_t, std::shared_ptr<Allocation>> constants;
};

/// All calls of an entry on a device share one plan.
class PlanCache {
public:
  explicit PlanCache(Device &device) : device(device) {}

  StatusOr<std::shared_ptr<const Plan>>
  get(std::shared_ptr<const Bundle> bundle, std::string_view entry);

private:
  Device &device;
  std::mutex mutex;
  std::map<const VyreEntry *, std::weak_ptr<const Plan>> plans;
};

/// Fails unless `words` fill a buffer of `size` bytes.
Status checkUploadSize(uint64_t words, uint64_t size);

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_PLAN_H
