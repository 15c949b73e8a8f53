//===- UnionFind.cpp - Disjoint sets --------------------------------------===//
//
// A root's word is its rank, and any other's is a flag and its parent, so a
// word only grows. A link is made by a compare-exchange of the loser's rank,
// which then never changes; so links lead to ever greater roots, even when
// unions race, and there are no cycles.
//
//===----------------------------------------------------------------------===//

#include "vyre/Blocks/Containers.h"

namespace vyre::dsl {

static constexpr uint32_t hasParent = 1U << 31;

UnionFind::Merger UnionFind::Merger::byRank(const Root &a, const Root &b) {
  Bool isTie = a.rank == b.rank;
  Bool aWins = (isTie && a.element < b.element) || b.rank < a.rank;
  Root winner = select(aWins, a, b);
  return {{winner.element, winner.rank + U32(isTie)},
          select(aWins, b.element, a.element)};
}

UnionFind::Root UnionFind::findRoot(U32 element,
                                    const std::function<U32(U32)> &read) {
  Var<U32> root = element, word;
  Loop([&] {
    word = read(root);
    If(word < hasParent, [] { Break(); });
    root = word - hasParent;
  });
  return {root, word};
}

UnionFind::Root UnionFind::findRoot(U32 element) const {
  return findRoot(element, [&](U32 index) { return words.atomicLoad(index); });
}

U32 UnionFind::find(U32 element) const {
  return findRoot(select(element < words.length(), element, nowhere)).element;
}

void UnionFind::apply(const Merger &merger) const {
  words.atomicMax(merger.loser, hasParent + merger.winner.element);
  words.atomicMax(merger.winner.element, merger.winner.rank);
}

Bool UnionFind::unite(U32 a, U32 b) const {
  Var<Bool> hasJoined;
  While([&] { return !hasJoined.get() && max(a, b) < words.length(); },
        [&] {
          Root rootA = findRoot(a), rootB = findRoot(b);
          If(rootA.element == rootB.element, [] { Break(); });
          Merger merger = Merger::byRank(rootA, rootB);
          U32 rank = min(rootA.rank, rootB.rank),
              link = hasParent + merger.winner.element;
          hasJoined = words.compareExchange(merger.loser, rank, link) == rank;
          If(hasJoined, [&] {
            words.atomicMax(merger.winner.element, merger.winner.rank);
          });
        });
  return hasJoined;
}

} // namespace vyre::dsl
