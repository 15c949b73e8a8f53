//===- Quirks.h - Where drivers depart from Vulkan --------------*- C++ -*-===//
//
// The one place that says which driver has which quirk. docs/drivers.md says
// what each one is, and what is done about it.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_QUIRKS_H
#define VYRE_RUNTIME_SCHEMA_QUIRKS_H

#include <cstdint>
#include <string_view>

namespace vyre::format {

/// One device may match several of these.
enum class Driver : uint8_t {
  Lavapipe,
  /// Before Mesa 26.
  OldLavapipe,
  /// With more than 8 lanes.
  WideLavapipe,
  SwiftShader,
  Nvidia,
};

enum class Quirk : uint8_t {
  CutsLoops,
  LosesLoopValues,
  RunsMissingLanes,
  MisnumbersSubgroups,
  MiscomparesExtendedIntegers,
  IgnoresFloatControls,
  OverrunsOnLateUniforms,
  LosesDeepNesting,
  CrashesOnMixedWidths,
  CompilesBranchesSlowly,
  FoldsSignedAsUnsigned,
  LoadsPastGuards,
  ZeroesLoopLoads,
  HoistsLoadsOverStores,
  SkipsNarrowing,
  FusesMultiplyAdd,
};

/// The targets for which the compiler works round a quirk. A bundle can meet
/// any driver, so only a target that rules the driver out may do without.
enum class Heeded : uint8_t {
  ForAll,
  /// The driver refuses a kernel with loops that was compiled for another.
  WithCheckLoops,
  /// The driver lacks `int64`.
  WithoutInt64,
  /// The runtime alone deals with it.
  ForNone,
};

struct QuirkInfo {
  Quirk quirk;
  std::string_view name;
  Driver driver;
  Heeded heeded;
};

// clang-format off
inline constexpr QuirkInfo quirks[] = {
  {Quirk::CutsLoops,                    "cuts_loops",                     Driver::OldLavapipe,   Heeded::WithCheckLoops},
  {Quirk::LosesLoopValues,              "loses_loop_values",              Driver::OldLavapipe,   Heeded::WithCheckLoops},
  {Quirk::RunsMissingLanes,             "runs_missing_lanes",             Driver::OldLavapipe,   Heeded::WithCheckLoops},
  {Quirk::MisnumbersSubgroups,          "misnumbers_subgroups",           Driver::OldLavapipe,   Heeded::WithCheckLoops},
  {Quirk::MiscomparesExtendedIntegers,  "miscompares_extended_integers",  Driver::OldLavapipe,   Heeded::ForAll},
  {Quirk::IgnoresFloatControls,         "ignores_float_controls",         Driver::OldLavapipe,   Heeded::ForAll},
  {Quirk::OverrunsOnLateUniforms,       "overruns_on_late_uniforms",      Driver::OldLavapipe,   Heeded::ForAll},
  {Quirk::LosesDeepNesting,             "loses_deep_nesting",             Driver::Lavapipe,      Heeded::ForAll},
  {Quirk::CrashesOnMixedWidths,         "crashes_on_mixed_widths",        Driver::WideLavapipe,  Heeded::ForNone},
  {Quirk::CompilesBranchesSlowly,       "compiles_branches_slowly",       Driver::SwiftShader,   Heeded::WithoutInt64},
  {Quirk::FoldsSignedAsUnsigned,        "folds_signed_as_unsigned",       Driver::SwiftShader,   Heeded::ForAll},
  {Quirk::LoadsPastGuards,              "loads_past_guards",              Driver::SwiftShader,   Heeded::ForNone},
  {Quirk::ZeroesLoopLoads,              "zeroes_loop_loads",              Driver::SwiftShader,   Heeded::WithoutInt64},
  {Quirk::HoistsLoadsOverStores,        "hoists_loads_over_stores",       Driver::Nvidia,        Heeded::ForAll},
  {Quirk::SkipsNarrowing,               "skips_narrowing",                Driver::Nvidia,        Heeded::ForAll},
  {Quirk::FusesMultiplyAdd,             "fuses_multiply_add",             Driver::Nvidia,        Heeded::ForNone},
};
// clang-format on

constexpr const QuirkInfo &getInfo(Quirk quirk) {
  return quirks[static_cast<unsigned>(quirk)];
}

static_assert(
    [] {
      for (const QuirkInfo &info : quirks)
        if (&info != &getInfo(info.quirk))
          return false;
      return true;
    }(),
    "the table must be in the order of the enum");

/// With `LosesDeepNesting`, the most branches, and the most loops, that may be
/// open at once. A loop's exit is a branch.
constexpr uint32_t maxSafeNesting = 80;

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_QUIRKS_H
