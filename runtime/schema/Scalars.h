//===- Scalars.h - The scalar types -----------------------------*- C++ -*-===//
//
// A new type takes a row here, and a name in Bundle.fbs, in runtime.h and in
// the engine's VyreDataType. Code that depends on more than a row says switches
// on the kind, with no default, so the C++ compiler's warnings then list what
// is left to do.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_RUNTIME_SCHEMA_SCALARS_H
#define VYRE_RUNTIME_SCHEMA_SCALARS_H

#include <cstdint>
#include <string_view>

namespace vyre::format {

/// Bundles store these numbers, so new ones go at the end.
enum class ScalarKind : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  Float32,
  Float16,
  BFloat16,
  Float64
};

enum class ScalarCategory { Boolean, Integer, Float };

struct ScalarType {
  ScalarKind kind;
  /// As the IR spells it.
  std::string_view name;
  ScalarCategory category;
  /// In bits.
  uint32_t width;

  /// In bytes of memory, which is also its alignment.
  constexpr uint32_t getSize() const { return (width + 7) / 8; }
  /// In the push constants.
  constexpr uint32_t getNumWords() const { return (width + 31) / 32; }
};

/// In the order of the kinds.
inline constexpr ScalarType scalarTypes[] = {
    {ScalarKind::Bool, "i1", ScalarCategory::Boolean, 1},
    {ScalarKind::Int8, "i8", ScalarCategory::Integer, 8},
    {ScalarKind::Int16, "i16", ScalarCategory::Integer, 16},
    {ScalarKind::Int32, "i32", ScalarCategory::Integer, 32},
    {ScalarKind::Int64, "i64", ScalarCategory::Integer, 64},
    {ScalarKind::Float32, "f32", ScalarCategory::Float, 32},
    {ScalarKind::Float16, "f16", ScalarCategory::Float, 16},
    {ScalarKind::BFloat16, "bf16", ScalarCategory::Float, 16},
    {ScalarKind::Float64, "f64", ScalarCategory::Float, 64},
};

/// Also takes the schema's and the C API's enums, which have the same numbers.
constexpr const ScalarType &getScalarType(auto kind) {
  return scalarTypes[static_cast<unsigned>(kind)];
}

} // namespace vyre::format

#endif // VYRE_RUNTIME_SCHEMA_SCALARS_H
