//===- Plan.cpp - An entry, made ready for a device -----------------------===//

#include "Plan.h"

#include "Compatibility.h"
#include "Threads.h"
#include "Transfers.h"

using namespace vyre;
using namespace vyre::rt;

static void
countWrites(const flatbuffers::Vector<flatbuffers::Offset<fb::Step>> &steps,
            const fb::Variant &variant, std::vector<unsigned> &writes,
            std::vector<const fb::Upload *> &uploads) {
  for (const fb::Step *step : steps) {
    if (const fb::Clear *clear = step->action_as_Clear()) {
      ++writes[clear->slot()];
    } else if (const fb::Upload *upload = step->action_as_Upload()) {
      ++writes[uploads.emplace_back(upload)->slot()];
    } else if (const fb::Copy *copy = step->action_as_Copy()) {
      ++writes[copy->target()];
    } else if (const fb::Swap *swap = step->action_as_Swap()) {
      ++writes[swap->first()];
      ++writes[swap->second()];
    } else if (const fb::Dispatch *dispatch = step->action_as_Dispatch()) {
      const auto &bindings =
          *variant.kernels()->Get(dispatch->kernel())->bindings();
      for (uint32_t i = 0; i < bindings.size(); ++i)
        writes[dispatch->buffers()->Get(i)] +=
            bindings[i]->access() == fb::Access::ReadWrite;
    } else if (const fb::Repeat *repeat = step->action_as_Repeat()) {
      countWrites(*repeat->body(), variant, writes, uploads);
    }
  }
}

/// The uploads to slots that nothing else writes, and the caller never sees.
static std::vector<const fb::Upload *> findConstants(const fb::Variant &variant,
                                                     const fb::Entry &entry) {
  std::vector<unsigned> writes(entry.slots()->size());
  std::vector<const fb::Upload *> uploads;
  countWrites(*entry.steps(), variant, writes, uploads);
  for (const fb::Parameter *parameter : *entry.parameters())
    if (parameter->kind() != fb::ParameterKind::Scalar)
      ++writes[parameter->slot()];
  for (const fb::Result *result : *entry.results())
    ++writes[result->slot()];
  std::erase_if(uploads, [&](const fb::Upload *upload) {
    return writes[upload->slot()] != 1 || upload->words()->size() == 0;
  });
  return uploads;
}

static Status sendConstants(Device &device, Plan &plan) {
  for (const fb::Upload *upload : findConstants(*plan.variant, *plan.entry)) {
    uint64_t count = upload->words()->size();
    VYRE_TRY(device.checkBufferSize(count, sizeof(uint32_t), "a constant"));
    VYRE_ASSIGN(auto memory, device.memory.allocate(
                                 count * sizeof(uint32_t), Placement::Device,
                                 MemoryPool::Reuse::WhenIdle));
    VYRE_TRY(sendBytes(device, *memory, memory->getRegion(),
                       upload->words()->Data()));
    plan.constants[upload->slot()] = std::move(memory);
  }
  return {};
}

/// A driver takes about 0.1 s for a kernel that is in no cache.
static Status buildPipelines(Device &device, Plan &plan) {
  const auto &kernels = *plan.variant->kernels();
  auto listed = listKernels(*plan.entry);
  std::vector<uint32_t> wanted(listed.begin(), listed.end());
  plan.pipelines.resize(kernels.size());
  std::atomic<size_t> next = 0;
  return runOnThreads(wanted.size(), [&]() -> Status {
    for (size_t i = next++; i < wanted.size(); i = next++) {
      VYRE_ASSIGN(plan.pipelines[wanted[i]],
                  device.pipelines.get(*kernels.Get(wanted[i])));
    }
    return {};
  });
}

StatusOr<std::shared_ptr<const Plan>>
PlanCache::get(std::shared_ptr<const Bundle> bundle, std::string_view entry) {
  VYRE_ASSIGN(size_t index, bundle->findEntry(entry));
  const VyreEntry *signature = &bundle->getSignature(index);
  std::unique_lock lock(mutex);
  if (std::shared_ptr<const Plan> known = plans[signature].lock())
    return known;
  std::erase_if(plans, [](const auto &old) { return old.second.expired(); });

  lock.unlock();
  auto plan = std::make_shared<Plan>();
  VYRE_ASSIGN(plan->variant, selectVariant(bundle->getContents(), index,
                                           *device.context.physical));
  plan->bundle = std::move(bundle);
  plan->signature = signature;
  plan->entry = plan->variant->entries()->Get(index);
  VYRE_TRY(buildPipelines(device, *plan));
  lock.lock();
  if (std::shared_ptr<const Plan> known = plans[signature].lock())
    return known;
  VYRE_TRY(sendConstants(device, *plan));
  plans[signature] = plan;
  return std::shared_ptr<const Plan>(std::move(plan));
}

Status rt::checkUploadSize(uint64_t words, uint64_t size) {
  if (words == roundUp(size, sizeof(uint32_t)) / sizeof(uint32_t))
    return {};
  return fail(VYRE_INVALID_ARGUMENT, "cannot fill a buffer of ", size,
              " bytes with constants of ", words * sizeof(uint32_t));
}
