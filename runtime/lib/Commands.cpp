//===- Commands.cpp - Commands, before Vulkan records them ----------------===//

#include "Commands.h"

using namespace vyre::rt;

void Commands::clear(const Region &target) {
  items.push_back({Kind::Clear});
  addRange(target, getPaddedSize(target.size));
}

void Commands::update(std::span<const uint32_t> data, const Region &target) {
  // Vulkan's limit for one update.
  constexpr size_t maxWords = 65536 / sizeof(uint32_t);
  for (size_t first = 0; first < data.size(); first += maxWords) {
    std::span part =
        data.subspan(first, std::min(data.size() - first, maxWords));
    items.push_back({Kind::Update});
    addRange(target.getSlice(first * sizeof(uint32_t), 0), part.size_bytes());
    addWords(part);
  }
}

void Commands::copy(const Region &source, const Region &target) {
  items.push_back({Kind::Copy});
  addRange(source, source.size);
  addRange(target, source.size);
}

void Commands::launch(const Launch &launch) {
  items.push_back(
      {.kind = launch.indirect ? Kind::LaunchIndirectly : Kind::Launch,
       .counts = launch.workgroups,
       .pipeline = launch.pipeline});
  for (const Launch::Binding &binding : launch.bindings)
    addRange(binding.region, getPaddedSize(binding.region.size));
  if (launch.indirect)
    addRange(*launch.indirect, 0);
  addWords(launch.constants);
}

void Commands::resetQueries(VkQueryPool pool, uint32_t count) {
  items.push_back(
      {.kind = Kind::ResetQueries, .counts = {count}, .queries = pool});
}

void Commands::writeTimestamp(VkQueryPool pool, uint32_t index) {
  items.push_back(
      {.kind = Kind::WriteTimestamp, .counts = {index}, .queries = pool});
}

void Commands::append(const Commands &other) {
  items.insert(items.end(), other.items.begin(), other.items.end());
  ranges.insert(ranges.end(), other.ranges.begin(), other.ranges.end());
  words.insert(words.end(), other.words.begin(), other.words.end());
}

void Commands::truncate(Extent extent) {
  items.resize(extent.items);
  ranges.resize(extent.ranges);
  words.resize(extent.words);
}

uint64_t Commands::countBytes() const {
  uint64_t bytes = 0;
  for (const Range &used : ranges)
    bytes += used.range;
  return bytes;
}

//===----------------------------------------------------------------------===//
// Recording
//===----------------------------------------------------------------------===//

class Commands::Writer {
public:
  Writer(const Context &context, VkCommandBuffer target,
         DescriptorPools &descriptors)
      : context(context), vk(context.vk), target(target),
        descriptors(descriptors) {}

  Status write(const Item &item, std::span<const Range> used,
               std::span<const uint32_t> data);
  /// Makes the writes of `stages` available to the reads and writes of those
  /// stages and, if asked, to the host.
  void order(VkPipelineStageFlags stages, bool includesHost = false);
  /// The same from shaders to shaders alone, which takes a device less time.
  void orderLaunches();

private:
  Status bind(const Pipeline &pipeline, std::span<const Range> bindings,
              std::span<const uint32_t> constants);

  const Context &context;
  const DeviceFunctions &vk;
  VkCommandBuffer target;
  DescriptorPools &descriptors;
  const Pipeline *bound = nullptr;
  std::vector<VkWriteDescriptorSet> writes;
};

void Commands::Writer::order(VkPipelineStageFlags stages, bool includesHost) {
  auto barrier = makeStruct<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                          VK_ACCESS_MEMORY_WRITE_BIT |
                          (includesHost ? VK_ACCESS_HOST_READ_BIT : 0);
  vk.vkCmdPipelineBarrier(
      target, stages, stages | (includesHost ? VK_PIPELINE_STAGE_HOST_BIT : 0),
      0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void Commands::Writer::orderLaunches() {
  auto barrier = makeStruct<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                          VK_ACCESS_SHADER_WRITE_BIT |
                          VK_ACCESS_UNIFORM_READ_BIT;
  vk.vkCmdPipelineBarrier(target, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier,
                          0, nullptr, 0, nullptr);
}

Status Commands::Writer::bind(const Pipeline &pipeline,
                              std::span<const Range> bindings,
                              std::span<const uint32_t> constants) {
  if (std::exchange(bound, &pipeline) != &pipeline)
    vk.vkCmdBindPipeline(target, VK_PIPELINE_BIND_POINT_COMPUTE,
                         pipeline.handle.get());
  vk.vkCmdPushConstants(target, pipeline.layout.get(),
                        VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size_bytes(),
                        constants.data());
  if (bindings.empty())
    return {};

  VYRE_ASSIGN(VkDescriptorSet set,
              descriptors.allocate(pipeline.setLayout.get(), bindings.size()));
  writes.assign(bindings.size(), makeStruct<VkWriteDescriptorSet>(
                                     VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET));
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    writes[i].dstSet = set;
    writes[i].dstBinding = i;
    writes[i].descriptorCount = 1;
    writes[i].descriptorType = pipeline.bindings[i];
    writes[i].pBufferInfo = &bindings[i];
  }
  vk.vkUpdateDescriptorSets(context.device, writes.size(), writes.data(), 0,
                            nullptr);
  vk.vkCmdBindDescriptorSets(target, VK_PIPELINE_BIND_POINT_COMPUTE,
                             pipeline.layout.get(), 0, 1, &set, 0, nullptr);
  return {};
}

Status Commands::Writer::write(const Item &item, std::span<const Range> used,
                               std::span<const uint32_t> data) {
  switch (item.kind) {
  case Kind::OrderSteps:
    order(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
          VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT);
    break;
  case Kind::OrderAll:
    order(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    break;
  case Kind::Clear:
    vk.vkCmdFillBuffer(target, used[0].buffer, used[0].offset, used[0].range,
                       0);
    break;
  case Kind::Update:
    vk.vkCmdUpdateBuffer(target, used[0].buffer, used[0].offset, used[0].range,
                         data.data());
    break;
  case Kind::Copy: {
    VkBufferCopy range{used[0].offset, used[1].offset, used[0].range};
    vk.vkCmdCopyBuffer(target, used[0].buffer, used[1].buffer, 1, &range);
    break;
  }
  case Kind::Launch:
    VYRE_TRY(bind(*item.pipeline, used, data));
    vk.vkCmdDispatch(target, item.counts[0], item.counts[1], item.counts[2]);
    break;
  case Kind::LaunchIndirectly:
    VYRE_TRY(bind(*item.pipeline, used.first(used.size() - 1), data));
    vk.vkCmdDispatchIndirect(target, used.back().buffer, used.back().offset);
    break;
  case Kind::ResetQueries:
    vk.vkCmdResetQueryPool(target, item.queries, 0, item.counts[0]);
    break;
  case Kind::WriteTimestamp:
    vk.vkCmdWriteTimestamp(target, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                           item.queries, item.counts[0]);
    break;
  }
  return {};
}

// Any other barrier orders everything before it, so it makes up for these.
bool Commands::hasOnlyLaunchesAround(size_t barrier) const {
  auto areLaunches = [](auto first, auto end) {
    auto other = std::find_if(
        first, end, [](const Item &item) { return item.kind != Kind::Launch; });
    return other == end || other->kind == Kind::OrderSteps ||
           other->kind == Kind::OrderAll;
  };
  return areLaunches(items.rend() - barrier, items.rend()) &&
         areLaunches(items.begin() + barrier + 1, items.end());
}

Status Commands::record(const Context &context, VkCommandBuffer target,
                        DescriptorPools &descriptors) const {
  Writer writer(context, target, descriptors);
  Extent done;
  for (const Item &item : items) {
    if (item.kind == Kind::OrderSteps &&
        hasOnlyLaunchesAround(&item - items.data())) {
      writer.orderLaunches();
      continue;
    }
    VYRE_TRY(writer.write(
        item, std::span(ranges).subspan(done.ranges, item.numRanges),
        std::span(words).subspan(done.words, item.numWords)));
    done.ranges += item.numRanges;
    done.words += item.numWords;
  }
  writer.order(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, /*includesHost=*/true);
  return {};
}
