//===- RadeonTest.cpp - The library stays in AMD's registers --------------===//
//
// Mesa's RADV compiles for a chip that RADV_FORCE_FAMILY names, with no
// hardware. It can run nothing, but it says what each kernel needs.
//
//===----------------------------------------------------------------------===//

#include "Bundle.h"
#include "Compatibility.h"
#include "DeviceList.h"
#include "vyre/Engine/DeviceTarget.h"
#include "vyre/Pipelines/Compiler.h"

#include <gtest/gtest.h>

#include <map>

using namespace vyre;
using rt::makeStruct;

namespace {
using Statistics = std::map<std::string, uint64_t>;

class Radeon : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override;
  void TearDown() override { vkDestroyDevice(device, nullptr); }
  /// Gives what the kernels of a bundle keep in memory, or else nothing.
  std::string findSpills(const BundleBytes &bytes);
  Statistics compile(const fb::Kernel &kernel);

  std::unique_ptr<rt::PhysicalDevice> chip;
  VkDevice device = VK_NULL_HANDLE;
  Target target;
  /// Many ops share kernels.
  std::set<std::vector<uint32_t>> compiled;
};
} // namespace

void Radeon::SetUp() {
  setenv("RADV_FORCE_FAMILY", GetParam(), /*overwrite=*/1);
  auto devices = rt::listDevices();
  ASSERT_TRUE(devices.ok()) << devices.getStatus().getMessage();
  chip = std::move(devices->front());
  ASSERT_TRUE(llvm::StringRef(chip->info.name).contains_insensitive(GetParam()))
      << chip->info.name;
  target = llvm::cantFail(engine::getTarget(chip->info, ""));

  // RADV compiles whatever the chip has, so no other feature is enabled.
  auto statistics = makeStruct<
      VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  statistics.pipelineExecutableInfo = VK_TRUE;
  const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  float priority = 1;
  auto queue = makeStruct<VkDeviceQueueCreateInfo>(
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = chip->queueFamily;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto info =
      makeStruct<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &statistics;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &extension;
  ASSERT_EQ(vkCreateDevice(chip->handle, &info, nullptr, &device), VK_SUCCESS);
}

static Statistics readStatistics(VkDevice device, VkPipeline pipeline) {
  auto read = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"));
  auto info = makeStruct<VkPipelineExecutableInfoKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR);
  info.pipeline = pipeline;
  uint32_t count = 0;
  read(device, &info, &count, nullptr);
  std::vector all(count,
                  makeStruct<VkPipelineExecutableStatisticKHR>(
                      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR));
  read(device, &info, &count, all.data());
  Statistics statistics;
  for (const VkPipelineExecutableStatisticKHR &one : all)
    statistics[one.name] = one.value.u64;
  return statistics;
}

Statistics Radeon::compile(const fb::Kernel &kernel) {
  format::PackedLayout packed = rt::getPackedLayout(kernel);
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (bool isUniform : packed.isUniform)
    bindings.push_back({uint32_t(bindings.size()),
                        isUniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                  : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                        1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  auto setInfo = makeStruct<VkDescriptorSetLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  setInfo.bindingCount = bindings.size();
  setInfo.pBindings = bindings.data();
  VkDescriptorSetLayout set = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateDescriptorSetLayout(device, &setInfo, nullptr, &set),
            VK_SUCCESS);

  VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                packed.getPushConstantBytes()};
  auto layout = makeStruct<VkPipelineLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  layout.setLayoutCount = layout.pushConstantRangeCount = 1;
  layout.pSetLayouts = &set;
  layout.pPushConstantRanges = &constants;
  auto code = makeStruct<VkShaderModuleCreateInfo>(
      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = kernel.spirv()->size() * sizeof(uint32_t);
  code.pCode = kernel.spirv()->data();
  auto info = makeStruct<VkComputePipelineCreateInfo>(
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.pName = kernel.name()->c_str();
  EXPECT_EQ(vkCreatePipelineLayout(device, &layout, nullptr, &info.layout),
            VK_SUCCESS);
  EXPECT_EQ(vkCreateShaderModule(device, &code, nullptr, &info.stage.module),
            VK_SUCCESS);

  auto pin = makeStruct<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  auto subgroups = rt::chooseSubgroups(kernel, *chip);
  EXPECT_TRUE(subgroups.ok()) << subgroups.getStatus().getMessage();
  if (subgroups.ok() && subgroups->size && chip->subgroups.canPin) {
    pin.requiredSubgroupSize = subgroups->size;
    info.stage.pNext = &pin;
  }

  VkPipeline pipeline = VK_NULL_HANDLE;
  EXPECT_EQ(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr,
                                     &pipeline),
            VK_SUCCESS);
  Statistics statistics =
      pipeline ? readStatistics(device, pipeline) : Statistics();
  vkDestroyPipeline(device, pipeline, nullptr);
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  vkDestroyPipelineLayout(device, info.layout, nullptr);
  vkDestroyDescriptorSetLayout(device, set, nullptr);
  return statistics;
}

std::string Radeon::findSpills(const BundleBytes &bytes) {
  auto bundle = rt::Bundle::load(bytes);
  if (!bundle.ok())
    return bundle.getStatus().getMessage();
  std::string found;
  const fb::Variant &variant = *(*bundle)->getContents().variants()->Get(0);
  for (const fb::Kernel *kernel : *variant.kernels()) {
    if (!compiled.emplace(kernel->spirv()->begin(), kernel->spirv()->end())
             .second)
      continue;
    Statistics statistics = compile(*kernel);
    for (const char *name : {"Spilled SGPRs", "Spilled VGPRs", "Scratch size"})
      if (!statistics.contains(name))
        found += rt::concat("no '", name, "' is reported; ");
      else if (statistics[name])
        found += rt::concat(kernel->name()->str(), ": ", name, " ",
                            statistics[name], "; ");
  }
  return found;
}

/// The op alone; with its optional operands; with each flag or choice that it
/// takes; and with each other element type.
static std::vector<OpConfiguration> vary(const LibraryOpInfo &op) {
  OpConfiguration plain;
  for (const Port &port : op.ports)
    if (port.isText())
      plain.texts[port.name] = {port.name == "rules" ? "$0" : "abcdef"};
  OpConfiguration full = plain;
  for (const Port &port : op.ports)
    // A batch cannot be resumed.
    if (port.isOptional && !port.isText() && port.kind != Port::Kind::Flag &&
        port.name != "resume")
      full.given.insert(port.name);
  std::vector<OpConfiguration> all = {plain};
  if (!full.given.empty())
    all.push_back(full);
  for (const Port &port : op.ports) {
    for (std::string_view choice : port.choices)
      all.emplace_back(plain).choices[port.name] = choice;
    if (port.kind != Port::Kind::Flag || port.isText() || !port.choices.empty())
      continue;
    OpConfiguration &flagged = all.emplace_back(plain);
    flagged.flags[port.name] = true;
    // Only a search by line comes in pieces.
    if (port.name == "partial" && op.findPort("by_line"))
      flagged.flags["by_line"] = true;
  }
  for (size_t i = 1; i < op.elementTypes.size(); ++i)
    all.emplace_back(plain).elementType = op.elementTypes[i];
  return all;
}

TEST_P(Radeon, KeepsTheLibraryInRegisters) {
  Compiler compiler;
  for (const LibraryOpInfo *op : compiler.getLibraryOps()) {
    if (op->takesRegions)
      continue;
    for (const OpConfiguration &configuration : vary(*op)) {
      llvm::Expected<BundleBytes> bytes =
          compiler.compile(*op, configuration, target);
      EXPECT_EQ(bytes ? findSpills(*bytes) : toString(bytes.takeError()), "")
          << op->name << " " << configuration.elementType;
    }
  }
  std::printf("%zu kernels\n", compiled.size());
}

TEST_P(Radeon, ReportsAnArrayInMemory) {
  llvm::Expected<BundleBytes> bytes = Compiler().compile(
      {R"(vyre.kernel @k(%out: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(64) {
            %i = vyre.global_id x
            %array = vyre.array uninit : !vyre.array<1000 x i32, private>
            vyre.store %n, %array[%i] : !vyre.array<1000 x i32, private>
            %x = vyre.load %array[%n] : !vyre.array<1000 x i32, private>
            vyre.store %x, %out[%i] : !vyre.buffer<i32, read_write>
          })",
       "array"},
      target);
  EXPECT_TRUE(findSpills(llvm::cantFail(std::move(bytes)))
                  .starts_with("k: Scratch size"));
}

INSTANTIATE_TEST_SUITE_P(RDNA, Radeon, testing::Values("navi21"));
INSTANTIATE_TEST_SUITE_P(GCN, Radeon, testing::Values("vega10"));
