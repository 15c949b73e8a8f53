//===- Segments.h - Scans and reductions of ranges --------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_SEGMENTS_H
#define VYRE_BLOCKS_SEGMENTS_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// The combination of each range that `offsets` bound. The work is spread over
/// the device whatever their lengths.
AnyArray reduceSegments(Program &p, const Source &values,
                        const Array<U32> &offsets, const Monoid &monoid);

/// A scan that starts afresh at each element that `offsets` name.
void scanSegments(Program &p, const Target &target, const Source &values,
                  const Array<U32> &offsets, const Monoid &monoid,
                  bool isExclusive, Sink &results);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SEGMENTS_H
