//===- PlanBuilder.h - Bundles made without the compiler --------*- C++ -*-===//

#ifndef VYRE_TEST_RUNTIME_PLANBUILDER_H
#define VYRE_TEST_RUNTIME_PLANBUILDER_H

#include "Bundle_generated.h"
#include "Format.h"
#include "Testing.h"

namespace vyre::test {

using Steps = std::vector<std::unique_ptr<fb::StepT>>;

/// Wraps serialised contents in the file's envelope.
std::vector<uint8_t> seal(std::span<const uint8_t> contents,
                          uint32_t version = format::bundleVersion);

/// Builds a bundle of one entry, "main", whose buffers and scalars are all i32.
/// Its kernels have no code, so plans that dispatch can be loaded but not run.
class PlanBuilder {
public:
  PlanBuilder();

  // These return an expression.
  uint32_t constant(uint64_t value) {
    return leaf(fb::Opcode::Constant, value);
  }
  uint32_t leaf(fb::Opcode opcode, uint64_t value);
  uint32_t apply(fb::Opcode opcode, uint32_t a, uint32_t b, uint32_t c = 0);
  uint32_t scalar(const std::string &name);
  uint32_t capacityOf(uint32_t slot) const {
    return entry.slots[slot].capacity();
  }

  // These return a slot.
  uint32_t scratch(uint32_t capacity);
  uint32_t input(const std::string &name) {
    return parameter(name, fb::ParameterKind::Input);
  }
  uint32_t state(const std::string &name) {
    return parameter(name, fb::ParameterKind::State);
  }
  uint32_t result(const std::string &name, uint32_t capacity,
                  int32_t lengthSlot = -1);

  fb::KernelT &kernel(const std::vector<fb::Access> &bindings = {});

  // These add a step to the innermost open repeat.
  void clear(uint32_t slot);
  void embed(uint32_t slot, std::vector<uint32_t> words);
  void copy(uint32_t source, uint32_t target);
  void swap(uint32_t first, uint32_t second);
  void require(uint32_t condition, const std::string &message);
  fb::DispatchT &dispatch(const Words &buffers);
  void beginRepeat(uint32_t count, uint32_t batch = 0, int32_t flag = -1);
  void endRepeat() { open.pop_back(); }

  std::vector<uint8_t> serializeContents() const;
  std::vector<uint8_t> serialize() const { return seal(serializeContents()); }
  StatusOr<Bundle> load() const { return Bundle::load(serialize()); }
  Call prepare(const Device &device = getDevice()) const {
    return must(Call::create(device, must(load()), "main"));
  }

  fb::ContentsT contents;
  fb::VariantT &variant;
  fb::EntryT &entry;

private:
  uint32_t parameter(const std::string &name, fb::ParameterKind kind);
  template <typename Action>
  Action &add();

  std::vector<Steps *> open;
};

} // namespace vyre::test

#endif // VYRE_TEST_RUNTIME_PLANBUILDER_H
