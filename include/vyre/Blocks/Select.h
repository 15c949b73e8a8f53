//===- Select.h - Keeping some elements, in order ---------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_SELECT_H
#define VYRE_BLOCKS_SELECT_H

#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// The values at which `keeps`, of U32, is 1, and if `wantsRest` then those at
/// which it is 0. It reads each once.
std::vector<AnyArray> selectElements(Program &p, const Target &target,
                                     const Source &values, const Source &keeps,
                                     bool wantsRest);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SELECT_H
