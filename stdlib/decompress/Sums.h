//===- Sums.h - The checksum of what a decoder has written ------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_SUMS_H
#define VYRE_STDLIB_DECOMPRESS_SUMS_H

#include "Decoder.h"
#include "vyre/Blocks/Checksum.h"

namespace vyre::decompress {

/// Extends `checksum` over some more of the output, from the offset `summed`,
/// with a part for each invocation. Gives whether it has reached the end.
inline Bool sumOutput(Kernel &k, const Writer &out, const Checksum &kind,
                      Var<U32> &summed, Var<U32> &checksum) {
  constexpr uint32_t partSize = 512;
  Buffer<Checksum::Part> parts =
      k.shared<Checksum::Part>(workgroupSize, uninit);
  Range piece =
      Range{out.room.start, out.count}.slice(summed, workgroupSize * partSize);
  Range mine = piece.slice(k.localIndex() * partSize, partSize);
  parts[k.localIndex()] = Checksum::Part{kind.sumAlone(out.bytes, mine),
                                         kind.getSpan(k, mine.length)};
  k.barrier(Ordered::Workgroup);
  For(0, divideCeil(piece.length, partSize), [&](U32 i) {
    checksum = kind.append(checksum, k.assumeUniform(parts[i]));
  });
  summed += piece.length;
  return summed.get() >= out.count;
}

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_SUMS_H
