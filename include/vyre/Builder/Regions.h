//===- Regions.h - Library ops that take code -------------------*- C++ -*-===//
//
// The code may read and capture as a `launch` does.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BUILDER_REGIONS_H
#define VYRE_BUILDER_REGIONS_H

#include "vyre/Builder/Program.h"

namespace vyre::dsl {

using RegionCode = std::function<Value(std::span<const Value>)>;

/// A `vyre.map` with one result.
AnyArray mapElements(std::span<const AnyArray> inputs,
                     const RegionCode &function);

/// The op `name`, which is `scan` or `reduce`.
AnyArray combineElements(std::string_view name, const AnyArray &values,
                         const RegionCode &identity,
                         const RegionCode &combiner);

} // namespace vyre::dsl

#endif // VYRE_BUILDER_REGIONS_H
