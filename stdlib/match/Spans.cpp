//===- Spans.cpp - Leftmost-first matches that do not overlap -------------===//
//
// The backward automaton runs over the reversed text as any other does, and
// leaves for each quad its state and the positions at which a match may start.
// Positions and quads count from the text's end, so going forwards, they
// descend.
//
// An invocation then takes each segment forwards. It skips the quads in which
// nothing starts, and works out the states within the others again. A match may
// be under way where a segment begins, at any node that is viable there. So a
// segment is also tried from each of those, until it falls into step with the
// try from none, and the maps from entry to exit are composed.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"
#include "Chunks.h"
#include "Expansions.h"
#include "SpanMarks.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

#include "Quirks.h"

namespace vyre::match {

using automata::SpanFinder;

ReversedText::ReversedText(Program &p, const Array<U8> &text)
    : bytes(p.alloc<U8>(divideCeil(text.capacity(), quadSize) * quadSize,
                        uninit)) {
  p.launchEach(
      "spans_reverse", bytes.capacity() / quadSize, [&](Kernel &, U32 quad) {
        If(quad >= divideCeil(text.read().length(), quadSize),
           [] { Return(); });
        // Before the text's start, offsets wrap to where there are only zeros.
        U32 end = text.read().length() - quad * quadSize;
        std::vector<U32> words;
        for (uint32_t i = 0; i <= 4; ++i)
          words.push_back(text.read().loadWords<U32>((end & ~3U) - 4 * i));
        bytes.write().storeWords(
            quad * quadSize, U32x4::generate([&](unsigned i) {
              return swapBytes(shiftAcross(words[i + 1], words[i], 8 * end));
            }));
      });
  bytes.setLength(computeWord(p, [&] { return text.read().length(); }));
}

Spans::Spans(Program &p, U64 capacity)
    : starts(p.alloc<U32>(capacity, uninit)),
      ends(p.alloc<U32>(capacity, uninit)), ids(p.alloc<U32>(capacity, uninit)),
      count(p.alloc<U32>(1)) {}

namespace {
/// What a walk tells its caller. A decoy's matches are left out.
struct Visitor {
  std::function<void(U32 offset)> start = [](U32) {};
  std::function<void(U32 offset, U32 id)> end = [](U32, U32) {};
  /// It is told the node after each quad that was not skipped, and may `Break`.
  std::function<void(U32 quad, U32 node)> leave = [](U32, U32) {};
};

class SpanSearch {
public:
  SpanSearch(Expansion &e, const Array<U8> &text, const SpanFinder &finder);
  void appendTo(Spans &spans);

private:
  /// Gives the number of each segment's first node. It leaves in `counts` the
  /// matches that start in each, if it has none.
  Array<U32> findEntries(Array<U32> &counts);

  /// The rest is for the body of a `launch`. Segments count forwards.
  U32 getLength() const { return text.read().length(); }
  U32 getLastSegment() const { return getLength() / quadSize / segmentQuads; }
  Range getQuads(U32 segment) const {
    return Range{0, getLength() / quadSize + 1}.slice(
        (getLastSegment() - segment) * segmentQuads, segmentQuads);
  }
  U32 getState(U32 quad) const { return marks.read()[quad] >> 16; }
  U32 getEntry(U32 segment, U32 number) const {
    return table.getNode(getState(getQuads(segment).getEnd()), number);
  }
  U32 getExit(U32 segment, U32 node) const {
    return table.getNumber(getState(getQuads(segment).start), node);
  }
  /// Gives the node that reads the segment's last byte, if a match does.
  U32 walk(Kernel &k, U32 segment, U32 firstNode, const Visitor &visitor) const;
  void walkQuad(Kernel &k, U32 quad, Var<U32> &node,
                const Visitor &visitor) const;

  Expansion &e;
  Array<U8> text;
  SpanTable table;
  uint32_t segmentQuads;
  U64 numSegments;
  Array<U32> marks;
};
} // namespace

/// Segments grow with the number of tries, which keeps both their work and
/// their scratch in proportion to the text.
static uint32_t chooseSegmentSize(const Target &target, uint32_t width) {
  constexpr uint32_t bytesPerTry = 64;
  return std::min(bytesPerTry * width,
                  target.heeds(format::Quirk::CutsLoops) ? 1U << 10 : 1U << 14);
}

SpanSearch::SpanSearch(Expansion &e, const Array<U8> &text,
                       const SpanFinder &finder)
    : e(e), text(text), table(e, finder),
      segmentQuads(chooseSegmentSize(e.getTarget(), table.width) / quadSize),
      numSegments(text.capacity() / quadSize / segmentQuads + 1),
      marks(markQuads(e, table, text)) {}

void SpanSearch::walkQuad(Kernel &k, U32 quad, Var<U32> &node,
                          const Visitor &visitor) const {
  // For each position, its state, and above that the byte before it.
  Buffer<U32> positions = k.local<U32>(quadSize, uninit);
  U32x4 bytes = text.read().loadWords(quad * quadSize);
  U32 mark = marks.read()[quad], step = mark >> 16;
  for (uint32_t i = 0; i < quadSize; ++i) {
    U32 byte = getByte(bytes[i / 4], i % 4);
    positions[i] = table.backward.getState(step) | byte << 16;
    step = table.backward.follow(step, table.backward.classify(byte));
  }

  U32 lastOffset = getLength() - quad * quadSize;
  Var<U32> numLeft = min(lastOffset, quadSize - 1) + 1;
  Loop([&] {
    numLeft =
        select(node == SpanFinder::noChoice,
               32 - leadingZeros(mark & getLowMask(numLeft.get())), numLeft);
    If(numLeft == 0, [] { Break(); });
    numLeft -= 1;
    U32 offset = lastOffset - numLeft, position = positions[numLeft],
        state = position & 0xffff;
    U32 kind = table.getKindBefore(
        select(offset == 0, Table::numBytes, position >> 16));
    auto isShown = [](U32 choice) {
      return (choice & SpanFinder::isSilent) == 0;
    };
    Var<U32> choice;
    If(node != SpanFinder::noChoice,
       [&] { choice = table.chooseNext(node, state, kind); });
    Bool hasEnded = choice >= SpanFinder::endsMatch;
    If(hasEnded && isShown(choice),
       [&] { visitor.end(offset, choice - SpanFinder::endsMatch); });
    If(hasEnded || node == SpanFinder::noChoice, [&] {
      choice = table.chooseStart(state, kind);
      Bool isEmpty = choice >= SpanFinder::endsMatch;
      If(choice != SpanFinder::noChoice && isShown(choice) &&
             !(isEmpty && hasEnded),
         [&] {
           visitor.start(offset);
           If(isEmpty,
              [&] { visitor.end(offset, choice - SpanFinder::endsMatch); });
         });
      choice =
          select(isEmpty, SpanFinder::noChoice, choice & ~SpanFinder::isSilent);
    });
    node = choice;
  });
}

// Skipping is a loop of its own, so that the lanes of a subgroup come to the
// quads that need work together.
U32 SpanSearch::walk(Kernel &k, U32 segment, U32 firstNode,
                     const Visitor &visitor) const {
  Range quads = getQuads(segment);
  Var<U32> node = firstNode, end = quads.getEnd();
  Loop([&] {
    While(
        [&] {
          return node == SpanFinder::noChoice && end > quads.start &&
                 (marks.read()[end - 1] & 0xffff) == 0;
        },
        [&] { end -= 1; });
    If(end == quads.start, [] { Break(); });
    end -= 1;
    walkQuad(k, end, node, visitor);
    visitor.leave(end, node);
  });
  return node;
}

Array<U32> SpanSearch::findEntries(Array<U32> &counts) {
  Array<U32> passed = e.alloc<U32>(marks.capacity()),
             exits = e.alloc<U32>(numSegments, uninit);
  e.launchEach("spans_try", numSegments, [&](Kernel &k, U32 segment) {
    If(segment > getLastSegment(), [] { Return(); });
    Var<U32> count;
    U32 last = walk(
        k, segment, SpanFinder::noChoice,
        {.start = [&](U32) { count += 1; },
         .leave = [&](U32 quad, U32 node) { passed.write()[quad] = node; }});
    counts.write()[segment] = count;
    exits.write()[segment] = getExit(segment, last);
  });

  Array<U32> maps = e.alloc<U32>(numSegments * table.width);
  e.launchEach("spans_map", maps.capacity(), [&](Kernel &k, U32 i) {
    U32 segment = i / table.width, number = i % table.width;
    If(segment > getLastSegment(), [] { Return(); });
    Var<U32> exit = exits.read()[segment];
    If(segment != 0 && number != 0, [&] {
      If(number > table.countViable(getState(getQuads(segment).getEnd())),
         [] { Return(); });
      Var<Bool> isInStep = false;
      U32 last = walk(k, segment, getEntry(segment, number),
                      {.leave = [&](U32 quad, U32 node) {
                        isInStep = node == passed.read()[quad];
                        If(isInStep, [] { Break(); });
                      }});
      If(!isInStep.get(), [&] { exit = getExit(segment, last); });
    });
    maps.write()[i] = exit;
  });
  return composeMaps(e, maps, numSegments, table.width, /*start=*/0);
}

void SpanSearch::appendTo(Spans &spans) {
  Array<U32> counts = e.alloc<U32>(numSegments), entries = findEntries(counts);
  e.launchEach("spans_count", numSegments, [&](Kernel &k, U32 segment) {
    U32 entry = entries.read()[segment];
    If(segment > getLastSegment() || entry == 0, [] { Return(); });
    Var<U32> count;
    walk(k, segment, getEntry(segment, entry),
         {.start = [&](U32) { count += 1; }});
    counts.write()[segment] = count;
  });

  Array<U32> places = findPlaces(e, e.getTarget(), counts);
  auto getPlace = [&](U32 segment) {
    return addSaturating<uint32_t>(spans.count.read()[0],
                                   places.read()[segment]);
  };
  e.launchEach("spans_list", numSegments, [&](Kernel &k, U32 segment) {
    U32 entry = entries.read()[segment];
    If(segment > getLastSegment() || (entry | counts.read()[segment]) == 0,
       [] { Return(); });
    Var<U32> place = getPlace(segment), node;
    If(entry != 0, [&] { node = getEntry(segment, entry); });
    walk(k, segment, node,
         {.start =
              [&](U32 offset) {
                spans.starts.write()[place] = offset;
                place = addSaturating(place.get(), U32(1));
              },
          .end =
              [&](U32 offset, U32 id) {
                spans.ends.write()[place - 1] = offset;
                spans.ids.write()[place - 1] = id;
              }});
  });
  spans.count = computeWord(e, [&] {
    return addSaturating<uint32_t>(getPlace(getLastSegment()),
                                   counts.read()[getLastSegment()]);
  });
}

void Spans::find(Expansion &e, const ReversedText &text,
                 const SpanFinder &finder) {
  SpanSearch(e, text.bytes, finder).appendTo(*this);
}

void expandRegexSpans(Expansion &e) {
  auto compiled =
      automata::compileSpanFinder(e.texts("patterns"), e.flag("ignore_case"));
  if (const auto *error = std::get_if<std::string>(&compiled))
    return emit::error(*error);
  U32 capacity = e.requiredScalar<U32>("capacity");
  Spans spans(e, U64(capacity));
  spans.find(e, {e, e.input<U8>("text")}, std::get<SpanFinder>(compiled));
  Array<U32> status =
      conclude(e, {&spans.starts, &spans.ends, &spans.ids}, [&] {
        return judgeCount(spans.count.read()[0], capture(capacity));
      });
  e.replaceWith({spans.starts, spans.ends, spans.ids, status});
}

} // namespace vyre::match
