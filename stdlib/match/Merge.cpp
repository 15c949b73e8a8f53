//===- Merge.cpp - The matches of several automata ------------------------===//

#include "Merge.h"
#include "Chunks.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"
#include "vyre/Blocks/Streams.h"

namespace vyre::match {

/// Puts `more` after `matches`. Those that do not fit are still counted.
static void appendMatches(Program &p, Matches &matches, Matches more) {
  // A read past a length gives 0, where one past the count would be `uninit`.
  for (Matches *list : {&matches, &more}) {
    list->ends.setLength(list->count);
    list->ids.setLength(list->count);
  }
  Array<U32> count = computeWord(p, [&] {
    return addSaturating<uint32_t>(matches.count.read()[0],
                                   more.count.read()[0]);
  });
  auto append = [&](const Array<U32> &first, const Array<U32> &second) {
    auto pick = [&](std::span<const Value> arguments) {
      U32 index = U32::fromValue(arguments.back()),
          numFirst = first.read().length();
      return std::vector{select(index < numFirst, U32(first.read()[index]),
                                U32(second.read()[index - numFirst]))
                             .toValue()};
    };
    Array<U32> places = p.alloc<U32>(first.capacity());
    places.setLength(count);
    return mapArrays(p, {.inputs = {places},
                         .resultTypes = {U32::getType()},
                         .function = pick,
                         .takesIndex = true})
        .front();
  };
  matches.ends = Array<U32>(append(matches.ends, more.ends));
  matches.ids = Array<U32>(append(matches.ids, more.ids));
  matches.count = count;
}

static void sortStably(Program &p, Array<U32> &keys, Array<U32> &values) {
  std::vector<AnyArray> sorted = p.call(
      "sort.radix", {{"keys", keys.toValue()}, {"values", values.toValue()}});
  keys = Array<U32>(sorted[0]);
  values = Array<U32>(sorted[1]);
}

/// Gives the codes that `Automaton::stages` describes.
static Array<U8> runStage(Expansion &e, const Table &table,
                          const Array<U8> &text, bool isFirst) {
  Chunks chunks(e, table, text);
  Array<U8> codes = e.allocLike<U8>(text, uninit);
  e.launchEach("match_stage", chunks.getCapacity(), [&](Kernel &, U32 chunk) {
    If(chunk > chunks.getLast(), [] { Return(); });
    Range range = chunks.get(chunk);
    Var<U32> step = chunks.findStart(chunk);
    For(range.start, range.getEnd(), quadSize, [&](U32 offset) {
      U32x4 quad = text.read().loadWords(offset & -quadSize), coded;
      for (uint32_t i = 0; i < quadSize; ++i) {
        U32 column = table.classify(getByte(quad[i / 4], i % 4));
        step = table.follow(step, column);
        coded[i / 4] |=
            ((isFirst ? 2 * column : column & ~1U) | U32(table.accepts(step)))
            << 8 * (i % 4);
      }
      codes.write().storeWords(offset & -quadSize, coded);
    });
  });
  return codes;
}

static Matches scanInStages(Expansion &e,
                            const automata::Automaton &automaton) {
  Array<U8> text = e.input<U8>("text");
  for (const automata::Automaton &stage : automaton.stages)
    text = runStage(e, Table::embed(e, stage), text,
                    &stage == automaton.stages.data());
  return scanText(e, Table::embed(e, automaton), text);
}

Matches scanWithEach(Expansion &e,
                     std::span<const automata::Automaton> automata) {
  Matches matches = scanInStages(e, automata.front());
  if (automata.size() == 1)
    return matches;
  for (const automata::Automaton &automaton : automata.subspan(1))
    appendMatches(e, matches, scanInStages(e, automaton));
  sortStably(e, matches.ids, matches.ends);
  sortStably(e, matches.ends, matches.ids);
  return matches;
}

} // namespace vyre::match
