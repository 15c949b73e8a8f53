//===- Quads.h - Visiting bytes sixteen at a time ---------------*- C++ -*-===//
//
// A quad is the bytes of one 128-bit load.
//
//===----------------------------------------------------------------------===//

#ifndef VYRE_BLOCKS_QUADS_H
#define VYRE_BLOCKS_QUADS_H

#include "vyre/Blocks/Ranges.h"

namespace vyre::dsl {

constexpr uint32_t quadSize = 16;

/// Receives the quad at `offset` in each of the buffers.
using QuadVisitor = std::function<void(std::span<const U32x4>, U32 offset)>;

/// The number of workgroups of 256 to launch for `forEachQuad` over `capacity`
/// bytes. It is enough to fill a device, yet so few that every subgroup can
/// afford a final atomic on the same word.
U64 coverQuads(U64 capacity, uint32_t maxWorkgroups = 4096);

/// Divides the quads that start below `length` among all invocations of the
/// grid. Each invocation visits its quads in order. Bytes past the end of a
/// buffer are 0.
void forEachQuad(Kernel &k, std::span<const Bytes> buffers, U32 length,
                 const QuadVisitor &visit);

/// The little-endian word at any offset.
U32 loadUnaligned(Bytes data, U32 offset);

/// Has a workgroup fill a range of `target` from offset `from` of `source`, in
/// 128-bit accesses whatever their alignments.
void copyBytes(Kernel &k, Bytes source, U32 from, Buffer<U8> target, Range to);

/// Adds up `x` over a subgroup's active lanes, into one word.
void addAcrossLanes(Kernel &k, Buffer<U32> sums, U32 index, U32 x);

/// Copies a table to workgroup memory, where lookups are fastest. It ends with
/// a barrier.
template <std::ranges::contiguous_range Range>
auto shareTable(Kernel &k, const Range &values) {
  auto table = k.table(values);
  using T = typename decltype(table)::ElementType;
  Buffer<T> shared = k.shared<T>(std::size(values), uninit);
  for (uint32_t first = 0; first < std::size(values);
       first += k.getNumInvocations()) {
    U32 index = first + k.localIndex();
    shared[index] = table[index];
  }
  k.barrier(Ordered::Workgroup);
  return Input<T>(shared);
}

} // namespace vyre::dsl

#endif // VYRE_BLOCKS_QUADS_H
