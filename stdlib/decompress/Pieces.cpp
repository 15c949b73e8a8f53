//===- Pieces.cpp - A stream in several runs ------------------------------===//

#include "Expansions.h"
#include "Frames.h"
#include "single/Single.h"
#include "vyre/Blocks/Quads.h"
#include "llvm/Support/xxhash.h"

namespace vyre::decompress {

void copyRange(Program &p, const Array<U8> &source, Array<U8> &target, U64 most,
               const std::function<Copy()> &getCopy) {
  constexpr uint32_t copierSize = 256, tileSize = 16 * copierSize * quadSize;
  p.launch({"decompress_copy", {copierSize}}, divideCeil(most, tileSize),
           [&](Kernel &k) {
             Copy copy = getCopy();
             U32 skipped = k.workgroupId() * tileSize;
             copyBytes(k, source.read(), copy.from + skipped, target.write(),
                       Range{copy.to, copy.length}.slice(skipped, tileSize));
           });
}

static std::string_view getFormatName(const Expansion &e) {
  return e.choice("format").empty() ? "gzip" : e.choice("format");
}

Piece::Piece(Expansion &e)
    : e(e), data(e.input<U8>("data")),
      resume(e.anyInput("resume") ? e.input<U8>("resume") : e.alloc<U8>(0)),
      hasMoreInput(e.scalar<U32>("more").value_or(0) != 0),
      tag(llvm::xxh3_64bits(getFormatName(e))) {
  e.failIf(
      computeWord(e, [&] { return U32(isResumed() && readWord(0) != tag); }),
      "'resume' is no state of a stream of " + std::string(getFormatName(e)));
}

void Piece::replaceWith(Array<U8> bytes, Array<U8> state,
                        const std::function<Result()> &getResult) const {
  Array<U32> stateLength = computeWord(e, [&] {
    Result result = getResult();
    return select(result.isPaused && result.status.code == Success,
                  result.stateLength, 0);
  });
  Array<U32> length = e.alloc<U32>(1, uninit), status = e.alloc<U32>(2, uninit);
  e.launch({"status", {1}}, 1, [&](Kernel &) {
    Result result = getResult();
    U32 numTaken =
        select(result.isPaused, result.numTaken, data.read().length());
    Status{result.status.code, select(result.status.code == Success, numTaken,
                                      result.status.detail)}
        .report(status.write(), length.write(), result.length);
  });
  bytes.setLength(length);
  state.setLength(stateLength);
  e.replaceWith({bytes, state, status});
}

/// The state is the tag, the decoder's saved words, and its history. The
/// decoder writes after that history, in a buffer of its own.
static void decodeFrames(const Piece &piece, const Format &format) {
  Expansion &e = piece.e;
  uint32_t historyStart = 4 * (1 + format.savedWords);
  auto getOldHistory = [&] {
    return subtractSaturating(piece.resume.read().length(), U32(historyStart));
  };
  U32 capacity = e.requiredScalar<U32>("capacity");
  U64 room = piece.resume.capacity() + U64(capacity);
  Array<U8> work = e.alloc<U8>(divideCeil(room, quadSize) * quadSize);
  copyRange(e, piece.resume, work, piece.resume.capacity(),
            [&] { return Copy{historyStart, 0, getOldHistory()}; });
  Array<U32> saved = e.alloc<U32>(format.savedWords, uninit);
  e.launchEach("decompress_restore", format.savedWords, [&](Kernel &, U32 i) {
    saved.write()[i] = piece.readWord(1 + i);
  });

  auto getStream = [&](U32) {
    Bytes data = piece.data.read();
    return Stream{data,
                  {0, data.length()},
                  work.write(),
                  {0, getOldHistory() + capture(capacity)}};
  };
  auto run = [&](Decoder &decoder, U32, Bool isFirstDispatch,
                 uint32_t numSteps) {
    static_cast<FrameDecoder &>(decoder).piece = {capture(piece.hasMoreInput),
                                                  isFirstDispatch};
    decoder.run({saved.write(), 0, format.savedWords},
                !isFirstDispatch || piece.isResumed(), numSteps);
  };
  format.decode(e, format.name,
                {1, capacity, work, saved, piece.data, [] { return U32(1); },
                 getStream, run});

  auto getCount = [&] { return saved.read()[Decoder::SavedCount]; };
  auto getHistory = [&] { return saved.read()[FrameDecoder::savedHistory]; };
  Array<U8> bytes = e.alloc<U8>(U64(capacity), uninit),
            state = e.alloc<U8>(historyStart + room, uninit);
  copyRange(e, work, bytes, U64(capacity), [&] {
    return Copy{getOldHistory(), 0, getCount() - getOldHistory()};
  });
  copyRange(e, work, state, room, [&] {
    return Copy{getCount() - getHistory(), historyStart, getHistory()};
  });
  e.launchEach("decompress_save", historyStart / 4, [&](Kernel &, U32 i) {
    If(i < historyStart / 4, [&] {
      state.write().storeWords(4 * i,
                               select(i == 0, piece.tag, saved.read()[i - 1]));
    });
  });
  piece.replaceWith(bytes, state, [&] {
    U32 code = saved.read()[Decoder::SavedCode],
        place = saved.read()[Decoder::SavedPlace];
    return Piece::Result{{select(code == Paused, U32(Success), code), place},
                         code == Paused,
                         place,
                         getCount() - getOldHistory(),
                         historyStart + getHistory()};
  });
}

void expandPiece(Expansion &e) {
  Piece piece(e);
  std::string_view name = getFormatName(e);
  for (const Format &format : {getLz4Frames(), getSnappy(), getZstd()})
    if (format.name == name)
      return decodeFrames(piece, format);
  inflatePiece(piece, name == "gzip"   ? Wrapper::Gzip
                      : name == "zlib" ? Wrapper::Zlib
                                       : Wrapper::None);
}

} // namespace vyre::decompress
