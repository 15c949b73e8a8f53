//===- Streams.h - Running a decoder on each stream -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_STREAMS_H
#define VYRE_STDLIB_DECOMPRESS_STREAMS_H

#include "Decoder.h"

namespace vyre::decompress {

struct Format {
  /// For one stream, in whole quads.
  U64 getScratchSize(U32 capacity) const;
  /// In the body of a `launch`, adds what this format asks for.
  void complete(Stream &stream, Expansion &e, Array<U8> &scratch,
                U32 scratchStart) const;

  std::string_view name;
  std::unique_ptr<Decoder> (*make)(Kernel &, const Stream &);
  uint32_t savedWords = 32;
  /// A stream gets no more bytes of scratch than it may give.
  uint32_t scratchSize = 0;
  bool takesDictionary = false;
};

template <typename Concrete>
std::unique_ptr<Decoder> construct(Kernel &k, const Stream &stream) {
  return std::make_unique<Concrete>(k, stream);
}

/// The whole expansion of an op.
void replaceWithDecoder(Expansion &e, const Format &format);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_STREAMS_H
