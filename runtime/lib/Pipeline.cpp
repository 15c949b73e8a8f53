//===- Pipeline.cpp - A kernel compiled by the driver ---------------------===//

#include "Pipeline.h"

#include "Compatibility.h"
#include "Format.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

using namespace vyre;
using namespace vyre::rt;

static std::vector<VkDescriptorType> getBindingTypes(const fb::Kernel &kernel) {
  format::PackedLayout layout = getPackedLayout(kernel);
  std::vector<VkDescriptorType> types;
  types.reserve(layout.isUniform.size());
  for (bool isUniform : layout.isUniform)
    types.push_back(isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                              : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  return types;
}

/// All that the pipeline depends on.
static std::string getIdentity(const fb::Kernel &kernel,
                               const PhysicalDevice &device) {
  std::string identity =
      concat(device.cacheIdentity, ' ', kernel.name()->str(), ' ',
             kernel.subgroup_size(), ' ', kernel.full_subgroups(), ' ',
             kernel.min_subgroup_size(), ' ',
             getPackedLayout(kernel).getPushConstantBytes());
  for (VkDescriptorType type : getBindingTypes(kernel))
    identity += concat(' ', type);
  identity.append(reinterpret_cast<const char *>(kernel.spirv()->data()),
                  kernel.spirv()->size() * sizeof(uint32_t));
  return identity;
}

/// A debugging aid, so a failure to write is not one of the run.
static void saveIfAsked(const fb::Kernel &kernel, uint64_t key) {
  const char *folder = std::getenv("VYRE_SAVE_SPIRV");
  if (!folder || !*folder)
    return;
  std::string name = kernel.name()->str();
  std::ranges::replace(name, '/', '_');
  std::ofstream(concat(folder, '/', name, '-', key, ".spv"), std::ios::binary)
      .write(reinterpret_cast<const char *>(kernel.spirv()->data()),
             kernel.spirv()->size() * sizeof(uint32_t));
}

StatusOr<std::shared_ptr<const Pipeline>>
PipelineCache::get(const fb::Kernel &kernel) {
  std::string identity = getIdentity(kernel, *context.physical);
  std::unique_lock lock(mutex);
  if (auto found = pipelines.find(identity); found != pipelines.end())
    return found->second;

  lock.unlock();
  auto pipeline = std::make_shared<Pipeline>();
  VYRE_TRY(createLayouts(kernel, *pipeline));
  uint64_t key = format::checksum(
      {reinterpret_cast<const uint8_t *>(identity.data()), identity.size()});
  saveIfAsked(kernel, key);
  VYRE_TRY(compileThroughDisk(kernel, key, *pipeline));
  lock.lock();
  return pipelines.try_emplace(std::move(identity), pipeline).first->second;
}

void PipelineCache::trim() {
  std::lock_guard lock(mutex);
  std::erase_if(pipelines,
                [](const auto &item) { return item.second.use_count() == 1; });
}

Status PipelineCache::createLayouts(const fb::Kernel &kernel,
                                    Pipeline &pipeline) {
  const DeviceFunctions &vk = context.vk;
  pipeline.bindings = getBindingTypes(kernel);
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (uint32_t i = 0; i < pipeline.bindings.size(); ++i)
    bindings.push_back(
        {i, pipeline.bindings[i], 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  auto setInfo = makeStruct<VkDescriptorSetLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  setInfo.bindingCount = bindings.size();
  setInfo.pBindings = bindings.data();
  VYRE_ASSIGN(pipeline.setLayout, createOwned<VkDescriptorSetLayout>(
                                      context, vk.vkCreateDescriptorSetLayout,
                                      vk.vkDestroyDescriptorSetLayout, setInfo,
                                      "create a descriptor set layout"));

  VkDescriptorSetLayout setLayout = pipeline.setLayout.get();
  VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                getPackedLayout(kernel).getPushConstantBytes()};
  auto info = makeStruct<VkPipelineLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &setLayout;
  info.pushConstantRangeCount = 1;
  info.pPushConstantRanges = &constants;
  VYRE_ASSIGN(pipeline.layout,
              createOwned<VkPipelineLayout>(context, vk.vkCreatePipelineLayout,
                                            vk.vkDestroyPipelineLayout, info,
                                            "create a pipeline layout"));
  return {};
}

Status PipelineCache::compile(const fb::Kernel &kernel, VkPipelineCache cache,
                              Pipeline &pipeline) {
  const DeviceFunctions &vk = context.vk;
  std::string action = concat("compile kernel '", kernel.name()->str(), "'");
  auto code = makeStruct<VkShaderModuleCreateInfo>(
      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = kernel.spirv()->size() * sizeof(uint32_t);
  code.pCode = kernel.spirv()->data();
  VYRE_ASSIGN(auto shader, createOwned<VkShaderModule>(
                               context, vk.vkCreateShaderModule,
                               vk.vkDestroyShaderModule, code, action));

  auto info = makeStruct<VkComputePipelineCreateInfo>(
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = pipeline.layout.get();
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = shader.get();
  info.stage.pName = kernel.name()->c_str();

  const SubgroupControl &control = context.physical->subgroups;
  auto pin = makeStruct<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  VYRE_ASSIGN(SubgroupChoice subgroups,
              chooseSubgroups(kernel, *context.physical));
  pin.requiredSubgroupSize = subgroups.size;
  if (subgroups.size && control.canPin)
    chain(info.stage, pin);
  if (subgroups.isFull && control.canRequireFull)
    info.stage.flags =
        VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;

  VkPipeline handle = VK_NULL_HANDLE;
  VYRE_TRY(checkVk(vk.vkCreateComputePipelines(context.device, cache, 1, &info,
                                               nullptr, &handle),
                   action));
  pipeline.handle = Owned<VkPipeline>(context, handle, vk.vkDestroyPipeline);
  return {};
}

Status PipelineCache::compileThroughDisk(const fb::Kernel &kernel, uint64_t key,
                                         Pipeline &pipeline) {
  const DeviceFunctions &vk = context.vk;
  std::vector<uint8_t> data = disk.load(key);
  auto info = makeStruct<VkPipelineCacheCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO);
  info.initialDataSize = data.size();
  info.pInitialData = data.data();
  auto cache = createOwned<VkPipelineCache>(context, vk.vkCreatePipelineCache,
                                            vk.vkDestroyPipelineCache, info,
                                            "create a pipeline cache");
  if (!cache.ok())
    return compile(kernel, VK_NULL_HANDLE, pipeline);
  VYRE_TRY(compile(kernel, cache->get(), pipeline));

  size_t size = 0;
  auto getData = [&](void *into) {
    return vk.vkGetPipelineCacheData(context.device, cache->get(), &size,
                                     into) == VK_SUCCESS;
  };
  if (!data.empty() || !getData(nullptr))
    return {};
  data.resize(size);
  if (getData(data.data()))
    disk.store(key, std::span(data).first(size));
  return {};
}
