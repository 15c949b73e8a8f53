//===- Streams.h - Elements on their way in and out -------------*- C++ -*-===//
//
// A kernel that reads through a Source and writes through a Sink can have
// element-wise functions applied in its registers. That is how maps are fused.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_STREAMS_H
#define VYRE_BLOCKS_STREAMS_H

#include "vyre/Builder/Builder.h"

namespace vyre::dsl {

/// Consecutive elements.
using Run = std::vector<Value>;

/// The fewest elements of this size that are a whole number of 128-bit
/// accesses.
uint32_t getWideRunLength(uint32_t elementSize);

/// Applies a mapping to whole buffers, in one kernel.
std::vector<AnyArray> mapArrays(Program &p, const Mapping &mapping);

/// Kernel code from an element and its index to another. It must not loop.
using Transform = std::function<Value(Value, U32 index)>;

/// Elements to read: a buffer's, or one result of a mapping.
class Source {
public:
  Source(const AnyArray &buffer);
  Source(Mapping mapping) : mapping(std::move(mapping)) {}
  /// A port that is a Vyre_FusingInput.
  static Source of(Expansion &e, std::string_view port);

  Type getElementType() const { return mapping.resultTypes[mapping.port]; }
  /// The source has as many elements as the shortest of these buffers.
  const std::vector<AnyArray> &getBuffers() const { return mapping.inputs; }
  U64 capacity() const;
  /// The elements after `transform`, which gives a `type`.
  Source map(Type type, const Transform &transform) const;

  /// The rest is for the body of a `launch`.
  U32 length() const { return readShortestLength(mapping.inputs); }
  /// A run from each of `starts`. Elements past the end have any value.
  std::vector<Run> load(std::span<const U32> starts, uint32_t count) const;
  Run loadRun(U32 start, uint32_t count) const {
    return load({&start, 1}, count).front();
  }
  Value operator[](U32 index) const { return loadRun(index, 1).front(); }

private:
  Mapping mapping;
};

/// Where elements go: to a new buffer, or through a mapping to new buffers.
class Sink {
public:
  /// A sink to a new buffer, with as many elements as `like` has.
  Sink(Program &p, Type element, const Source &like);
  /// A port that is a Vyre_FusingOutput. The op is then replaced with the
  /// sink's buffers.
  static Sink of(Expansion &e, std::string_view port, Type element,
                 const Source &like);

  const std::vector<AnyArray> &getBuffers() const { return outputs; }

  /// Has elements go through `transform` first.
  void prepend(Transform transform);

  /// For the body of a `launch`. Elements past the end are dropped.
  void store(U32 start, Run run);

private:
  /// Stored elements become input number `mapping.port` of the mapping, which
  /// `mapping.inputs` leaves out.
  Sink(Program &p, Mapping mapping, const Source &like);

  Mapping mapping;
  std::vector<AnyArray> outputs;
  Transform first;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_STREAMS_H
