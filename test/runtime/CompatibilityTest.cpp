//===- CompatibilityTest.cpp - Choosing a variant -------------------------===//

#include "Compatibility.h"
#include "PlanBuilder.h"

using namespace vyre;
using namespace vyre::test;

namespace {
/// One kernel, and a device with little more than Vulkan's minimums.
class Compatibility : public testing::Test, public PlanBuilder {
protected:
  Compatibility() {
    device.info.name = "Small";
    device.info.subgroupSize = 32;
    device.info.maxInvocations = 256;
    device.info.maxSharedBytes = 16384;
    device.info.maxStorageBuffers = 4;
    device.info.maxUniformBuffers = 2;
    device.info.maxPushConstantBytes = 128;
    device.limits.maxPerStageResources = 128;
    std::ranges::copy(Words{256, 256, 64},
                      device.limits.maxComputeWorkGroupSize);
  }

  /// The target of the variant that is chosen.
  StatusOr<std::string> select() {
    std::vector<uint8_t> bytes = serializeContents();
    VYRE_ASSIGN(auto chosen,
                rt::selectVariant(
                    *flatbuffers::GetRoot<fb::Contents>(bytes.data()), device));
    return chosen->target()->str();
  }
  void expectRefusal(std::string_view part) {
    EXPECT_FAILS(select(), VYRE_UNSUPPORTED, part);
  }

  fb::KernelT &code = kernel();
  rt::Capabilities device;
};
} // namespace

TEST_F(Compatibility, TakesTheFirstVariantThatFits) {
  contents.variants.push_back(std::make_unique<fb::VariantT>(variant));
  contents.variants[1]->target = "second";
  code.features = fb::Feature::Int64;
  EXPECT_EQ(must(select()), "second");
  device.info.features = VYRE_FEATURE_INT64;
  EXPECT_EQ(must(select()), "first");
}

TEST_F(Compatibility, NamesTheMissingFeature) {
  code.features = fb::Feature::Int64 | fb::Feature::Int8;
  device.info.features = VYRE_FEATURE_INT64;
  expectRefusal("Small cannot run the bundle: for target 'first', kernel 'k' "
                "needs 8-bit integers");
}

TEST_F(Compatibility, NeedsCheckedLoopsWhereTheyMayBeCut) {
  code.loops = fb::Loops::Unchecked;
  ASSERT_OK(select());
  device.info.cutsLoops = true;
  expectRefusal("--target portable+check_loops");
  code.loops = fb::Loops::Checked;
  ASSERT_OK(select());
}

TEST_F(Compatibility, CountsTheFaultFlagAsABuffer) {
  code.bindings.assign(4, {4, fb::Access::Read});
  code.bindings.resize(6, {4, fb::Access::Uniform});
  ASSERT_OK(select());
  code.loops = fb::Loops::Checked;
  expectRefusal("5 storage buffers, and the device's limit is 4");
}

TEST_F(Compatibility, ChecksPushConstants) {
  code.scalar_words.assign(13, 2);
  ASSERT_OK(select());
  code.loops = fb::Loops::Checked;
  expectRefusal("132 bytes of push constants");
}

TEST_F(Compatibility, ChecksTheWorkgroup) {
  code.workgroup_size = {16, 16, 2};
  expectRefusal("512 invocations");
  code.workgroup_size = {1, 1, 128};
  expectRefusal("128 invocations along z");
  code.workgroup_size = {16, 16, 1};
  code.shared_bytes = 16385;
  expectRefusal("16385 bytes of workgroup memory");
}

TEST_F(Compatibility, PinsOrRefusesASubgroupSize) {
  code.subgroup_size = 16;
  expectRefusal("subgroups of 16, and the device's have 32");
  device.subgroups = {true, true, 8, 32, 4};
  ASSERT_OK(select());
  code.subgroup_size = 8;
  expectRefusal("8 subgroups in a workgroup");
  code.subgroup_size = 64;
  expectRefusal("the device's have 8 to 32");
}

TEST_F(Compatibility, NeedsWholeSubgroupsAlongX) {
  code.workgroup_size = {16, 4, 1};
  ASSERT_OK(select());
  code.full_subgroups = true;
  expectRefusal("16, is not a multiple of the subgroup size, 32");
}

TEST(Lavapipe, CutsLoopsBeforeMesa26) {
  EXPECT_TRUE(rt::lavapipeCutsLoops("Mesa 22.3.6 (LLVM 15.0.6)"));
  EXPECT_TRUE(rt::lavapipeCutsLoops(""));
  EXPECT_FALSE(rt::lavapipeCutsLoops("Mesa 26.0.0-devel"));
  EXPECT_FALSE(rt::lavapipeCutsLoops("Mesa 100.1"));
}
