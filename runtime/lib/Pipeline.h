//===- Pipeline.h - A kernel compiled by the driver -------------*- C++ -*-===//

#ifndef VYRE_RUNTIME_LIB_PIPELINE_H
#define VYRE_RUNTIME_LIB_PIPELINE_H

#include "Context.h"
#include "DiskCache.h"

#include <unordered_map>

namespace vyre::fb {
struct Kernel;
} // namespace vyre::fb

namespace vyre::rt {

struct Pipeline {
  /// The type of each binding, the fault flag's included.
  std::vector<VkDescriptorType> bindings;
  Owned<VkDescriptorSetLayout> setLayout;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
};

/// Compiles each distinct kernel once, whichever bundle it comes from.
class PipelineCache {
public:
  PipelineCache(Context &context, std::string folder)
      : context(context), disk(std::move(folder)) {}

  /// The device must support `kernel`.
  StatusOr<std::shared_ptr<const Pipeline>> get(const fb::Kernel &kernel);
  /// Forgets the pipelines that no call uses.
  void trim();

private:
  Status createLayouts(const fb::Kernel &kernel, Pipeline &pipeline);
  Status compile(const fb::Kernel &kernel, VkPipelineCache cache,
                 Pipeline &pipeline);
  Status compileThroughDisk(const fb::Kernel &kernel, uint64_t key,
                            Pipeline &pipeline);

  Context &context;
  DiskCache disk;
  std::mutex mutex;
  std::unordered_map<std::string, std::shared_ptr<const Pipeline>> pipelines;
};

} // namespace vyre::rt

#endif // VYRE_RUNTIME_LIB_PIPELINE_H
