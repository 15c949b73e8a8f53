//===- TargetSpec.cpp - Targets as text -----------------------------------===//

#include "vyre/Dialect/TargetSpec.h"

#include "Quirks.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace vyre;
using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

namespace {
template <typename T>
struct Setting {
  llvm::StringLiteral name;
  T Target::*member;
};
} // namespace

static constexpr Setting<bool> features[] = {
    {"int64", &Target::int64},
    {"int64_atomics", &Target::int64Atomics},
    {"int8", &Target::int8},
    {"int16", &Target::int16},
    {"float16", &Target::float16},
    {"float64", &Target::float64},
    {"float32_atomic_add", &Target::float32AtomicAdd},
    {"float64_atomic_add", &Target::float64AtomicAdd},
    {"float_controls", &Target::floatControls},
    {"fma", &Target::fma},
    {"matrices", &Target::matrices},
    {"subgroups", &Target::subgroups},
    {"uniform_control_flow", &Target::uniformControlFlow},
    {"check_loops", &Target::checkLoops},
    {"worst_schedule", &Target::worstSchedule},
};

static constexpr Setting<uint32_t> limits[] = {
    {"subgroup_size", &Target::subgroupSize},
    {"max_invocations", &Target::maxInvocations},
    {"max_shared_bytes", &Target::maxSharedBytes},
    {"max_storage_buffers", &Target::maxStorageBuffers},
    {"max_uniform_buffers", &Target::maxUniformBuffers},
    {"max_push_constant_bytes", &Target::maxPushConstantBytes},
};

static constexpr Target desktop = {.int64 = true,
                                   .int8 = true,
                                   .int16 = true,
                                   .floatControls = true,
                                   .maxInvocations = 1024,
                                   .maxSharedBytes = 32768,
                                   .maxStorageBuffers = 16};

/// Applies one `+feature`, `-feature` or `+limit=N`.
static Error applyChange(Target &target, char sign, StringRef change) {
  for (const Setting<bool> &feature : features) {
    if (change == feature.name) {
      target.*feature.member = sign == '+';
      return Error::success();
    }
  }
  auto [name, number] = change.split('=');
  for (const Setting<uint32_t> &limit : limits) {
    if (name != limit.name)
      continue;
    if (sign != '+' || number.getAsInteger(10, target.*limit.member))
      return createStringError("expected '+" + name + "=NUMBER' in the target");
    return Error::success();
  }
  auto getName = [](const auto &setting) { return StringRef(setting.name); };
  return createStringError(
      "unknown target setting '" + change + "': the features are " +
      llvm::join(llvm::map_range(features, getName), ", ") +
      "; the limits are " + llvm::join(llvm::map_range(limits, getName), ", "));
}

llvm::Expected<Target> vyre::parseTarget(StringRef spec) {
  auto takeWord = [&] {
    StringRef word = spec.substr(0, spec.find_first_of("+-"));
    spec = spec.drop_front(word.size());
    return word;
  };
  StringRef name = takeWord();
  if (name != "portable" && name != "desktop")
    return createStringError("unknown target '" + name +
                             "': the targets are portable and desktop");
  Target target = name == "desktop" ? desktop : Target();
  while (!spec.empty()) {
    char sign = spec.front();
    spec = spec.drop_front();
    if (Error error = applyChange(target, sign, takeWord()))
      return error;
  }
  if (target.int64Atomics && !target.int64)
    return createStringError("a target with int64_atomics needs int64");
  if (target.float16 && !(target.int16 && target.floatControls))
    return createStringError(
        "a target with float16 needs int16 and float_controls");
  if (target.float64 && !(target.int64 && target.floatControls))
    return createStringError(
        "a target with float64 needs int64 and float_controls");
  if (target.matrices && !target.float16)
    return createStringError("a target with matrices needs float16");
  if (target.float64AtomicAdd && !target.float64)
    return createStringError("a target with float64_atomic_add needs float64");
  if (target.subgroupSize > 128 ||
      (target.subgroupSize && !llvm::isPowerOf2_32(target.subgroupSize)))
    return createStringError("subgroup_size must be a power of two up to 128");
  return target;
}

std::string vyre::printTarget(const Target &target) {
  if (target == desktop)
    return "desktop";
  const Target portable;
  std::string spec = "portable";
  for (auto [name, member] : features)
    if (target.*member != portable.*member)
      spec += ((target.*member ? "+" : "-") + name).str();
  for (auto [name, member] : limits)
    if (target.*member != portable.*member)
      spec += ("+" + name + "=" + llvm::Twine(target.*member)).str();
  return spec;
}

Target vyre::intersectTargets(Target first, const Target &second) {
  if (first.subgroupSize != second.subgroupSize)
    first.subgroupSize = 0;
  for (auto [name, member] : features)
    first.*member &= second.*member;
  for (auto [name, member] : limits)
    first.*member = std::min(first.*member, second.*member);
  return first;
}

bool Target::heeds(format::Quirk quirk) const {
  switch (format::getInfo(quirk).heeded) {
  case format::Heeded::ForAll:
    return true;
  case format::Heeded::WithCheckLoops:
    return checkLoops;
  case format::Heeded::WithoutInt64:
    return !int64;
  case format::Heeded::ForNone:
    return false;
  }
  llvm_unreachable("an unknown set of targets");
}
