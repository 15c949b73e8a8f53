//===- LibraryOpInfo.h - A library op, as tools see it ----------*- C++ -*-===//

#ifndef VYRE_DIALECT_LIBRARYOPINFO_H
#define VYRE_DIALECT_LIBRARYOPINFO_H

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vyre {

/// An operand, attribute or result of a library op.
struct Port {
  enum class Kind {
    /// A buffer operand.
    Input,
    /// A scalar operand, given when the op runs.
    Scalar,
    /// An attribute, given when the op is compiled: a Boolean, a choice, or
    /// text.
    Flag,
    /// A buffer result.
    Output,
  };

  Kind kind;
  std::string_view name;
  /// The scalar's or element's type, as the IR spells it, or `T`. Text is
  /// `string` or `strings`.
  std::string_view type;
  std::string_view summary;
  bool isOptional = false;
  /// What `vyre-run --op` gives the port when the user does not; may be empty.
  std::string_view commandLineDefault;
  /// A map can run inside the op's loads from it, or its stores to it.
  bool acceptsFusion = false;
  /// If there are any, a flag is one of these names, by default the first.
  std::vector<std::string_view> choices = {};

  bool isText() const { return type == "string" || isTextList(); }
  bool isTextList() const { return type == "strings"; }
};

/// The two words of a `status` result, when the first is not 0.
struct Failure {
  uint32_t code;
  uint32_t detail;
  /// The op's first input, if the caller has it.
  std::optional<std::span<const uint8_t>> input;
  /// Where that starts, if it is a piece of a stream.
  uint64_t base = 0;

  /// For a detail that is an offset in the input.
  std::string describeOffset() const {
    return " at offset " + std::to_string(base + detail);
  }
};

/// Generated from the op's ODS definition.
struct LibraryOpInfo {
  /// Without the `vyre.` prefix.
  std::string_view name;
  std::string_view summary;
  /// Markdown.
  std::string_view description;
  std::vector<Port> ports;
  /// Says what went wrong and where. Null if the op has no status.
  std::string (*explain)(const Failure &);
  /// What `T` can be, the default first. `u32` and `i32` are both the IR's i32;
  /// the second sets the op's flag `is_signed`, if it has one.
  std::vector<std::string_view> elementTypes;
  /// Such an op cannot run alone.
  bool takesRegions;
  /// Null unless the op can take its first input in pieces. Given bytes that
  /// more follow, it says how many make a piece. The pieces' outputs are then
  /// joined, unless the op has the ports `resume` and `partial`.
  size_t (*findCut)(std::span<const uint8_t> bytes);
};

} // namespace vyre

#endif // VYRE_DIALECT_LIBRARYOPINFO_H
