//===- Merge.cpp - The matches of several automata ------------------------===//

#include "Merge.h"
#include "Stages.h"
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
