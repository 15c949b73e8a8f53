//===- Streams.cpp - Running a decoder on each stream ---------------------===//

#include "Streams.h"
#include "Expansions.h"
#include "vyre/Blocks/Batch.h"
#include "vyre/Blocks/Device.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress {

using ReadSaved = std::function<U32(U32 stream, Decoder::Saved word)>;

/// Closes the gaps between the streams' outputs, which start `stride` apart.
/// Those before the first gap stay where they are. That is often all of them,
/// since data is usually compressed in chunks of one size.
static void pack(Program &p, Array<U8> &bytes, U32 stride,
                 const Array<U32> &bounds) {
  constexpr uint32_t packWorkgroupSize = 256,
                     tileSize = 16 * packWorkgroupSize * quadSize;
  U32 tilesEach = divideCeil(stride, tileSize);
  auto move = [&](const Array<U8> &source, Array<U8> &target, bool isSpread) {
    p.launch({"decompress_pack", {packWorkgroupSize}},
             countRanges(bounds.capacity()) * U64(tilesEach), [&](Kernel &k) {
               U32 stream = k.workgroupId() / capture(tilesEach),
                   skipped = k.workgroupId() % capture(tilesEach) * tileSize,
                   spreadStart = stream * capture(stride) + skipped;
               Range to = Range::read(bounds.read(), stream, UINT32_MAX)
                              .slice(skipped, tileSize);
               If(to.start == spreadStart, [] { Return(); });
               copyBytes(k, source.read(), isSpread ? spreadStart : to.start,
                         target.write(), to);
             });
  };
  Array<U8> moved = p.alloc<U8>(bytes.capacity(), uninit);
  move(bytes, moved, /*isSpread=*/true);
  move(moved, bytes, /*isSpread=*/false);
}

/// Gives the n + 1 bounds of the outputs, and notes the first stream that
/// failed.
static Array<U32> survey(Expansion &e, const ReadSaved &readSaved, U64 capacity,
                         const std::function<U32()> &countStreams,
                         Array<U32> &note) {
  Array<U32> bounds = e.alloc<U32>(capacity + 1, uninit);
  auto read = [&](U32 stream, Decoder::Saved word) {
    Var<U32> value;
    If(stream < countStreams(), [&] { value = readSaved(stream, word); });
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

void replaceWithDecoder(Expansion &e, const Format &format) {
  Array<U8> data = e.input<U8>("data");
  Messages streams = Messages::of(e);
  U32 capacity = e.requiredScalar<U32>("capacity");
  // Each stream's output is padded to whole quads, so that a 128-bit load past
  // what it has written never touches another stream's.
  U64 roundedCapacity = divideCeil(U64(capacity), quadSize) * quadSize;
  U32 stride(roundedCapacity);
  Array<U8> bytes = e.alloc<U8>(streams.capacity * roundedCapacity);
  Array<U32> saved = e.alloc<U32>(streams.capacity * format.savedWords, uninit);
  auto getStream = [&](U32 index) {
    return Stream{data.read(),
                  streams.get(index),
                  bytes.write(),
                  {index * capture(stride), capture(capacity)}};
  };
  auto run = [&](Decoder &decoder, U32 index, Bool isFirstDispatch,
                 uint32_t numSteps) {
    decoder.run({saved.write(), index * format.savedWords, format.savedWords},
                !isFirstDispatch, numSteps);
  };
  format.decode(e, format.name,
                {streams.capacity, capacity, bytes, saved, data, streams.count,
                 getStream, run});

  auto readSaved = [&](U32 stream, Decoder::Saved word) {
    return saved.read()[stream * format.savedWords + uint32_t(word)];
  };
  Array<U32> note = e.alloc<U32>(1);
  Array<U32> bounds =
      survey(e, readSaved, streams.capacity, streams.count, note);
  if (e.anyInput("offsets"))
    pack(e, bytes, stride, bounds);
  Array<U32> status = conclude(e, {&bytes}, [&] {
    U32 failed = getFirst(note.read(), 0),
        length = bounds.read()[streams.count()];
    Var<Status> verdict = Status{Success, length};
    If(failed != nowhere, [&] {
      verdict = Status{readSaved(failed, Decoder::SavedCode),
                       readSaved(failed, Decoder::SavedPlace)};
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
