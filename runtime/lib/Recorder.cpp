//===- Recorder.cpp - The commands of one run -----------------------------===//

#include "Recorder.h"

#include <cstring>

using namespace vyre::rt;

Status Recorder::begin() {
  if (lentCommands) {
    commands = lentCommands;
    recordEntryBarrier(vk, commands);
    return {};
  }
  VYRE_ASSIGN(commands, device.queue.begin(0, deadline));
  VYRE_TRY(workspace.descriptors.reset());
  if (isTimed) {
    device.timestamps.reset(commands, isProfiling ? Timestamps::capacity : 2);
    device.timestamps.record(commands);
  }
  return {};
}

Status Recorder::prepare() {
  // A timed launch takes two timestamps, and the submission's end a third.
  bool isFull =
      commandCount == maxCommands ||
      readbacks.size() == Workspace::readbackWords ||
      (isTimed && device.timestamps.size() + 3 > Timestamps::capacity);
  if (isFull && lentCommands)
    return fail(VYRE_LIMIT_EXCEEDED, "a recording holds at most ", maxCommands,
                " commands and ", Workspace::readbackWords,
                " lengths that the device computes");
  if (isFull)
    VYRE_TRY(flush());
  if (!commands)
    VYRE_TRY(begin());
  ++commandCount;
  return {};
}

void Recorder::recordFullBarrier() {
  constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                          VK_PIPELINE_STAGE_TRANSFER_BIT |
                                          VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
  recordBarrier(vk, commands, stages, stages,
                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  unordered.clear();
}

void Recorder::order(const std::vector<Launch::Binding> &accesses) {
  auto conflicts = [&](const Launch::Binding &access) {
    auto earlier = unordered.find({access.region.buffer, access.region.offset});
    return earlier != unordered.end() && (earlier->second || access.isWritten);
  };
  if (std::ranges::any_of(accesses, conflicts)) {
    recordFullBarrier();
    ++totals.barriers;
  }
  for (const auto &[region, isWritten] : accesses)
    unordered[{region.buffer, region.offset}] |= isWritten;
}

Status Recorder::clear(const Region &target) {
  if (!target.size)
    return {};
  VYRE_TRY(prepare());
  order({{target, true}});
  vk.vkCmdFillBuffer(commands, target.buffer, target.offset,
                     getPaddedSize(target.size), 0);
  return {};
}

Status Recorder::upload(std::span<const uint32_t> words, const Region &target) {
  if (words.size() != (target.size + 3) / sizeof(uint32_t))
    return fail(VYRE_INVALID_ARGUMENT, "cannot fill a buffer of ", target.size,
                " bytes with constants of ", words.size_bytes());
  if (words.empty())
    return {};
  VYRE_TRY(prepare());
  order({{target, true}});
  // Vulkan's limit for one update.
  constexpr size_t maxWords = 65536 / sizeof(uint32_t);
  for (size_t first = 0; first < words.size(); first += maxWords)
    vk.vkCmdUpdateBuffer(
        commands, target.buffer, target.offset + first * sizeof(uint32_t),
        std::min(words.size() - first, maxWords) * sizeof(uint32_t),
        &words[first]);
  return {};
}

Status Recorder::copy(const Region &source, const Region &target) {
  assert(source.size == target.size && "the executor checks sizes");
  if (!source.size || source.startsAt(target))
    return {};
  VYRE_TRY(prepare());
  order({{source, false}, {target, true}});
  VkBufferCopy range{source.offset, target.offset, source.size};
  vk.vkCmdCopyBuffer(commands, source.buffer, target.buffer, 1, &range);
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
    VkBufferCopy range{source.offset, target.offset, region.size};
    if (range.size)
      vk.vkCmdCopyBuffer(commands, source.buffer, target.buffer, 1, &range);
  }
  return {};
}

Status Recorder::readWord(const Region &source, uint32_t &word) {
  word = 0;
  if (!source.size)
    return {};
  VYRE_TRY(prepare());
  order({{source, false}});
  VkBufferCopy range{source.offset, readbacks.size() * sizeof(word),
                     std::min<uint64_t>(source.size, sizeof(word))};
  std::memset(workspace.readback.getMapping() + range.dstOffset, 0,
              sizeof(word));
  vk.vkCmdCopyBuffer(commands, source.buffer,
                     workspace.readback.getRegion().buffer, 1, &range);
  readbacks.push_back(&word);
  return {};
}

Status Recorder::bind(const Launch &launch) {
  const Pipeline &pipeline = *launch.pipeline;
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                       pipeline.handle.get());
  vk.vkCmdPushConstants(
      commands, pipeline.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
      launch.constants.size() * sizeof(uint32_t), launch.constants.data());
  uint32_t count = launch.bindings.size();
  if (!count)
    return {};

  VYRE_ASSIGN(VkDescriptorSet set,
              workspace.descriptors.allocate(pipeline.setLayout.get(), count));
  std::vector<VkDescriptorBufferInfo> ranges(count);
  std::vector writes(count, makeStruct<VkWriteDescriptorSet>(
                                VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET));
  for (uint32_t i = 0; i < count; ++i) {
    const Region &region = launch.bindings[i].region;
    ranges[i] = {region.buffer, region.offset, getPaddedSize(region.size)};
    writes[i].dstSet = set;
    writes[i].dstBinding = i;
    writes[i].descriptorCount = 1;
    writes[i].descriptorType = pipeline.bindings[i];
    writes[i].pBufferInfo = &ranges[i];
  }
  vk.vkUpdateDescriptorSets(device.context.device, count, writes.data(), 0,
                            nullptr);
  vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                             pipeline.layout.get(), 0, 1, &set, 0, nullptr);
  return {};
}

Status Recorder::launch(const Launch &launch) {
  VYRE_TRY(prepare());
  VYRE_TRY(bind(launch));
  if (launch.time) {
    recordFullBarrier();
    timedLaunches.emplace_back(launch.time, device.timestamps.record(commands));
  }

  std::vector<Launch::Binding> accesses = launch.bindings;
  if (launch.indirect)
    accesses.push_back({*launch.indirect, false});
  order(accesses);
  auto [x, y, z] = launch.workgroups;
  if (launch.indirect)
    vk.vkCmdDispatchIndirect(commands, launch.indirect->buffer,
                             launch.indirect->offset);
  else
    vk.vkCmdDispatch(commands, x, y, z);
  ++totals.dispatches;

  if (launch.time) {
    recordFullBarrier();
    device.timestamps.record(commands);
  }
  return {};
}

void Recorder::collect() const {
  for (size_t i = 0; i < readbacks.size(); ++i)
    std::memcpy(readbacks[i],
                workspace.readback.getMapping() + i * sizeof(uint32_t),
                sizeof(uint32_t));
}

Status Recorder::submitAndWait() {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  Timestamps &timestamps = device.timestamps;
  uint32_t end = isTimed ? timestamps.record(commands) : 0;
  VYRE_TRY(deadline.check());
  Clock::time_point start = Clock::now();
  VYRE_TRY(device.queue.submit(0));
  Clock::time_point submitted = Clock::now();
  VYRE_TRY(device.queue.wait(0, deadline));
  ++totals.submissions;
  totals.submitSeconds += Seconds(submitted - start).count();
  totals.waitSeconds += Seconds(Clock::now() - submitted).count();
  if (!isTimed)
    return {};

  VYRE_TRY(timestamps.fetch());
  totals.deviceSeconds += timestamps.getSecondsBetween(0, end);
  for (auto [time, first] : timedLaunches)
    time->seconds += timestamps.getSecondsBetween(first, first + 1);
  return {};
}

Status Recorder::flush() {
  if (!commands)
    return {};
  if (lentCommands) {
    recordExitBarrier(vk, commands);
    return {};
  }
  VYRE_TRY(submitAndWait());
  collect();

  commands = VK_NULL_HANDLE;
  commandCount = 0;
  readbacks.clear();
  timedLaunches.clear();
  unordered.clear();
  return {};
}
