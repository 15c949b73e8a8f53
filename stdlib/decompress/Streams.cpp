//===- Streams.cpp - Running a decoder on each stream ---------------------===//

#include "Decoder.h"
#include "Expansions.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Quads.h"

#include "Quirks.h"

namespace vyre::decompress {

static U32 readSaved(const Array<U32> &saved, U32 stream, Decoder::Saved word) {
  return saved.read()[stream * Registers::capacity + uint32_t(word)];
}

/// Closes the gaps between the streams' outputs, which start `stride` apart.
static Array<U8> pack(Program &p, const Array<U8> &spread, U32 stride,
                      const Array<U32> &bounds) {
  constexpr uint32_t packWorkgroupSize = 256,
                     tileSize = 16 * packWorkgroupSize * quadSize;
  Array<U8> packed = p.alloc<U8>(spread.capacity(), uninit);
  U32 tilesEach = divideCeil(stride, tileSize);
  p.launch({"decompress_pack", {packWorkgroupSize}},
           countRanges(bounds.capacity()) * U64(tilesEach), [&](Kernel &k) {
             U32 stream = k.workgroupId() / capture(tilesEach),
                 skipped = k.workgroupId() % capture(tilesEach) * tileSize;
             Range to = Range::read(bounds.read(), stream, UINT32_MAX)
                            .slice(skipped, tileSize);
             copyBytes(k, spread.read(), stream * capture(stride) + skipped,
                       packed.write(), to);
           });
  return packed;
}

/// Gives the n + 1 bounds of the outputs, and notes the first stream that
/// failed.
static Array<U32> survey(Expansion &e, const Array<U32> &saved, U64 capacity,
                         const std::function<U32()> &countStreams,
                         Array<U32> &note) {
  Array<U32> bounds = e.alloc<U32>(capacity + 1, uninit);
  auto read = [&](U32 stream, Decoder::Saved word) {
    Var<U32> value;
    If(stream < countStreams(),
       [&] { value = readSaved(saved, stream, word); });
    return value.get();
  };
  scanPieces(
      e, e.getTarget(), "decompress_survey", capacity + 1,
      Monoid::sum(U32::getType()),
      [&](U32 stream) {
        return select(read(stream, Decoder::SavedCode) == Success,
                      read(stream, Decoder::SavedCount), 0)
            .toValue();
      },
      [&](Kernel &k, U32 stream, Value before) {
        bounds.write()[stream] = U32::fromValue(before);
        noteFirst(k, note.write(), 0,
                  select(read(stream, Decoder::SavedCode) == Success, nowhere,
                         stream));
      });
  return bounds;
}

void replaceWithDecoder(Expansion &e, std::string_view name,
                        const MakeDecoder &make) {
  Array<U8> data = e.input<U8>("data");
  Messages streams = Messages::of(e);
  U32 capacity = e.requiredScalar<U32>("capacity");
  // Each stream's output is padded to whole quads, so that a 128-bit load past
  // what it has written never touches another stream's.
  U64 roundedCapacity = divideCeil(U64(capacity), quadSize) * quadSize;
  U32 stride(roundedCapacity);
  Array<U8> bytes = e.alloc<U8>(streams.capacity * roundedCapacity);
  Array<U32> saved =
      e.alloc<U32>(streams.capacity * Registers::capacity, uninit);
  Array<U32> goesOn = e.alloc<U32>(1);
  // The steps in one dispatch, which write up to a few MiB. A driver that cuts
  // loops short allows far fewer.
  uint32_t numSteps = e.getTarget().heeds(format::Quirk::CutsLoops) ? 16 : 4096;
  e.repeat(UINT64_MAX, {.carry = {bytes, saved, goesOn}, .whileSet = &goesOn},
           [&](U64 trip) {
             Bool isResumed = trip != 0;
             goesOn = e.alloc<U32>(1);
             e.launch(
                 {name, {workgroupSize}}, streams.capacity, [&](Kernel &k) {
                   U32 stream = k.workgroupId();
                   If(stream >= streams.count(), [] { Return(); });
                   std::unique_ptr<Decoder> decoder =
                       make(k, data.read(), streams.get(stream), bytes.write(),
                            {stream * capture(stride), capture(capacity)});
                   decoder->run(saved.write(), stream * Registers::capacity,
                                capture(isResumed), numSteps);
                   If(k.localIndex() == 0 && decoder->isRunning(),
                      [&] { goesOn.write().atomicStore(0, 1); });
                 });
           });

  Array<U32> note = e.alloc<U32>(1);
  Array<U32> bounds = survey(e, saved, streams.capacity, streams.count, note);
  if (e.anyInput("offsets"))
    bytes = pack(e, bytes, stride, bounds);
  Array<U32> status = conclude(e, {&bytes}, [&] {
    U32 failed = getFirst(note.read(), 0),
        length = bounds.read()[streams.count()];
    Var<Status> verdict = Status{Success, length};
    If(failed != nowhere, [&] {
      verdict = Status{readSaved(saved, failed, Decoder::SavedCode),
                       readSaved(saved, failed, Decoder::SavedPlace)};
    });
    return Verdict{verdict, length};
  });
  bounds.setLength(computeWord(e, [&] {
    return select(status.read()[0] == Success, streams.count() + 1, 0);
  }));
  e.replaceWith({bytes, bounds, status});
}

std::string explain(const Failure &failure) {
  std::string place = failure.describeOffset();
  switch (failure.code) {
  case Truncated:
    return "the stream is cut short" + place;
  case BadData:
    return "the compressed data is damaged" + place;
  case BadHeader:
    return "no valid header" + place + ": this may be another format";
  case BadChecksum:
    return "the checksum or the length" + place + " does not match";
  case TrailingData:
    return "other data follows the stream" + place;
  default:
    return explainCommonCode(failure.code);
  }
}

} // namespace vyre::decompress
