//===- Stages.cpp - Running an automaton after its stages -----------------===//

#include "Stages.h"
#include "Chunks.h"
#include "vyre/Blocks/Quads.h"
#include "vyre/Blocks/Scalars.h"

namespace vyre::match {

/// Gives the codes that `Automaton::stages` describes.
static Array<U8> runStage(Expansion &e, const Table &table,
                          const Array<U8> &text, bool isFirst) {
  Chunks chunks(e, table, {text});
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

static Branch runStages(Expansion &e, const automata::Automaton &automaton) {
  Array<U8> text = e.input<U8>("text");
  for (const automata::Automaton &stage : automaton.stages)
    text = runStage(e, Table::embed(e, stage), text,
                    &stage == automaton.stages.data());
  return {Table::embed(e, automaton), text};
}

/// The id of an automaton's one pattern, unless that can never match.
static uint32_t findId(const automata::Automaton &automaton) {
  uint32_t id = 0;
  for (const std::vector<uint32_t> &ids : automaton.matches)
    id = ids.empty() ? id : ids.front();
  for (const automata::Automaton &branch : automaton.branches)
    id = std::max(id, findId(branch));
  return id;
}

Matches scanInStages(Expansion &e, const automata::Automaton &automaton) {
  std::vector<Branch> branches = {runStages(e, automaton)};
  if (automaton.branches.empty())
    return scanText(e, branches.front().table, branches.front().text);
  for (const automata::Automaton &branch : automaton.branches)
    branches.push_back(runStages(e, branch));
  return scanBranches(e, branches, findId(automaton));
}

} // namespace vyre::match
