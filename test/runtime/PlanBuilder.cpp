//===- PlanBuilder.cpp - Bundles made without the compiler ----------------===//

#include "PlanBuilder.h"

using namespace vyre;
using namespace vyre::test;

template <typename T>
static T &append(std::vector<std::unique_ptr<T>> &items) {
  return *items.emplace_back(std::make_unique<T>());
}

static std::unique_ptr<fb::ElementTypeT> makeWordType() {
  auto type = std::make_unique<fb::ElementTypeT>();
  type->spelling = "i32";
  type->size = 4;
  type->leaves = {{0, fb::ScalarKind::Int32}};
  return type;
}

static std::vector<uint8_t>
getBytes(const flatbuffers::FlatBufferBuilder &builder) {
  return {builder.GetBufferPointer(),
          builder.GetBufferPointer() + builder.GetSize()};
}

std::vector<uint8_t> test::seal(std::span<const uint8_t> contents,
                                uint32_t version) {
  flatbuffers::FlatBufferBuilder builder;
  builder.ForceVectorAlignment(contents.size(), 1, 8);
  auto bytes = builder.CreateVector(contents.data(), contents.size());
  fb::FinishBundleBuffer(
      builder,
      fb::CreateBundle(builder, version, format::checksum(contents), bytes));
  return getBytes(builder);
}

PlanBuilder::PlanBuilder()
    : variant(append(contents.variants)), entry(append(variant.entries)),
      open{&entry.steps} {
  variant.target = "first";
  entry.name = "main";
}

std::vector<uint8_t> PlanBuilder::serializeContents() const {
  flatbuffers::FlatBufferBuilder builder;
  builder.Finish(fb::Contents::Pack(builder, &contents));
  return getBytes(builder);
}

uint32_t PlanBuilder::leaf(fb::Opcode opcode, uint64_t value) {
  entry.expressions.emplace_back(value, 0, 0, 0, opcode);
  return entry.expressions.size() - 1;
}

uint32_t PlanBuilder::apply(fb::Opcode opcode, uint32_t a, uint32_t b,
                            uint32_t c) {
  entry.expressions.emplace_back(0, a, b, c, opcode);
  return entry.expressions.size() - 1;
}

uint32_t PlanBuilder::scalar(const std::string &name) {
  parameter(name, fb::ParameterKind::Scalar);
  return leaf(fb::Opcode::Scalar, entry.parameters.size() - 1);
}

uint32_t PlanBuilder::scratch(uint32_t capacity) {
  entry.slots.emplace_back(4, capacity);
  return entry.slots.size() - 1;
}

uint32_t PlanBuilder::parameter(const std::string &name,
                                fb::ParameterKind kind) {
  fb::ParameterT &parameter = append(entry.parameters);
  parameter.name = name;
  parameter.kind = kind;
  parameter.type = makeWordType();
  if (kind != fb::ParameterKind::Scalar)
    parameter.slot =
        scratch(leaf(fb::Opcode::Length, entry.parameters.size() - 1));
  return parameter.slot;
}

uint32_t PlanBuilder::result(const std::string &name, uint32_t capacity,
                             int32_t lengthSlot) {
  fb::ResultT &result = append(entry.results);
  result.name = name;
  result.type = makeWordType();
  result.length_slot = lengthSlot;
  return result.slot = scratch(capacity);
}

fb::KernelT &PlanBuilder::kernel(const std::vector<fb::Access> &bindings) {
  fb::KernelT &kernel = append(variant.kernels);
  kernel.name = "k";
  kernel.spirv = {0x07230203, 0, 0, 0, 0};
  kernel.abi_version = format::abiVersion;
  kernel.workgroup_size = {64, 1, 1};
  for (fb::Access access : bindings)
    kernel.bindings.emplace_back(4, access);
  return kernel;
}

template <typename Action>
Action &PlanBuilder::add() {
  fb::ActionUnion &action = append(*open.back()).action;
  action.Set(Action());
  return *static_cast<Action *>(action.value);
}

void PlanBuilder::clear(uint32_t slot) { add<fb::ClearT>().slot = slot; }

void PlanBuilder::embed(uint32_t slot, std::vector<uint32_t> words) {
  auto &step = add<fb::UploadT>();
  step.slot = slot;
  step.words = std::move(words);
}

void PlanBuilder::copy(uint32_t source, uint32_t target) {
  add<fb::CopyT>() = {{}, source, target};
}

void PlanBuilder::swap(uint32_t first, uint32_t second) {
  add<fb::SwapT>() = {{}, first, second};
}

void PlanBuilder::require(uint32_t condition, const std::string &message) {
  add<fb::RequireT>() = {{}, condition, message};
}

fb::DispatchT &PlanBuilder::dispatch(const Words &buffers) {
  auto &dispatch = add<fb::DispatchT>();
  dispatch.grid.assign(3, constant(1));
  dispatch.buffers = buffers;
  return dispatch;
}

void PlanBuilder::beginRepeat(uint32_t count, uint32_t batch, int32_t flag) {
  auto &repeat = add<fb::RepeatT>();
  repeat.count = count;
  repeat.batch = batch;
  repeat.flag = flag;
  open.push_back(&repeat.body);
}
