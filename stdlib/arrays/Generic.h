//===- Generic.h - Scans and reductions by any monoid -----------*- C++ -*-===//

#ifndef VYRE_STDLIB_ARRAYS_GENERIC_H
#define VYRE_STDLIB_ARRAYS_GENERIC_H

#include "vyre/Blocks/Monoid.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::arrays {

/// A scan or a reduction, by segments if the op has `offsets`. The scan also
/// obeys the op's flag `exclusive`.
void scanByPorts(dsl::Expansion &e, const dsl::Source &values,
                 const dsl::Monoid &monoid, dsl::Sink &results);
dsl::AnyArray reduceByPorts(dsl::Expansion &e, const dsl::Source &values,
                            const dsl::Monoid &monoid);

/// The op's name, as `vyre-run` has it, and then `text`.
std::string describeFault(const dsl::Expansion &e, std::string_view text);

} // namespace vyre::arrays

#endif // VYRE_STDLIB_ARRAYS_GENERIC_H
