//===- Select.h - Keeping some elements, in order ---------------*- C++ -*-===//

#ifndef VYRE_BLOCKS_SELECT_H
#define VYRE_BLOCKS_SELECT_H

#include "vyre/Blocks/Streams.h"

namespace vyre::dsl {

/// Gives a buffer of the values whose element of `keeps`, a U32, is 1. With
/// `wantsRest`, a second buffer has those whose element is 0. Each value is
/// read once.
std::vector<AnyArray> selectElements(Program &p, const Target &target,
                                     const Source &values, const Source &keeps,
                                     bool wantsRest);

/// Gives three buffers, of the values whose element of `classes`, a U32, is 0,
/// 1 and 2. The first place of any other class is noted in the word of `fault`.
std::vector<AnyArray> partitionInThree(Program &p, const Target &target,
                                       const Source &values,
                                       const Source &classes,
                                       Array<U32> &fault);

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_SELECT_H
