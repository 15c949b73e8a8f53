//===- SpanWalker.cpp - Following matches forwards ------------------------===//
//
// A walk skips the quads in which nothing starts, and works out the backward
// states within the others again. Positions and quads count from the text's
// end, so going forwards, they descend.
//
//===----------------------------------------------------------------------===//

#include "SpanWalker.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

using automata::SpanFinder;

SpanWalker::Quad SpanWalker::loadQuad(Kernel &k, U32 quad) const {
  const Table &backward = table.backward;
  Buffer<U32> positions = k.local<U32>(quadSize, uninit);
  U32x4 bytes = text.read().loadWords(text.locate(quad * quadSize));
  U32 step = table.getStep(getState(quad)), starts = 0;
  for (uint32_t i = 0; i < quadSize; ++i) {
    U32 byte = getByte(bytes[i / 4], i % 4);
    positions[i] = backward.getState(step) | byte << 16;
    starts |= U32(backward.accepts(step)) << i;
    step = backward.follow(step, backward.classify(byte));
  }
  return {text.getLength() - quad * quadSize, positions, starts};
}

void SpanWalker::walkQuad(const Quad &quad, Var<U32> &node,
                          const Visitor &visitor) const {
  Var<U32> numLeft = min(quad.lastOffset, quadSize - 1) + 1;
  Loop([&] {
    numLeft = select(node == SpanFinder::noChoice,
                     32 - leadingZeros(quad.starts & getLowMask(numLeft.get())),
                     numLeft);
    If(numLeft == 0, [] { Break(); });
    numLeft -= 1;
    U32 offset = quad.lastOffset - numLeft, position = quad.positions[numLeft],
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
U32 SpanWalker::walk(Kernel &k, U32 piece, U32 entry,
                     const Visitor &visitor) const {
  Range quads = getQuads(piece);
  Var<U32> node = entry, end = quads.getEnd();
  Loop([&] {
    While(
        [&] {
          return node == SpanFinder::noChoice && end > quads.start &&
                 !table.backward.accepts(getMark(end - 1));
        },
        [&] { end -= 1; });
    If(end == quads.start, [] { Break(); });
    end -= 1;
    walkQuad(loadQuad(k, end), node, visitor);
  });
  return node;
}

Crossing SpanWalker::cross(Kernel &k, U32 piece, U32 entry,
                           const Crossing &tried) const {
  Range quads = getQuads(piece);
  Var<U32> node = entry, triedNode = SpanFinder::noChoice, count = tried.count,
           end = quads.getEnd();
  While([&] { return node.get() != triedNode && end > quads.start; },
        [&] {
          end -= 1;
          Quad quad = loadQuad(k, end);
          walkQuad(quad, node, {.start = [&](U32) { count += 1; }});
          walkQuad(quad, triedNode, {.start = [&](U32) { count -= 1; }});
        });
  return {select(node.get() == triedNode, tried.exit, node), count};
}

} // namespace vyre::match
