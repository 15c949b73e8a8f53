//===- Records.h - A buffer cut by offsets that must ascend -----*- C++ -*-===//

#ifndef VYRE_BLOCKS_RECORDS_H
#define VYRE_BLOCKS_RECORDS_H

#include "vyre/Blocks/Ranges.h"
#include "vyre/Blocks/Status.h"

namespace vyre::dsl {

/// The number of elements of `sorted` that are below `x`.
U32 countBelow(Input<U32> sorted, U32 x);

/// A buffer cut into consecutive records. They never overlap, so a record's
/// scratch can be indexed as its elements are. If an offset descends or is past
/// the end, there are no records.
struct Records {
  /// Without `offsets`, all of `data` is one record.
  static Records of(Program &p, const AnyArray &data,
                    const std::optional<AnyArray> &offsets);
  static Records of(Expansion &e, std::string_view data,
                    std::string_view offsets = "offsets") {
    return of(e, e.input(data), e.anyInput(offsets));
  }
  /// The message for a bad offset at `index` of the port `name`.
  static std::string explain(std::string_view name, uint32_t index);

  U64 capacity() const { return countRanges(offsets.capacity()); }

  /// A bit for each element and for the end, set where an offset points.
  Array<U32> markOffsets(Program &p) const;

  /// Launches an invocation for each record of up to `pieceSize` elements, and
  /// one for each piece of a longer one. `part` counts from the record's start.
  void forEachPiece(
      Program &p, std::string_view name,
      const std::function<void(Kernel &, U32 record, Range part)> &visit) const;
  static constexpr uint32_t pieceSize = 512;

  /// The rest is for the body of a `launch`.
  U32 count() const { return countRanges(offsets.read().length()); }
  Range operator[](U32 record) const {
    return Range::read(offsets.read(), record, UINT32_MAX);
  }
  /// From the start of the first to the end of the last.
  Range getSpan() const;
  /// The record that holds an element, or `nowhere`.
  U32 find(U32 element) const;
  /// The index of the first bad offset, or `nowhere`.
  U32 getFault() const { return getFirst(fault.read(), 0); }

  AnyArray data;
  Array<U32> offsets, fault;
};

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_RECORDS_H
