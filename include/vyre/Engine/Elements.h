//===- Elements.h - The type and shape of data outside the IR ---*- C++ -*-===//

#ifndef VYRE_ENGINE_ELEMENTS_H
#define VYRE_ENGINE_ELEMENTS_H

#include "vyre/runtime.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace vyre::engine {

/// Any value of a signed or an unsigned integer of 64 bits.
struct Integer {
  uint64_t getBits() const { return isNegative ? -magnitude : magnitude; }

  bool isNegative;
  uint64_t magnitude;
};

/// The type of one scalar.
struct Number {
  /// A signless integer takes values of either sign, and shows as unsigned.
  enum Kind { Bool, Signless, Unsigned, Signed, Float, BFloat };

  template <typename T>
    requires(std::is_integral_v<T> || std::is_same_v<T, float> ||
             std::is_same_v<T, double>)
  static constexpr Number of() {
    // Whether a plain `char` is signed depends on the host.
    return {std::is_same_v<T, bool>                           ? Bool
            : std::is_floating_point_v<T>                     ? Float
            : std::is_signed_v<T> && !std::is_same_v<T, char> ? Signed
                                                              : Unsigned,
            sizeof(T)};
  }

  bool isFloat() const { return kind == Float || kind == BFloat; }
  /// As a library op's `elementTypes` spell it.
  std::string getName() const;
  /// The same, but unsigned if it is signless.
  Number withDefaultSign() const {
    return {kind == Signless ? Unsigned : kind, size};
  }
  /// Not for a float.
  bool holds(Integer value) const;
  /// The value of bits that are zero-extended. Not for a float.
  Integer decode(uint64_t bits) const;
  /// Ends a sentence about a value that this type does not hold.
  std::string describeMisfit() const;

  /// These move a scalar's bits, zero-extended, from and to memory.
  uint64_t load(const char *place) const;
  void store(char *place, uint64_t bits) const;

  bool operator==(const Number &) const = default;

  Kind kind;
  uint32_t size;
};

/// One scalar of an element.
struct Field {
  /// The names of the structs' fields that lead to it. A vector's lanes share
  /// one path.
  std::vector<std::string> path;
  Number number;
  uint32_t offset;
};

struct ElementType {
  ElementType() = default;
  explicit ElementType(const VyreType &type);
  explicit ElementType(Number number);

  /// The type of its scalars, if they all have one and there is no padding.
  std::optional<Number> getNumber() const;
  bool isComplex() const { return spelling.starts_with("complex<"); }

  std::string spelling;
  /// In bytes, padding included.
  uint32_t size = 0;
  std::vector<Field> fields;
  /// It came as records, so it is saved so even if its scalars are all alike.
  bool isRecord = false;
};

/// Extents in elements, outermost first. Fewer than two mean a plain list.
using Shape = llvm::SmallVector<uint64_t, 2>;

/// It saturates.
uint64_t countElements(const Shape &shape);

} // namespace vyre::engine

#endif // VYRE_ENGINE_ELEMENTS_H
