//===- BundleTest.cpp - Loading and verifying bundles ---------------------===//

#include "PlanBuilder.h"

using namespace vyre;
using namespace vyre::test;
using fb::Opcode;

namespace {
/// A valid bundle that uses every table, for each test to break in one way.
class BundleTest : public testing::Test, public PlanBuilder {
protected:
  BundleTest()
      : code(kernel({fb::Access::Read, fb::Access::ReadWrite})),
        call(dispatch({in, out})) {
    beginRepeat(n, 1, spare);
    clear(spare);
    copy(in, spare);
    swap(spare, out);
    require(leaf(Opcode::Trip, 0), "unmet");
    endRepeat();
  }

  void expectMalformed(std::string_view part) {
    EXPECT_FAILS(load(), VYRE_INVALID_BUNDLE, part);
  }

  uint32_t in = input("in");
  uint32_t n = scalar("n");
  uint32_t spare = scratch(n);
  uint32_t out = result("out", n, spare);
  fb::KernelT &code;
  fb::DispatchT &call;
};
} // namespace

TEST_F(BundleTest, DescribesItsEntries) {
  entry.results[0]->status_of = "decode.test";
  entry.results[0]->status_input = 0;
  Bundle bundle = must(load());
  ASSERT_EQ(bundle.getEntries().size(), 1u);
  EXPECT_EQ(vyreBundleGetEntry(bundle.get(), 1), nullptr);
  const VyreEntry &signature = *bundle.getEntries()[0];
  EXPECT_STREQ(signature.name, "main");
  ASSERT_EQ(signature.parameterCount, 2u);
  EXPECT_EQ(signature.parameters[0]->kind, VYRE_PARAMETER_INPUT);
  EXPECT_STREQ(signature.parameters[1]->name, "n");
  EXPECT_EQ(signature.parameters[1]->kind, VYRE_PARAMETER_SCALAR);
  ASSERT_EQ(signature.resultCount, 1u);
  const VyreResult &status = *signature.results[0];
  EXPECT_STREQ(status.statusOf, "decode.test");
  EXPECT_EQ(status.statusInput, 0);
  EXPECT_STREQ(status.type->spelling, "i32");
  EXPECT_EQ(status.type->leaves[0]->kind, VYRE_SCALAR_INT32);
  EXPECT_EQ(status.type->leaves[0]->size, 4u);
}

TEST_F(BundleTest, LoadsFromAnyAddress) {
  std::vector<uint8_t> file = serialize();
  file.insert(file.begin(), 0);
  ASSERT_OK(Bundle::load(std::span(file).subspan(1)));
}

TEST_F(BundleTest, RefusesEveryTruncation) {
  std::vector<uint8_t> file = serialize();
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_FAILS(Bundle::load(std::vector(file.begin(), file.begin() + size)),
                 VYRE_INVALID_BUNDLE,
                 size < 8 ? "not a vyre bundle" : "truncated")
        << size;
}

TEST_F(BundleTest, RefusesAForeignFile) {
  EXPECT_FAILS(Bundle::load(std::vector<uint8_t>(100, 'x')),
               VYRE_INVALID_BUNDLE, "not a vyre bundle");
}

TEST_F(BundleTest, RefusesAnotherVersion) {
  EXPECT_FAILS(Bundle::load(seal(serializeContents(), 2)), VYRE_INVALID_BUNDLE,
               "format version is 2");
}

TEST_F(BundleTest, NoticesDamageToAnyByteOfTheContents) {
  std::vector<uint8_t> file = serialize();
  for (size_t i = file.size() - serializeContents().size(); i < file.size();
       ++i) {
    file[i] ^= 0x10;
    EXPECT_FAILS(Bundle::load(file), VYRE_INVALID_BUNDLE, "checksum") << i;
    file[i] ^= 0x10;
  }
}

// With a right checksum, only the verifiers stand in the way. The sanitizers
// make the most of this test.
TEST_F(BundleTest, SurvivesAnyChangedByteUnderARightChecksum) {
  std::vector<uint8_t> bytes = serializeContents();
  size_t refused = 0;
  for (uint8_t &byte : bytes)
    for (uint8_t change : {0x01, 0x04, 0x80, 0xff}) {
      byte ^= change;
      VyreStatus status = Bundle::load(seal(bytes)).getStatus().getCode();
      EXPECT_THAT(status, testing::AnyOf(VYRE_OK, VYRE_INVALID_BUNDLE));
      refused += status != VYRE_OK;
      byte ^= change;
    }
  EXPECT_GT(refused, bytes.size());
}

TEST_F(BundleTest, NestsRepeats256Deep) {
  for (unsigned depth = 0; depth < 256; ++depth)
    beginRepeat(n);
  require(leaf(Opcode::Trip, 255), "unmet");
  ASSERT_OK(load());
  beginRepeat(n);
  clear(spare);
  expectMalformed("repeats nest more than 256 deep");
  beginRepeat(n);
  beginRepeat(n);
  expectMalformed("nests too deeply");
}

TEST_F(BundleTest, RefusesVariantsThatDisagree) {
  contents.variants.push_back(std::make_unique<fb::VariantT>(variant));
  ASSERT_OK(load());
  entry.results[0]->name = "other";
  expectMalformed("variants have different entries");
}

/// A test that makes one change and expects a message.
#define REFUSES(name, change, message)                                         \
  TEST_F(BundleTest, Refuses##name) {                                          \
    change;                                                                    \
    expectMalformed(message);                                                  \
  }

// clang-format off
REFUSES(NoVariants, contents.variants.clear(), "no variants")
REFUSES(AnotherAbi, code.abi_version = 3, "kernel 'k': its ABI version is 3")
REFUSES(MissingPooled, code.pooled = {9}, "pooled binding 9 is out of range")
REFUSES(PooledTwice, code.pooled.assign(2, 0), "out of order")
REFUSES(LargeSpill, code.spills = true; code.scalar_words.assign(4096, 2), "it spills")
REFUSES(BadFormat, code.messages.emplace_back(new fb::MessageT)->text = "%n", "'%n' is not a conversion")
REFUSES(BadField, code.messages.emplace_back(new fb::MessageT)->fields.emplace_back(8, 8), "no known type")
REFUSES(ForeignCode, code.spirv[0] = 0, "not SPIR-V")
REFUSES(TwoExtents, code.workgroup_size.pop_back(), "three extents")
REFUSES(EmptyWorkgroup, code.workgroup_size[2] = 0, "workgroup is empty")
REFUSES(UnknownAccess, code.bindings.emplace_back(4, fb::Access{3}), "unknown access 3")
REFUSES(UnknownFeature, code.features = fb::Feature{1u << 20}, "unknown features")
REFUSES(UnknownLoops, code.loops = fb::Loops{3}, "unknown kind of loop")
REFUSES(WideScalar, code.scalar_words = {3}, "takes 3 words")
REFUSES(OddSubgroupSize, code.subgroup_size = 24, "power of two")
REFUSES(UnknownOpcode, leaf(Opcode{99}, 0), "unknown opcode 99")
REFUSES(LaterOperand, apply(Opcode::Add, 0, entry.expressions.size()), "operand")
REFUSES(BadThirdOperand, apply(Opcode::Select, 0, 0, 99), "operand 99")
REFUSES(MissingParameter, leaf(Opcode::Length, 1ull << 32), "parameter 4294967296")
REFUSES(LengthOfScalar, leaf(Opcode::Length, 1), "not a buffer")
REFUSES(BitsOfBuffer, leaf(Opcode::Scalar, 0), "not a scalar")
REFUSES(GridOfProgram, leaf(Opcode::Grid, 0), "only a bare kernel")
REFUSES(FourthAxis, entry.is_kernel = true; leaf(Opcode::Grid, 3), "axis 3")
REFUSES(TripOutsideRepeat, require(leaf(Opcode::Trip, 0), "x"), "outside its repeat")
REFUSES(VaryingCapacity, scratch(apply(Opcode::Add, n, leaf(Opcode::Trip, 0))), "outside its repeat")
REFUSES(MissingCapacity, scratch(99), "expression 99")
REFUSES(EmptyElements, entry.slots.emplace_back(0, n), "elements are empty")
REFUSES(RepeatedName, input("in"), "parameter 'in': the name is taken")
REFUSES(UnknownKind, entry.parameters[0]->kind = fb::ParameterKind{3}, "unknown kind of parameter")
REFUSES(UnknownScalar, entry.parameters[0]->type->leaves.emplace_back(0, fb::ScalarKind{9}), "unknown scalar kind")
REFUSES(StrayLeaf, entry.results[0]->type->leaves.emplace_back(1, fb::ScalarKind::Int32), "outside its type")
REFUSES(WrongElementSize, entry.results[0]->type->size = 8, "elements of 4 bytes, not 8")
REFUSES(SharedSlot, entry.results[0]->slot = in, "is shared")
REFUSES(MissingLengthSlot, entry.results[0]->length_slot = -2, "slot -2")
REFUSES(ScalarStatusInput, entry.results[0]->status_input = 1, "not a buffer")
REFUSES(MissingSlot, clear(3), "slot 3 is out of range")
REFUSES(ClearedInput, clear(in), "is an input")
REFUSES(UploadToInput, embed(in, {1}), "is an input")
REFUSES(CopyToInput, copy(out, in), "is an input")
REFUSES(SwappedInput, swap(out, in), "is an input")
REFUSES(WritableInput, call.buffers[1] = in, "is an input")
REFUSES(MissingKernel, call.kernel = 1, "kernel 1")
REFUSES(FlatGrid, call.grid.pop_back(), "three extents")
REFUSES(MissingBuffer, call.buffers.pop_back(), "kernel's signature")
REFUSES(SurplusScalar, call.scalars.push_back(n), "kernel's signature")
REFUSES(MissingIndirectSlot, call.indirect = 9, "slot 9")
REFUSES(FlagWithoutBatch, beginRepeat(n, 0, spare), "no batch")
// clang-format on
