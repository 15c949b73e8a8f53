//===- SubgroupTest.cpp - A driver that runs fewer lanes than it reports --===//
//
// Vulkan allows that unless the size is pinned, and Intel's driver does it.
// This one reports twice the real driver's size, to the host and to kernels.
//
//===----------------------------------------------------------------------===//

#include "Application.h"
#include "Kernels.h"

using namespace vyre::test;

/// What the latest pipeline asked for.
static uint32_t pinnedSize;
static bool wantedFullSubgroups;

template <typename Struct>
static Struct *findInChain(const void *first, VkStructureType type) {
  const auto *next = static_cast<const VkBaseInStructure *>(first);
  while (next && next->sType != type)
    next = next->pNext;
  return reinterpret_cast<Struct *>(const_cast<VkBaseInStructure *>(next));
}

static void misreportProperties(VkPhysicalDevice device,
                                VkPhysicalDeviceProperties2 *all) {
  vkGetPhysicalDeviceProperties2(device, all);
  auto *subgroup = findInChain<VkPhysicalDeviceSubgroupProperties>(
      all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  subgroup->subgroupSize *= 2;
  if (auto *sizes = findInChain<VkPhysicalDeviceSubgroupSizeControlProperties>(
          all,
          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES)) {
    sizes->maxSubgroupSize = subgroup->subgroupSize;
    sizes->maxComputeWorkgroupSubgroups = 64;
    sizes->requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

/// Doubles each load of the built-in SubgroupSize.
static VkResult misreportInKernel(VkDevice device,
                                  const VkShaderModuleCreateInfo *info,
                                  const VkAllocationCallbacks *allocator,
                                  VkShaderModule *module) {
  constexpr uint32_t opLoad = 61, opDecorate = 71, opIAdd = 128;
  constexpr uint32_t builtIn = 11, subgroupSize = 36, idBound = 3, header = 5;
  Words code(info->pCode, info->pCode + info->codeSize / 4);
  uint32_t variable = 0;
  for (size_t at = header; at < code.size(); at += code[at] >> 16) {
    if (code[at] == (4 << 16 | opDecorate) && code[at + 2] == builtIn &&
        code[at + 3] == subgroupSize)
      variable = code[at + 1];
    if (code[at] != (4 << 16 | opLoad) || code[at + 3] != variable)
      continue;
    uint32_t real = code[idBound]++, result = std::exchange(code[at + 2], real);
    code.insert(code.begin() + at + 4,
                {5 << 16 | opIAdd, code[at + 1], result, real, real});
  }
  VkShaderModuleCreateInfo changed = *info;
  changed.codeSize = code.size() * 4;
  changed.pCode = code.data();
  return vkCreateShaderModule(device, &changed, allocator, module);
}

/// Notes the request, which the real device could not grant.
static VkResult notePinning(VkDevice device, VkPipelineCache cache, uint32_t,
                            const VkComputePipelineCreateInfo *info,
                            const VkAllocationCallbacks *allocator,
                            VkPipeline *pipeline) {
  VkComputePipelineCreateInfo plain = *info;
  auto *pin = findInChain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      std::exchange(plain.stage.pNext, nullptr),
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  pinnedSize = pin ? pin->requiredSubgroupSize : 0;
  wantedFullSubgroups =
      std::exchange(plain.stage.flags, 0) ==
      VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  return vkCreateComputePipelines(device, cache, 1, &plain, allocator,
                                  pipeline);
}

static PFN_vkVoidFunction lookUpInDevice(VkDevice device, const char *name) {
  if (name == std::string_view("vkCreateShaderModule"))
    return reinterpret_cast<PFN_vkVoidFunction>(misreportInKernel);
  if (name == std::string_view("vkCreateComputePipelines"))
    return reinterpret_cast<PFN_vkVoidFunction>(notePinning);
  return vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction lookUpMisreporting(VkInstance instance,
                                             const char *name) {
  if (name == std::string_view("vkGetDeviceProcAddr"))
    return reinterpret_cast<PFN_vkVoidFunction>(lookUpInDevice);
  if (name == std::string_view("vkGetPhysicalDeviceProperties2"))
    return reinterpret_cast<PFN_vkVoidFunction>(misreportProperties);
  return vkGetInstanceProcAddr(instance, name);
}

TEST(Misreporting, RefusesFullSubgroupsThatItCannotPin) {
  Application app;
  Device device = app.adopt(lookUpMisreporting);
  EXPECT_EQ(device.getInfo().maxSubgroupSize, 0u);
  EXPECT_FAILS(Call::create(device, loadKernels(), "lanes"), VYRE_UNSUPPORTED,
               "enable `subgroupSizeControl`");
}

TEST(Misreporting, PinsTheSizeIfItMay) {
  Application app;
  app.handles.subgroupSizeControl = true;
  Device device = app.adopt(lookUpMisreporting);
  prepare("lanes", device);
  EXPECT_EQ(pinnedSize, device.getInfo().subgroupSize);
  EXPECT_TRUE(wantedFullSubgroups);
}

TEST(Misreporting, GivesAWideShuffleItsResult) {
  Application app;
  Device device = app.adopt(lookUpMisreporting);
  Call call = prepare("butterfly", device);
  Buffer sums = upload(Words(32, 1), device);
  ASSERT_OK(call.setBuffer("arg0", sums));
  ASSERT_OK(call.setGrid(1));
  ASSERT_OK(call.run());
  EXPECT_EQ(download(sums), Words(32, 8));
}
