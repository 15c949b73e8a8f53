//===- Verifier.cpp - The invariants of a bundle --------------------------===//

#include "Verifier.h"

#include "Compatibility.h"
#include "Expressions.h"
#include "Format.h"
#include "Scalars.h"

#include <bit>
#include <set>

using namespace vyre;
using namespace vyre::rt;
using flatbuffers::Offset;
using flatbuffers::Vector;

template <typename... Parts>
static Status require(bool condition, const Parts &...parts) {
  return condition ? Status() : fail(VYRE_INVALID_BUNDLE, parts...);
}

template <typename Enum>
static Status verifyEnum(Enum value, const char *what) {
  return require(value <= Enum::MAX, "unknown ", what, ' ',
                 static_cast<unsigned>(value));
}

static Status verifyIndex(int64_t index, size_t count, const char *what) {
  return require(index >= 0 && static_cast<size_t>(index) < count, what, ' ',
                 index, " is out of range");
}

/// Verifies each of `items`, whose names must differ, and locates any fault.
template <typename T, typename Verify>
static Status verifyNamed(const Vector<Offset<T>> &items, const char *what,
                          Verify verify) {
  std::set<std::string_view> names;
  for (const T *item : items) {
    std::string_view name = item->name()->c_str();
    Status status = names.insert(name).second
                        ? verify(*item)
                        : require(false, "the name is taken");
    VYRE_TRY(
        require(status.ok(), what, " '", name, "': ", status.getMessage()));
  }
  return {};
}

static Status verifyType(const fb::ElementType &type) {
  VYRE_TRY(require(type.leaves()->size(), "the type has no scalars"));
  VYRE_TRY(require(!type.is_signed() ||
                       type.is_signed()->size() == type.leaves()->size(),
                   "the type needs a sign for each scalar"));
  for (const fb::Leaf *leaf : *type.leaves()) {
    VYRE_TRY(verifyEnum(leaf->kind(), "scalar kind"));
    VYRE_TRY(require(uint64_t{leaf->offset()} +
                             format::getScalarType(leaf->kind()).getSize() <=
                         type.size(),
                     "a scalar lies outside its type"));
  }
  return {};
}

static Status verifyMessage(const fb::Message &message) {
  std::vector<format::Number> numbers = getNumbers(message);
  for (auto [width, fraction, bits] : numbers)
    // A float has a sign, and no more exponent than a double.
    VYRE_TRY(require(
        width >= 1 && width <= 64 &&
            (!fraction || (fraction + 2 <= width && width <= fraction + 12)),
        "a message has a value of no known type"));
  if (message.is_assertion())
    return {};
  std::string sample,
      problem = format::printFormatted(
          flatbuffers::GetStringView(message.text()), numbers, sample);
  return require(problem.empty(), "in a message, ", problem);
}

static Status verifyPacking(const fb::Kernel &kernel) {
  uint32_t least = 0;
  if (kernel.pooled()) {
    for (uint32_t member : *kernel.pooled()) {
      VYRE_TRY(
          verifyIndex(member, kernel.bindings()->size(), "pooled binding"));
      VYRE_TRY(require(member >= std::exchange(least, member + 1),
                       "the pooled bindings are out of order"));
    }
  }
  uint32_t spilled = getPackedLayout(kernel).getSpilledBytes();
  return require(spilled <= format::maxUniformBytes, "it spills ", spilled,
                 " bytes");
}

static Status verifyKernel(const fb::Kernel &kernel) {
  constexpr uint32_t spirvMagic = 0x07230203, spirvHeaderWords = 5;
  VYRE_TRY(require(kernel.abi_version() >= 1 &&
                       kernel.abi_version() <= format::abiVersion,
                   "its ABI version is ", kernel.abi_version(),
                   ", and this runtime's is ", format::abiVersion));
  VYRE_TRY(require(kernel.spirv()->size() >= spirvHeaderWords &&
                       kernel.spirv()->Get(0) == spirvMagic,
                   "the code is not SPIR-V"));
  VYRE_TRY(require(kernel.workgroup_size()->size() == 3,
                   "the workgroup size needs three extents"));
  for (uint32_t extent : *kernel.workgroup_size())
    VYRE_TRY(require(extent, "the workgroup is empty"));
  for (const fb::Binding *binding : *kernel.bindings()) {
    VYRE_TRY(verifyEnum(binding->access(), "access"));
    VYRE_TRY(
        require(binding->element_size(), "a binding's elements are empty"));
  }
  for (unsigned words : *kernel.scalar_words())
    VYRE_TRY(
        require(words == 1 || words == 2, "a scalar takes ", words, " words"));
  VYRE_TRY(require((kernel.features() & ~fb::Feature::ANY) == fb::Feature::NONE,
                   "unknown features"));
  VYRE_TRY(require(std::popcount(kernel.subgroup_size()) <= 1,
                   "the subgroup size is not a power of two"));
  if (kernel.messages())
    for (const fb::Message *message : *kernel.messages())
      VYRE_TRY(verifyMessage(*message));
  VYRE_TRY(verifyPacking(kernel));
  return verifyEnum(kernel.loops(), "kind of loop");
}

namespace {
class EntryVerifier {
public:
  EntryVerifier(const fb::Variant &variant, const fb::Entry &entry)
      : variant(variant), entry(entry),
        roles(entry.slots()->size(), Role::Scratch) {}

  Status verify();

private:
  enum class Role { Scratch, Input, Output };

  Status verifyExpression(const fb::Expr &expression);
  Status verifyParameter(const fb::Parameter &parameter);
  Status verifyResult(const fb::Result &result);
  Status verifySteps(const Vector<Offset<fb::Step>> &steps, unsigned depth);
  Status verifyStep(const fb::Step &step, unsigned depth);
  Status verifyDispatch(const fb::Dispatch &dispatch, unsigned depth);
  Status verifyRepeat(const fb::Repeat &repeat, unsigned depth);

  /// Checks the use of an expression inside `depth` repeats.
  Status verifyUse(uint32_t expression, unsigned depth);
  Status verifyParameterUse(uint64_t index, bool isScalar);
  Status verifySlot(int64_t slot) {
    return verifyIndex(slot, roles.size(), "slot");
  }
  Status verifyOptionalSlot(int32_t slot) {
    return slot == -1 ? Status() : verifySlot(slot);
  }
  Status verifyWrite(uint32_t slot);
  Status verifyElementSize(uint32_t slot, uint32_t size);
  Status claimSlot(uint32_t slot, const fb::ElementType &type, Role role);

  const fb::Variant &variant;
  const fb::Entry &entry;
  std::vector<Role> roles;
  /// For each expression, how many repeats must enclose its uses.
  std::vector<unsigned> depths;
};
} // namespace

Status EntryVerifier::verify() {
  // The FlatBuffers verifier only checks the alignment of a vector's length.
  VYRE_TRY(
      require(entry.expressions()->size() == 0 ||
                  reinterpret_cast<uintptr_t>(entry.expressions()->Data()) %
                          alignof(fb::Expr) ==
                      0,
              "the expressions are misaligned"));
  for (const fb::Expr *expression : *entry.expressions())
    VYRE_TRY(verifyExpression(*expression));
  for (const fb::Slot *slot : *entry.slots()) {
    VYRE_TRY(require(slot->element_size(), "a slot's elements are empty"));
    VYRE_TRY(verifyUse(slot->capacity(), 0));
  }
  VYRE_TRY(verifyNamed(*entry.parameters(), "parameter", [&](const auto &item) {
    return verifyParameter(item);
  }));
  VYRE_TRY(verifyNamed(*entry.results(), "result",
                       [&](const auto &item) { return verifyResult(item); }));
  return verifySteps(*entry.steps(), 0);
}

Status EntryVerifier::verifyParameterUse(uint64_t index, bool isScalar) {
  VYRE_TRY(verifyIndex(index, entry.parameters()->size(), "parameter"));
  fb::ParameterKind kind = entry.parameters()->Get(index)->kind();
  return require((kind == fb::ParameterKind::Scalar) == isScalar, "parameter ",
                 index, " is not a ", isScalar ? "scalar" : "buffer");
}

Status EntryVerifier::verifyExpression(const fb::Expr &expression) {
  fb::Opcode opcode = expression.opcode();
  VYRE_TRY(verifyEnum(opcode, "opcode"));
  unsigned depth = 0;
  if (opcode == fb::Opcode::Scalar || opcode == fb::Opcode::Length) {
    VYRE_TRY(
        verifyParameterUse(expression.value(), opcode == fb::Opcode::Scalar));
  } else if (opcode == fb::Opcode::Grid) {
    VYRE_TRY(require(entry.is_kernel(), "only a bare kernel is given a grid"));
    VYRE_TRY(verifyIndex(expression.value(), 3, "axis"));
  } else if (opcode == fb::Opcode::Trip) {
    VYRE_TRY(verifyIndex(expression.value(), maxRepeatDepth, "repeat depth"));
    depth = expression.value() + 1;
  }
  for (uint32_t operand : getOperands(expression)) {
    VYRE_TRY(verifyIndex(operand, depths.size(), "operand"));
    depth = std::max(depth, depths[operand]);
  }
  depths.push_back(depth);
  return {};
}

Status EntryVerifier::verifyUse(uint32_t expression, unsigned depth) {
  VYRE_TRY(verifyIndex(expression, depths.size(), "expression"));
  return require(depths[expression] <= depth, "expression ", expression,
                 " uses a trip number outside its repeat");
}

Status EntryVerifier::verifyWrite(uint32_t slot) {
  VYRE_TRY(verifySlot(slot));
  return require(roles[slot] != Role::Input, "slot ", slot,
                 " is an input, but is written");
}

Status EntryVerifier::verifyElementSize(uint32_t slot, uint32_t size) {
  VYRE_TRY(verifySlot(slot));
  uint32_t actual = entry.slots()->Get(slot)->element_size();
  return require(actual == size, "slot ", slot, " has elements of ", actual,
                 " bytes, not ", size);
}

Status EntryVerifier::claimSlot(uint32_t slot, const fb::ElementType &type,
                                Role role) {
  VYRE_TRY(verifyElementSize(slot, type.size()));
  return require(std::exchange(roles[slot], role) == Role::Scratch, "slot ",
                 slot, " is shared with another parameter or result");
}

Status EntryVerifier::verifyParameter(const fb::Parameter &parameter) {
  VYRE_TRY(verifyEnum(parameter.kind(), "kind of parameter"));
  VYRE_TRY(verifyType(*parameter.type()));
  if (parameter.kind() == fb::ParameterKind::Scalar)
    return require(parameter.type()->leaves()->size() == 1,
                   "a scalar has several fields");
  return claimSlot(parameter.slot(), *parameter.type(),
                   parameter.kind() == fb::ParameterKind::Input ? Role::Input
                                                                : Role::Output);
}

Status EntryVerifier::verifyResult(const fb::Result &result) {
  VYRE_TRY(verifyType(*result.type()));
  VYRE_TRY(claimSlot(result.slot(), *result.type(), Role::Output));
  if (result.status_input() != -1)
    VYRE_TRY(verifyParameterUse(result.status_input(), /*isScalar=*/false));
  return verifyOptionalSlot(result.length_slot());
}

Status EntryVerifier::verifySteps(const Vector<Offset<fb::Step>> &steps,
                                  unsigned depth) {
  for (const fb::Step *step : steps)
    VYRE_TRY(verifyStep(*step, depth));
  return {};
}

Status EntryVerifier::verifyStep(const fb::Step &step, unsigned depth) {
  if (const fb::Clear *clear = step.action_as_Clear())
    return verifyWrite(clear->slot());
  if (const fb::Upload *upload = step.action_as_Upload())
    return verifyWrite(upload->slot());
  if (const fb::Copy *copy = step.action_as_Copy()) {
    VYRE_TRY(verifyWrite(copy->target()));
    return verifyElementSize(
        copy->source(), entry.slots()->Get(copy->target())->element_size());
  }
  if (const fb::Swap *swap = step.action_as_Swap()) {
    VYRE_TRY(verifyWrite(swap->first()));
    VYRE_TRY(verifyWrite(swap->second()));
    return verifyElementSize(
        swap->first(), entry.slots()->Get(swap->second())->element_size());
  }
  if (const fb::Require *requirement = step.action_as_Require())
    return verifyUse(requirement->condition(), depth);
  if (const fb::FailIf *check = step.action_as_FailIf())
    return verifyElementSize(check->flag(), sizeof(uint32_t));
  if (const fb::Dispatch *dispatch = step.action_as_Dispatch())
    return verifyDispatch(*dispatch, depth);
  if (const fb::Repeat *repeat = step.action_as_Repeat())
    return verifyRepeat(*repeat, depth);
  return require(false, "unknown action ",
                 static_cast<unsigned>(step.action_type()));
}

Status EntryVerifier::verifyDispatch(const fb::Dispatch &dispatch,
                                     unsigned depth) {
  VYRE_TRY(verifyIndex(dispatch.kernel(), variant.kernels()->size(), "kernel"));
  const fb::Kernel &kernel = *variant.kernels()->Get(dispatch.kernel());
  VYRE_TRY(require(dispatch.grid()->size() == 3, "a grid needs three extents"));
  VYRE_TRY(
      require(dispatch.buffers()->size() == kernel.bindings()->size() &&
                  dispatch.scalars()->size() == kernel.scalar_words()->size(),
              "a dispatch does not match its kernel's signature"));
  for (const auto *expressions : {dispatch.grid(), dispatch.scalars()})
    for (uint32_t expression : *expressions)
      VYRE_TRY(verifyUse(expression, depth));
  for (uint32_t i = 0; i < kernel.bindings()->size(); ++i) {
    const fb::Binding &binding = *kernel.bindings()->Get(i);
    uint32_t slot = dispatch.buffers()->Get(i);
    VYRE_TRY(verifySlot(slot));
    // A kernel may take each of its caller's records as several elements.
    if (entry.slots()->Get(slot)->element_size() % binding.element_size() ||
        !entry.is_kernel())
      VYRE_TRY(verifyElementSize(slot, binding.element_size()));
    if (binding.access() == fb::Access::ReadWrite)
      VYRE_TRY(verifyWrite(slot));
  }
  return verifyOptionalSlot(dispatch.indirect());
}

Status EntryVerifier::verifyRepeat(const fb::Repeat &repeat, unsigned depth) {
  VYRE_TRY(require(depth < maxRepeatDepth, "repeats nest more than ",
                   maxRepeatDepth, " deep"));
  VYRE_TRY(verifyUse(repeat.count(), depth));
  VYRE_TRY(verifyOptionalSlot(repeat.flag()));
  VYRE_TRY(require(repeat.flag() == -1 || repeat.batch(),
                   "a repeat has a flag but no batch"));
  return verifySteps(*repeat.body(), depth + 1);
}

/// Spells all that the variants must agree on.
static std::string getSignatures(const fb::Variant &variant) {
  std::ostringstream os;
  auto printPort = [&](const auto &port) {
    os << '\n' << port.name()->c_str() << ':' << port.type()->size();
    for (const fb::Leaf *leaf : *port.type()->leaves())
      os << ',' << fb::EnumNameScalarKind(leaf->kind()) << '@'
         << leaf->offset();
  };
  for (const fb::Entry *entry : *variant.entries()) {
    os << "\n@" << entry->name()->c_str() << ' ' << entry->is_kernel();
    for (const fb::Parameter *parameter : *entry->parameters()) {
      printPort(*parameter);
      os << ' ' << fb::EnumNameParameterKind(parameter->kind());
    }
    for (const fb::Result *result : *entry->results()) {
      printPort(*result);
      os << ' ' << result->status_input()
         << flatbuffers::GetCstring(result->status_of());
    }
  }
  return os.str();
}

Status rt::verifyContents(const fb::Contents &contents) {
  VYRE_TRY(require(contents.variants()->size(), "it has no variants"));
  std::optional<std::string> expected;
  for (const fb::Variant *variant : *contents.variants()) {
    VYRE_TRY(verifyNamed(*variant->kernels(), "kernel", verifyKernel));
    VYRE_TRY(
        verifyNamed(*variant->entries(), "entry", [&](const fb::Entry &entry) {
          return EntryVerifier(*variant, entry).verify();
        }));
    std::string signatures = getSignatures(*variant);
    VYRE_TRY(require(!expected || signatures == *expected,
                     "its variants have different entries"));
    expected = std::move(signatures);
  }
  return {};
}
