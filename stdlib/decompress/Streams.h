//===- Streams.h - Running a decoder on each stream -------------*- C++ -*-===//

#ifndef VYRE_STDLIB_DECOMPRESS_STREAMS_H
#define VYRE_STDLIB_DECOMPRESS_STREAMS_H

#include "Decoder.h"

namespace vyre::decompress {

/// The streams of one op, and where their decoders keep their results.
struct Decoding {
  /// The most streams, and the most bytes that each may give.
  U64 numStreams;
  U32 capacity;
  Array<U8> &bytes;
  Array<U32> &saved;
  const Array<U8> &data;

  /// The rest is for the body of a `launch`.
  std::function<U32()> countStreams;
  std::function<Stream(U32 index)> getStream;
  std::function<void(Decoder &, U32 index, Bool isFirstDispatch,
                     uint32_t numSteps)>
      run;
};

struct Format {
  std::string_view name;
  /// Runs every stream's decoder to its end, or until it pauses.
  void (*decode)(Expansion &, std::string_view name, const Decoding &);
  uint32_t savedWords = 32;
};

/// For a format whose decoder needs no other kernel.
template <typename Concrete>
void decodeWith(Expansion &e, std::string_view name, const Decoding &decoding) {
  runDecoders(e, name, decoding.numStreams, {decoding.bytes, decoding.saved},
              [&](Kernel &k, Bool isFirstDispatch, uint32_t numSteps) {
                U32 index = k.workgroupId();
                If(index >= decoding.countStreams(), [] { Return(); });
                Concrete decoder(k, decoding.getStream(index));
                decoding.run(decoder, index, isFirstDispatch, numSteps);
                return decoder.isRunning();
              });
}

/// The whole expansion of an op.
void replaceWithDecoder(Expansion &e, const Format &format);

} // namespace vyre::decompress

#endif // VYRE_STDLIB_DECOMPRESS_STREAMS_H
