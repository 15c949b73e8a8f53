//===- UnionFindCases.cpp - A stream of commands on disjoint sets ---------===//

#include "Case.h"
#include "Timing.h"

#include <numeric>
#include <random>

using namespace llvm;
using namespace vyre;
using namespace vyre::bench;

using Words = std::vector<uint32_t>;

constexpr uint32_t capacity = 1024, numLanes = 64, none = UINT32_MAX;

namespace {
enum Op : uint32_t { Find = 1, Union = 2, Connected = 3 };
} // namespace

/// Every op, lane and element of `commands` is in range.
static Words answerOnHost(const Words &commands) {
  Words parents(capacity), ranks(capacity), results(commands.size());
  std::iota(parents.begin(), parents.end(), 0);
  auto findRoot = [&](uint32_t element) {
    while (parents[element] != element)
      element = parents[element] = parents[parents[element]];
    return element;
  };
  auto answer = [&](uint32_t op, uint32_t a,
                    uint32_t b) -> std::array<uint32_t, 4> {
    if (op == Find)
      return {0, a, none, a};
    if (op == Connected)
      return {0, a, b, a == b};
    if (a == b)
      return {2, a, b, 1};
    if (ranks[a] == ranks[b] ? b < a : ranks[b] > ranks[a])
      std::swap(a, b);
    parents[b] = a;
    ranks[a] += ranks[a] == ranks[b];
    return {0, a, a, 1};
  };
  for (size_t i = 0; i < commands.size(); i += 4)
    copy(answer(commands[i], findRoot(commands[i + 2]),
                findRoot(commands[i + 3])),
         &results[i]);
  return results;
}

static Expected<Workload> prepareCommands(const Setting &setting) {
  Workload work;
  work.units = divideCeil(setting.size, 1 << 14);
  std::mt19937 random;
  auto pick = [&](uint32_t bound) -> uint32_t { return random() % bound; };
  Words commands;
  for (uint64_t i = 0; i < work.units; ++i)
    commands.insert(commands.end(), {Find + pick(3), pick(numLanes),
                                     pick(capacity), pick(capacity)});
  work.inputs.push_back({"commands", packWords(commands)});
  work.outputs.push_back({"results", packWords(answerOnHost(commands))});
  work.host =
      makeHostRival("plain C++", [commands](const Bytes &, Bytes &results) {
        results = packWords(answerOnHost(commands));
      });
  return compileOp(setting, "workgroup.union_find", std::move(work));
}

Case bench::getUnionFindCase() { return {"union_find", "op", prepareCommands}; }
