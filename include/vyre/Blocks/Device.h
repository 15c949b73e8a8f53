//===- Device.h - Scans and reductions of a whole buffer --------*- C++ -*-===//

#ifndef VYRE_BLOCKS_DEVICE_H
#define VYRE_BLOCKS_DEVICE_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// One element: the combination of all of `values`, in order.
AnyArray reduceArray(Program &p, const Source &values, const Monoid &monoid);

/// The combination of the elements up to each one, or before it if
/// `isExclusive`. It reads and writes each element once.
void scanInto(Program &p, const Target &target, const Source &values,
              const Monoid &monoid, bool isExclusive, Sink &results);
AnyArray scanArray(Program &p, const Target &target, const Source &values,
                   const Monoid &monoid, bool isExclusive);

/// A scan of what `summarize` computes for each piece of some work. An
/// invocation then visits its piece with the combination of those before. Both
/// are also called for pieces past the last.
void scanPieces(
    Program &p, const Target &target, std::string_view name, U64 numPieces,
    const Monoid &monoid, const std::function<Value(U32 piece)> &summarize,
    const std::function<void(Kernel &, U32 piece, Value before)> &visit);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_DEVICE_H
