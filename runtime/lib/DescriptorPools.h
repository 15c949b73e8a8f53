//===- DescriptorPools.h - One submission's descriptor sets -----*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_DESCRIPTORPOOLS_H
#define VYRE_RUNTIME_LIB_DESCRIPTORPOOLS_H

#include "Context.h"

namespace vyre::rt {

/// Grows to what the largest submission needs, and is then only reset.
class DescriptorPools {
public:
  explicit DescriptorPools(Context &context) : context(context) {}

  StatusOr<VkDescriptorSet> allocate(VkDescriptorSetLayout layout,
                                     uint32_t bindingCount);
  /// Takes back every set. None may be in use.
  Status reset();

private:
  struct Pool {
    Owned<VkDescriptorPool> handle;
    /// In descriptors of either type; a set counts as one more.
    uint32_t capacity;
    uint32_t used = 0;
  };

  Status addPool(uint32_t capacity);

  Context &context;
  std::vector<Pool> pools;
  size_t current = 0;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_DESCRIPTORPOOLS_H
