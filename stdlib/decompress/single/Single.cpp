//===- Single.cpp - One DEFLATE stream on the whole device ----------------===//

#include "Single.h"
#include "vyre/Blocks/Quads.h"

namespace vyre::decompress {

/// No block's header is longer.
constexpr uint32_t maxHeaderSize = 320;

namespace {
/// The state between two pieces: its tag, these words, the header of the block
/// that is being decoded, and the window.
enum StateWord : uint32_t {
  Phase = 1,
  Bit,
  HeaderBit,
  History,
  FollowsMember,
  OpenChecksum,
  OpenLength,
  NumWords
};
constexpr uint32_t headerStart = 4 * NumWords,
                   windowStart = headerStart + maxHeaderSize,
                   stateSize = windowStart + deflateWindow;

/// What comes before the input. Each function is for the body of a `launch`.
struct Past {
  std::function<Plan()> getPlan;
  std::function<OpenMember()> getMember;
  std::function<U32(U32 back)> recall;
};

struct Inflated {
  /// For the body of a `launch`. A paused stream has succeeded.
  Status judge() const;

  const SingleStream &stream;
  Array<U8> bytes;
  /// One element: the last segment's, with totals that count from the first.
  Array<Ending> ending;
  std::optional<CheckedMembers> checked;
};
} // namespace

static std::optional<Trailer> getTrailer(Wrapper wrapper) {
  if (wrapper == Wrapper::None)
    return std::nullopt;
  return wrapper == Wrapper::Gzip ? Trailer::ofGzip() : Trailer::ofZlib();
}

static SingleStream describe(Expansion &e, Wrapper wrapper,
                             const Array<U8> &data, uint32_t first) {
  // Chunks of the largest size have about one block each. A short input gets
  // shorter ones, so that it still has many.
  constexpr uint32_t leastChunkSize = 1024, mostChunkSize = 16 << 10,
                     wantedChunks = 1024;
  U64 size =
      min(max(data.capacity() / wantedChunks, leastChunkSize), mostChunkSize);
  // An offset in the output must not wrap when the window is added to it.
  U32 capacity = min(e.requiredScalar<U32>("capacity"), -2 * deflateWindow);
  return {wrapper,
          data,
          first,
          capacity,
          U32(size / leastChunkSize * leastChunkSize),
          std::nullopt};
}

static Past getEmptyPast(const SingleStream &stream) {
  return {[&] {
            uint32_t phase = stream.wrapper == Wrapper::None
                                 ? uint32_t(Inflater::BlockHeader)
                                 : Container::Header;
            return Plan{{stream.first, 0, phase, 0, 0}, 0, 0, 0, 0};
          },
          [&] {
            std::optional<Trailer> trailer = getTrailer(stream.wrapper);
            return OpenMember{trailer ? trailer->checksum.getInitial() : 0, 0};
          },
          [](U32) { return U32(0); }};
}

/// Gives the bounds of the segments' outputs, and the first ending that leads
/// to no further segment.
static std::pair<Array<U32>, Array<Ending>>
findEnd(Program &p, const Array<Plan> &plans, const Array<Ending> &endings) {
  Array<U32> note = p.alloc<U32>(1),
             bounds = p.alloc<U32>(plans.capacity() + 1, uninit);
  p.launchEach("inflate_last", plans.capacity(), [&](Kernel &k, U32 i) {
    Bool isLast = i < plans.read().length() &&
                  plans.read()[i].cursor.offset != nowhere &&
                  endings.read()[i].code != Joined;
    noteFirst(k, note.write(), 0, select(isLast, i, nowhere));
  });
  Array<Ending> total = p.alloc<Ending>(1, uninit);
  p.launchEach("inflate_bounds", bounds.capacity(), [&](Kernel &, U32 i) {
    U32 last = getFirst(note.read(), 0);
    Plan plan = plans.read()[last];
    Ending own = endings.read()[last];
    U32 length = plan.outputStart + own.length,
        history =
            select(own.history == nowhere,
                   min(plan.history + own.length, deflateWindow), own.history);
    bounds.write()[i] = select(i <= last, plans.read()[i].outputStart, length);
    total.write()[i] = Ending{own.code,       own.place, length,
                              own.numMembers, history,   own.cursor};
  });
  return {bounds, total};
}

static Inflated inflate(Expansion &e, const SingleStream &stream,
                        const Past &past) {
  constexpr uint32_t leastMemberSize = 20;
  U64 room = divideCeil(U64(stream.capacity), quadSize) * quadSize;
  MarkedBytes output = {e.alloc<U8>(room), e.alloc<U8>(room, uninit)};
  Array<Member> members =
      e.alloc<Member>(stream.wrapper == Wrapper::Gzip
                          ? stream.data.capacity() / leastMemberSize + 2
                          : 1,
                      uninit);

  Array<Plan> guesses = findSegments(e, stream, past.getPlan);
  Array<Plan> plans =
      chainSegments(e, guesses,
                    decodeSegments(e, stream, guesses, /*onlyMeasures=*/true,
                                   output, members));
  auto [bounds, ending] =
      findEnd(e, plans,
              decodeSegments(e, stream, plans, /*onlyMeasures=*/false, output,
                             members));
  resolveMarks(e, output, bounds, past.recall);

  output.bytes.setLength(
      computeWord(e, [&] { return ending.read()[0].length; }));
  std::optional<Trailer> trailer = getTrailer(stream.wrapper);
  if (!trailer)
    return {stream, output.bytes, ending, std::nullopt};
  members.setLength(
      computeWord(e, [&] { return ending.read()[0].numMembers; }));
  return {stream, output.bytes, ending,
          checkMembers(e, *trailer, stream.data, output.bytes, members,
                       past.getMember)};
}

Status Inflated::judge() const {
  Ending last = ending.read()[0];
  Status status = {select(last.code == Paused, U32(Success), last.code),
                   last.place};
  // Every member that was checked ends before any other fault.
  if (checked)
    status.failAt(getFirst(checked->fault.read(), 0), BadChecksum);
  return {status.code, subtractSaturating(status.detail, U32(stream.first))};
}

void replaceWithSingleStream(Expansion &e, Wrapper wrapper) {
  SingleStream stream = describe(e, wrapper, e.input<U8>("data"), 0);
  Inflated inflated = inflate(e, stream, getEmptyPast(stream));
  Array<U32> status = conclude(e, {&inflated.bytes}, [&] {
    Status verdict = inflated.judge();
    U32 length = inflated.ending.read()[0].length;
    return Verdict{
        {verdict.code, select(verdict.code == Success, length, verdict.detail)},
        length};
  });
  Array<U32> bounds = e.alloc<U32>(2, uninit);
  bounds.setLength(computeWord(
      e, [&] { return select(status.read()[0] == Success, U32(2), 0); }));
  e.launchEach("inflate_extent", 2, [&](Kernel &, U32 i) {
    bounds.write()[i] = i * status.read()[1];
  });
  e.replaceWith({inflated.bytes, bounds, status});
}

//===----------------------------------------------------------------------===//
// Pieces
//===----------------------------------------------------------------------===//

static Past readPast(const Piece &piece, const SingleStream &stream) {
  Past empty = getEmptyPast(stream);
  return {[=, &piece] {
            // The block's header has been put before the input.
            Cursor cursor = {maxHeaderSize, piece.readWord(Bit),
                             piece.readWord(Phase), 0,
                             piece.readWord(HeaderBit)};
            return select(piece.isResumed(),
                          Plan{cursor, 0, piece.readWord(History), 0,
                               piece.readWord(FollowsMember)},
                          empty.getPlan());
          },
          [=, &piece] {
            return select(piece.isResumed(),
                          OpenMember{piece.readWord(OpenChecksum),
                                     piece.readWord(OpenLength)},
                          empty.getMember());
          },
          [&piece](U32 back) {
            return U32(piece.resume.read()[stateSize - back]);
          }};
}

static Array<U8> writeState(const Piece &piece, const Inflated &inflated) {
  Expansion &e = piece.e;
  Array<U8> state = e.alloc<U8>(stateSize, uninit);
  auto getLast = [&] { return inflated.ending.read()[0]; };
  auto countNew = [&] { return min(getLast().length, deflateWindow); };
  copyRange(e, inflated.stream.data, state, maxHeaderSize, [&] {
    return Copy{getLast().cursor.headerOffset, headerStart, maxHeaderSize};
  });
  copyRange(e, piece.resume, state, deflateWindow, [&] {
    return Copy{windowStart + countNew(), windowStart,
                deflateWindow - countNew()};
  });
  copyRange(e, inflated.bytes, state, deflateWindow, [&] {
    return Copy{getLast().length - countNew(), stateSize - countNew(),
                countNew()};
  });
  e.launch({"inflate_state", {1}}, 1, [&](Kernel &) {
    Ending last = getLast();
    OpenMember open =
        inflated.checked ? inflated.checked->open.read()[0] : OpenMember();
    std::array<U32, NumWords> words = {
        piece.tag,
        last.cursor.phase,
        last.cursor.bit,
        last.cursor.headerBit,
        last.history,
        piece.readWord(FollowsMember) | U32(last.numMembers != 0),
        open.checksum,
        open.length};
    for (uint32_t i = 0; i < NumWords; ++i)
      state.write().storeWords(4 * i, words[i]);
  });
  return state;
}

void inflatePiece(const Piece &piece, Wrapper wrapper) {
  Expansion &e = piece.e;
  Array<U8> joined = e.alloc<U8>(maxHeaderSize + piece.data.capacity(), uninit);
  copyRange(e, piece.resume, joined, maxHeaderSize,
            [] { return Copy{headerStart, 0, maxHeaderSize}; });
  copyRange(e, piece.data, joined, piece.data.capacity(),
            [&] { return Copy{0, maxHeaderSize, piece.data.read().length()}; });
  joined.setLength(computeWord(
      e, [&] { return maxHeaderSize + piece.data.read().length(); }));

  SingleStream stream = describe(e, wrapper, joined, maxHeaderSize);
  stream.hasMoreInput = piece.hasMoreInput;
  Inflated inflated = inflate(e, stream, readPast(piece, stream));
  piece.replaceWith(inflated.bytes, writeState(piece, inflated), [&] {
    Ending last = inflated.ending.read()[0];
    return Piece::Result{inflated.judge(), last.code == Paused,
                         last.cursor.offset - maxHeaderSize, last.length,
                         stateSize};
  });
}

} // namespace vyre::decompress
