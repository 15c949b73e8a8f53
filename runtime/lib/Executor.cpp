//===- Executor.cpp - Walks a plan ----------------------------------------===//

#include "Executor.h"
#include "Compatibility.h"
#include "FailIf.h"

using namespace vyre;
using namespace vyre::rt;

Executor::Executor(Device &device, std::shared_ptr<const Plan> sharedPlan,
                   Expressions values, const RunSetting &setting)
    : device(device), plan(std::move(sharedPlan)), values(std::move(values)),
      isProfiling(setting.options.profile), isRecording(setting.isLent),
      workspace(device.memory, isRecording ? MemoryPool::Reuse::WhenIdle
                                           : MemoryPool::Reuse::InOrder),
      recorder(device, setting, workspace, statistics.totals),
      log(device, *plan, setting.options, workspace, recorder),
      packer(device, workspace, recorder) {}

static Status checkRequirement(const fb::Require &requirement,
                               const Expressions &values) {
  if (values[requirement.condition()])
    return {};
  return Status(VYRE_INVALID_ARGUMENT, requirement.message()->str());
}

Status Executor::checkRequirements(const fb::Entry &entry,
                                   const Expressions &values) {
  for (const fb::Step *step : *entry.steps())
    if (const fb::Require *requirement = step->action_as_Require())
      VYRE_TRY(checkRequirement(*requirement, values));
  return {};
}

Status Executor::record(std::vector<Region> initialRegions,
                        std::span<const ScratchGroup> scratch) {
  recorder.owner = weak_from_this();
  for (const ScratchGroup &group : scratch) {
    VYRE_ASSIGN(Region memory, workspace.acquireScratch(group.size));
    for (uint32_t slot : group.slots)
      initialRegions[slot] = memory.getPrefix(initialRegions[slot].size);
    statistics.totals.scratchBytes += group.size;
  }
  slots = initialRegions;
  VYRE_TRY(execute(*plan->entry->steps(), 0));

  const auto &results = *plan->entry->results();
  lengths.assign(results.size(), UINT32_MAX);
  for (uint32_t i = 0; i < results.size(); ++i)
    if (int32_t slot = results[i]->length_slot(); slot >= 0)
      VYRE_TRY(recorder.readWord(slots[slot], lengths[i]));
  VYRE_TRY(copyOutputsBack(initialRegions));
  statistics.totals.profileCount = statistics.profile.size();
  statistics.totals.profile = statistics.profile.data();
  return fetchFaults();
}

Status Executor::finish() {
  VYRE_TRY(recorder.collect());
  return checkFault();
}

uint64_t Executor::getResultBytes(uint32_t result, uint64_t capacity) const {
  uint64_t elementSize = plan->entry->results()->Get(result)->type()->size();
  return std::min(lengths[result] * elementSize, capacity);
}

Status Executor::copyOutputsBack(const std::vector<Region> &initialRegions) {
  std::vector<uint32_t> displaced;
  for (const fb::Parameter *parameter : *plan->entry->parameters())
    if (parameter->kind() == fb::ParameterKind::State)
      displaced.push_back(parameter->slot());
  for (const fb::Result *result : *plan->entry->results())
    displaced.push_back(result->slot());
  std::erase_if(displaced, [&](uint32_t slot) {
    return slots[slot].startsAt(initialRegions[slot]);
  });

  auto isTargetFree = [&](uint32_t slot) {
    return std::ranges::none_of(displaced, [&](uint32_t other) {
      return slots[other].startsAt(initialRegions[slot]);
    });
  };
  while (!displaced.empty()) {
    auto next = std::ranges::find_if(displaced, isTargetFree);
    if (next != displaced.end()) {
      VYRE_TRY(recorder.copy(slots[*next], initialRegions[*next]));
      displaced.erase(next);
      continue;
    }
    // The remaining outputs form a cycle, each in the memory where another
    // belongs. Copying one to scratch breaks it.
    Region &region = slots[displaced.front()];
    VYRE_ASSIGN(Region aside, workspace.acquireScratch(region.size));
    VYRE_TRY(recorder.copy(region, aside));
    region = aside;
  }
  return {};
}

Status Executor::fetchFaults() {
  if (faultFlag)
    VYRE_TRY(recorder.readWord(*faultFlag, fault));
  return log.fetch();
}

Status Executor::checkFault() const {
  Status assertions = log.deliver();
  if (!fault) {
    VYRE_TRY(assertions);
    for (auto [check, flag] : checks)
      if (flag)
        return Status(
            VYRE_INVALID_ARGUMENT,
            format::describeRaisedFlag(check->message()->str(), flag));
    return {};
  }
  return fail(VYRE_LOOP_CUT, device.getInfo().name,
              " cut a loop short, as lavapipe before "
              "Mesa 26 does after 65535 trips; use a GPU, SwiftShader or a "
              "newer lavapipe");
}

Status Executor::execute(const Steps &steps, unsigned depth) {
  for (const fb::Step *step : steps)
    VYRE_TRY(execute(*step, depth));
  return {};
}

Status Executor::execute(const fb::Step &step, unsigned depth) {
  if (const fb::Clear *clear = step.action_as_Clear())
    return recorder.clear(slots[clear->slot()]);
  if (const fb::Upload *upload = step.action_as_Upload()) {
    if (plan->constants.contains(upload->slot()))
      return {};
    return recorder.upload({upload->words()->data(), upload->words()->size()},
                           slots[upload->slot()]);
  }
  if (const fb::Copy *copy = step.action_as_Copy()) {
    VYRE_TRY(checkSameCapacity(copy->source(), copy->target(), "copy"));
    return recorder.copy(slots[copy->source()], slots[copy->target()]);
  }
  if (const fb::Swap *swap = step.action_as_Swap()) {
    VYRE_TRY(checkSameCapacity(swap->first(), swap->second(), "swap"));
    std::swap(slots[swap->first()], slots[swap->second()]);
    return {};
  }
  if (const fb::Require *requirement = step.action_as_Require())
    return checkRequirement(*requirement, values);
  if (const fb::FailIf *check = step.action_as_FailIf())
    return recorder.readWord(slots[check->flag()],
                             checks.emplace_back(check, 0).second);
  if (const fb::Repeat *loop = step.action_as_Repeat())
    return repeat(*loop, depth);
  return dispatch(*step.action_as_Dispatch());
}

Status Executor::checkSameCapacity(uint32_t first, uint32_t second,
                                   const char *action) {
  if (slots[first].size == slots[second].size)
    return {};
  uint32_t elementSize = plan->entry->slots()->Get(first)->element_size();
  return fail(VYRE_INVALID_ARGUMENT, "cannot ", action, " between buffers of ",
              slots[first].size / elementSize, " and ",
              slots[second].size / elementSize, " elements");
}

Status Executor::repeat(const fb::Repeat &repeat, unsigned depth) {
  for (uint64_t trip = 0, count = values[repeat.count()]; trip < count;
       ++trip) {
    // A body that records nothing would otherwise never meet the deadline.
    VYRE_TRY(recorder.checkDeadline());
    values.setTrip(depth, trip);
    VYRE_TRY(execute(*repeat.body(), depth + 1));
    if (!repeat.batch() || (trip + 1) % repeat.batch() || trip + 1 == count)
      continue;
    if (isRecording) {
      if (repeat.flag() >= 0)
        return fail(VYRE_UNSUPPORTED, "'", plan->entry->name()->str(),
                    "' cannot be recorded: it repeats until the host finds a "
                    "flag clear");
      continue;
    }
    uint32_t flag = 1;
    if (repeat.flag() >= 0)
      VYRE_TRY(recorder.readWord(slots[repeat.flag()], flag));
    VYRE_TRY(fetchFaults());
    VYRE_TRY(recorder.flush());
    VYRE_TRY(checkFault());
    checks.clear();
    if (!flag)
      break;
  }
  return {};
}

/// Every workgroup's id and every invocation's global id must fit in 32 bits.
static Status checkGrid(const fb::Kernel &kernel, const Grid &grid) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    uint64_t limit = std::min<uint64_t>(
        UINT32_MAX, (uint64_t{1} << 32) / kernel.workgroup_size()->Get(axis));
    if (grid[axis] > limit)
      return fail(VYRE_LIMIT_EXCEEDED, "the grid of kernel '",
                  kernel.name()->str(), "' has ", grid[axis],
                  " workgroups along ", "xyz"[axis], ", and the limit is ",
                  limit);
  }
  return {};
}

static Status checkUniform(const fb::Kernel &kernel, const Region &region) {
  if (region.size > format::maxUniformBytes)
    return fail(VYRE_LIMIT_EXCEEDED, "a uniform buffer of kernel '",
                kernel.name()->str(), "' has ", region.size,
                " bytes, and the limit is ", format::maxUniformBytes);
  if (!(region.usage & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT))
    return fail(
        VYRE_INVALID_ARGUMENT, "kernel '", kernel.name()->str(),
        "' binds a lent buffer as a uniform, which its usage does not allow");
  return {};
}

Status Executor::prepareLaunch(const fb::Dispatch &dispatch, const Grid &grid) {
  const fb::Kernel &kernel = *plan->variant->kernels()->Get(dispatch.kernel());
  launch.indirect = nullptr;
  launch.pipeline = plan->pipelines[dispatch.kernel()].get();
  format::KernelLayout layout = getLayout(kernel);
  launch.bindings.assign(layout.getNumBindings(), {});
  launch.constants.assign(layout.numWords, 0);
  std::ranges::copy(grid, &launch.constants[layout.gridSizeWord]);

  for (uint32_t i = 0; i < kernel.bindings()->size(); ++i) {
    const fb::Binding &binding = *kernel.bindings()->Get(i);
    const Region &region = slots[dispatch.buffers()->Get(i)];
    if (binding.access() == fb::Access::Uniform)
      VYRE_TRY(checkUniform(kernel, region));
    launch.bindings[i] = {region, binding.access() == fb::Access::ReadWrite};
    launch.constants[layout.firstLengthWord + i] =
        region.size / binding.element_size();
  }
  uint32_t nextWord = layout.firstScalarWord;
  for (uint32_t i = 0; i < kernel.scalar_words()->size(); ++i)
    for (unsigned word = 0; word < kernel.scalar_words()->Get(i); ++word)
      launch.constants[nextWord++] =
          values[dispatch.scalars()->Get(i)] >> 32 * word;

  if (layout.log)
    VYRE_TRY(log.attach(kernel, layout, launch));
  if (layout.loopCheck) {
    if (!faultFlag) {
      VYRE_ASSIGN(faultFlag, workspace.acquireScratch(sizeof(uint32_t)));
      VYRE_TRY(recorder.clear(*faultFlag));
    }
    launch.bindings[layout.loopCheck->faultBinding] = {*faultFlag, true};
    launch.constants[layout.loopCheck->probeWord] = format::loopProbeTrips;
  }
  if (isProfiling) {
    VyreDispatchTime *&time = times[&dispatch];
    if (!time)
      time = &statistics.profile.append({kernel.name()->c_str(), 0, 0, 0});
    ++time->count;
    for (const Launch::Binding &binding : launch.bindings)
      time->boundBytes += binding.region.size;
    launch.time = time;
  }
  return {};
}

Status Executor::dispatch(const fb::Dispatch &dispatch) {
  Grid grid;
  for (unsigned axis = 0; axis < 3; ++axis)
    grid[axis] = values[dispatch.grid()->Get(axis)];
  if (std::ranges::count(grid, uint64_t{0}))
    return {};
  const fb::Kernel &kernel = *plan->variant->kernels()->Get(dispatch.kernel());
  VYRE_TRY(checkGrid(kernel, grid));
  VYRE_TRY(prepareLaunch(dispatch, grid));
  VYRE_TRY(packer.pack(kernel, launch));
  VYRE_TRY(launchGrid(dispatch, grid));
  return packer.unpack();
}

Status Executor::launchGrid(const fb::Dispatch &dispatch, Grid grid) {
  // An indirect dispatch only saves idle workgroups, so a grid that must be
  // split can ignore it.
  const auto &limits = device.context.physical->limits.maxComputeWorkGroupCount;
  if (dispatch.indirect() >= 0 &&
      std::ranges::equal(grid, limits, std::less_equal())) {
    const Region &counts = slots[dispatch.indirect()];
    if (counts.size >= sizeof(VkDispatchIndirectCommand) &&
        (counts.usage & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)) {
      launch.indirect = &counts;
      return recorder.launch(launch);
    }
  }
  const fb::Kernel &kernel = *plan->variant->kernels()->Get(dispatch.kernel());
  grid[0] = (grid[0] - 1) / std::max(kernel.widened_by(), 1u) + 1;
  return launchInPieces(grid);
}

Status Executor::launchInPieces(const Grid &grid) {
  const auto &limits = device.context.physical->limits.maxComputeWorkGroupCount;
  Grid base;
  for (base[2] = 0; base[2] < grid[2]; base[2] += limits[2])
    for (base[1] = 0; base[1] < grid[1]; base[1] += limits[1])
      for (base[0] = 0; base[0] < grid[0]; base[0] += limits[0]) {
        for (unsigned axis = 0; axis < 3; ++axis) {
          launch.constants[format::KernelLayout::baseWorkgroupWord + axis] =
              base[axis];
          launch.workgroups[axis] =
              std::min<uint64_t>(grid[axis] - base[axis], limits[axis]);
        }
        VYRE_TRY(recorder.launch(launch));
      }
  return {};
}
