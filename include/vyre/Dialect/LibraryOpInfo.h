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

  /// What a port is for, where its type does not say.
  enum class Role {
    /// Numbers, whose integers may be of either sign; or any other flag.
    Plain,
    /// Indices or offsets, which are never negative.
    Indices,
    /// Signed integers.
    Signed,
    /// Elements of `U`, a second type of any kind. The op moves them from an
    /// input to an output, and may compare their bits.
    Payload,
    /// An output of `T`, or of 64 bits if the `Widen` flag is set.
    Sum,
    /// An output of f32. It is of f64 if `T` is, or if `T` is an integer and
    /// the `Widen` flag is set.
    Moment,
    /// The bytes of a file, whatever that holds. As text, a set of bytes.
    Bytes,
    /// The elements of an array of bytes, or else the bytes of a file.
    Sample,
    /// The scalar that is the first input's last extent. The op transposes.
    Columns,
    /// The flag that makes `T` signed.
    Sign,
    /// The flag that makes a `Sum` or a `Moment` of integers 64 bits wide.
    Widen,
    /// The flag that makes an overflow an error. A caller whose data has a type
    /// sets it, unless its user asks to `wrap`.
    Checked,
    /// The scalar that bounds the op's outputs. If they need more, the status
    /// has the code `Failure::outputFull`.
    Capacity,
    /// The output of two words that says whether the op failed: see `Failure`.
    Status,
    /// The n + 1 indices that cut the first input into a batch of n items.
    Offsets,
    /// The n + 1 indices that cut the first output into a batch's n results.
    Bounds,
    /// The output that has a hash of each message, or a state to resume.
    Digest,
    /// The flag or the scalar that says that more of the first input follows in
    /// a later run. The `Digest` is then a state.
    Partial,
    /// The input that takes the state from a `Partial` run, and the output that
    /// gives it, if no other does.
    Resume,
    /// The flag that makes a search select lines. The first output then has the
    /// offsets of their ends, ascending, and perhaps with repeats.
    ByLine,
  };

  Kind kind;
  std::string_view name;
  /// The scalar's or element's type, as the IR spells it, or `T` or `U`. Text
  /// is `string` or `strings`.
  std::string_view type;
  std::string_view summary;
  bool isOptional = false;
  /// What the engine gives a flag when its caller does not; may be empty.
  std::string_view commandLineDefault;
  /// A map can run inside the op's loads from it, or its stores to it.
  bool acceptsFusion = false;
  /// If there are any, a flag is one of these names, by default the first.
  std::vector<std::string_view> choices = {};

  Role role = Role::Plain;
  /// If not 0, the elements of an input come in rows of this many.
  uint32_t rowLength = 0;
  /// For an empty input the op has only a placeholder to give.
  bool needsElement = false;
  /// The input whose shape an output has, if any.
  std::string_view shapedLike = {};
  /// The flag without which an output does not exist, if any.
  std::string_view enabledBy = {};

  /// Whether it is an output whose type depends on the `Widen` flag.
  bool isWidened() const { return role == Role::Sum || role == Role::Moment; }
  bool isText() const { return type == "string" || isTextList(); }
  bool isTextList() const { return type == "strings"; }
  bool holdsIndices() const {
    return role == Role::Indices || role == Role::Offsets;
  }
  /// Whether the elements are bytes that stand for no numbers.
  bool holdsBytes() const {
    return role == Role::Bytes || (role == Role::Resume && type == "i8");
  }
};

/// The two words of a `Status` output, when the first is not 0.
struct Failure {
  /// The one code that means the same for every op.
  static constexpr uint32_t outputFull = 5;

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
  /// The first port that has `role`, or null.
  const Port *findPort(Port::Role role) const {
    for (const Port &port : ports)
      if (port.role == role)
        return &port;
    return nullptr;
  }
  /// The port called `name`, or null.
  const Port *findPort(std::string_view name) const {
    for (const Port &port : ports)
      if (port.name == name)
        return &port;
    return nullptr;
  }

  /// The first port that holds `T`, and whose data so says what that is; or
  /// else the first of all.
  const Port &getTypedPort() const {
    for (const Port &port : ports)
      if (port.type == "T")
        return port;
    return ports.front();
  }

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
  /// joined, unless the op has a `Resume` port and a `Partial` flag.
  size_t (*findCut)(std::span<const uint8_t> bytes);
  /// For a decompressor, the bytes that its files may start with, in
  /// hexadecimal.
  std::vector<std::string_view> magics = {};
  /// For a decompressor, the op that takes one of its streams in pieces. That
  /// op's one choice is the last part of this op's name, and its detail is how
  /// many bytes of a piece it took.
  std::string_view pieceOp = {};
};

} // namespace vyre

#endif // VYRE_DIALECT_LIBRARYOPINFO_H
