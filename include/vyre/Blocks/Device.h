//===- Device.h - Scans and reductions of a whole buffer --------*- C++ -*-===//

#ifndef VYRE_BLOCKS_DEVICE_H
#define VYRE_BLOCKS_DEVICE_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// Gives a buffer of one element: the combination of all of `values`, in order.
AnyArray reduceArray(Program &p, const Source &values, const Monoid &monoid);

/// The combination of the elements up to each one, or before it if
/// `isExclusive`. It reads and writes each element once.
void scanInto(Program &p, const Target &target, const Source &values,
              const Monoid &monoid, bool isExclusive, Sink &results);
AnyArray scanArray(Program &p, const Target &target, const Source &values,
                   const Monoid &monoid, bool isExclusive);

/// Gives each of `numPieces` pieces of work an invocation, and scans what
/// `summarize` gives for them. `visit` then gets the piece and the combination
/// of all earlier pieces' summaries. Both functions are also called for pieces
/// past the last.
void scanPieces(
    Program &p, const Target &target, std::string_view name, U64 numPieces,
    const Monoid &monoid, const std::function<Value(U32 piece)> &summarize,
    const std::function<void(Kernel &, U32 piece, Value before)> &visit);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_DEVICE_H
