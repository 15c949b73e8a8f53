//===- ContentHash.h - XXH64 of a frame, as it is written -------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_ZSTD_CONTENTHASH_H
#define VYRE_STDLIB_DECOMPRESS_ZSTD_CONTENTHASH_H

#include "../Decoder.h"

namespace vyre::decompress::zstd {

/// The whole workgroup calls each function, with a barrier between them. Four
/// invocations keep a lane each.
class ContentHash {
public:
  static constexpr uint32_t numLanes = 4, stripeSize = 8 * numLanes;

  ContentHash(Kernel &k, Registers &registers)
      : k(k), lanes(registers.addArray(2 * numLanes)) {}

  void reset();
  /// Takes the whole stripes of `piece`.
  void absorb(Bytes bytes, Range piece, Buffer<U32> scratch);
  /// The hash's low word. The `total` bytes end at `end`, and their whole
  /// stripes have been absorbed.
  U32 finish(Bytes bytes, U32 end, U64 total) const;

private:
  U64 load(U32 lane) const;
  void store(U64 value);

  Kernel &k;
  Buffer<U32> lanes;
};

} // namespace vyre::decompress::zstd

#endif // VYRE_STDLIB_DECOMPRESS_ZSTD_CONTENTHASH_H
