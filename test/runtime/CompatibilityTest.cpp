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
    dispatch({});
    device.info.name = "Small";
    device.info.subgroupSize = 32;
    device.setSubgroupControl({.minSize = 32, .maxSize = 32});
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
    VYRE_ASSIGN(
        auto chosen,
        rt::selectVariant(*flatbuffers::GetRoot<fb::Contents>(bytes.data()), 0,
                          device));
    return chosen->target()->str();
  }
  uint32_t chooseSize() {
    std::vector<uint8_t> bytes = serializeContents();
    const auto *stored = flatbuffers::GetRoot<fb::Contents>(bytes.data());
    return must(rt::chooseSubgroups(
                    *stored->variants()->Get(0)->kernels()->Get(0), device))
        .size;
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

TEST_F(Compatibility, PassesOverTheKernelsOfOtherEntries) {
  kernel().features = fb::Feature::Int64;
  ASSERT_OK(select());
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
  device.drivers = {format::Driver::OldLavapipe};
  expectRefusal("--target portable+check_loops");
  code.loops = fb::Loops::Checked;
  ASSERT_OK(select());
}

TEST_F(Compatibility, RefusesANestThatTheDriverWouldLose) {
  constexpr uint32_t selectionMerge = 3 << 16 | 247, label = 2 << 16 | 248;
  auto addNest = [&](uint32_t depth) {
    for (uint32_t id = 1; id <= depth; ++id)
      code.spirv.insert(code.spirv.end(), {selectionMerge, id, 0});
    for (uint32_t id = depth; id >= 1; --id)
      code.spirv.insert(code.spirv.end(), {label, id});
  };
  device.drivers = {format::Driver::Lavapipe};
  addNest(80);
  addNest(80);
  ASSERT_OK(select());
  addNest(81);
  expectRefusal("nests 81 branches or loops");
  device.drivers = {};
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
  device.setSubgroupControl({true, true, 8, 32, 4});
  EXPECT_EQ(chooseSize(), 16u);
  code.subgroup_size = 8;
  expectRefusal("needs subgroups of 8");
  code.subgroup_size = 64;
  expectRefusal("the device's have 8 to 32");
}

TEST_F(Compatibility, NeedsWholeSubgroupsAlongX) {
  code.workgroup_size = {16, 4, 1};
  ASSERT_OK(select());
  code.full_subgroups = true;
  expectRefusal(
      "divide its workgroup size along x, 16, and the device's have 32");
}

TEST_F(Compatibility, PicksAnySizeThatFits) {
  device.info.subgroupSize = 64;
  device.setSubgroupControl({true, true, 32, 64, 32});
  code.full_subgroups = true;
  EXPECT_EQ(chooseSize(), 64u);
  code.workgroup_size = {32, 1, 1};
  EXPECT_EQ(chooseSize(), 32u);

  device.info.subgroupSize = 32;
  code.full_subgroups = false;
  code.min_subgroup_size = 64;
  EXPECT_EQ(chooseSize(), 64u);
  code.min_subgroup_size = 128;
  expectRefusal("subgroups of at least 128, and the device's have 32 to 64");
}

TEST_F(Compatibility, TrustsNoSizeThatMayVary) {
  code.min_subgroup_size = 16;
  for (rt::SubgroupControl control : {rt::SubgroupControl{},
                                      {false, false, 8, 32, 0},
                                      {true, false, 16, 16, 0}}) {
    device.setSubgroupControl(control);
    expectRefusal("may run fewer lanes than it reports");
  }
  // Asking for full subgroups also fixes their size.
  device.setSubgroupControl({true, false, 8, 32, 0});
  EXPECT_EQ(chooseSize(), 32u);
  code.workgroup_size = {48, 1, 1};
  expectRefusal("must divide its workgroup size along x, 48");
  code.min_subgroup_size = 0;
  EXPECT_EQ(chooseSize(), 0u);
}

TEST_F(Compatibility, RefusesSubgroupsThatTheDriverWouldMisnumber) {
  constexpr uint32_t decorate = 4 << 16 | 71, builtIn = 11, subgroupId = 40;
  device.drivers = {format::Driver::OldLavapipe};
  code.workgroup_size = {16, 4, 1};
  ASSERT_OK(select());
  code.spirv.insert(code.spirv.end(), {decorate, 1, builtIn, subgroupId});
  expectRefusal("which this driver misnumbers");
  code.workgroup_size = {32, 4, 1};
  ASSERT_OK(select());
}

TEST(Drivers, AreToldApart) {
  using enum format::Driver;
  using testing::ElementsAre;
  auto identify = [](std::string_view release, uint32_t lanes) {
    return rt::identifyDriver({}, "llvmpipe (LLVM 15.0.6)", release, lanes);
  };
  EXPECT_THAT(identify("Mesa 22.3.6 (LLVM 15.0.6)", 8),
              ElementsAre(Lavapipe, OldLavapipe));
  EXPECT_THAT(identify("", 8), ElementsAre(Lavapipe, OldLavapipe));
  EXPECT_THAT(identify("Mesa 26.0.0-devel", 8), ElementsAre(Lavapipe));
  EXPECT_THAT(identify("Mesa 100.1", 16), ElementsAre(Lavapipe, WideLavapipe));
  EXPECT_THAT(
      rt::identifyDriver(VK_DRIVER_ID_MESA_RADV, "AMD", "Mesa 22.3.6", 64),
      ElementsAre());
}
