//===- Branches.cpp - One pattern as several, one for each choice ---------===//
//
// Stages cannot cut inside a choice. So `a(b.{0,200}c|d)e` becomes the branches
// `ab.{0,200}ce` and `ade`, and it matches where either does.
//
//===----------------------------------------------------------------------===//

#include "Construction.h"

#include <algorithm>
#include <map>

using namespace vyre::automata;
using Kind = Expression::Kind;

constexpr uint32_t longestShortCount = 8;

static uint32_t findLongestCount(const Expression &expression) {
  uint32_t longest = expression.most == Expression::unbounded ? expression.least
                                                              : expression.most;
  for (const Expression &part : expression.parts)
    longest = std::max(longest, findLongestCount(part));
  return longest;
}

static bool hasLongRepeat(const Expression &expression) {
  return findLongestCount(expression) > longestShortCount;
}

std::vector<Expression>
vyre::automata::splitIntoBranches(const Expression &whole) {
  if (!hasLongRepeat(whole))
    return {};
  if (whole.kind == Kind::Repeat) {
    if (whole.least != 0 || whole.most != 1)
      return {};
    return {whole.parts.front(), Expression::sequence({})};
  }

  std::vector<Expression> branches;
  if (whole.kind == Kind::Choice && whole.parts.size() > 1) {
    Expression others = {.kind = Kind::Choice};
    for (const Expression &part : whole.parts)
      (hasLongRepeat(part) ? branches : others.parts).push_back(part);
    if (!others.parts.empty())
      branches.push_back(std::move(others));
    return branches;
  }
  // The choice with the longest repeat is the likeliest to be too large.
  std::multimap<uint32_t, size_t, std::greater<>> order;
  for (size_t i = 0; i < whole.parts.size(); ++i)
    order.emplace(findLongestCount(whole.parts[i]), i);
  for (auto [count, i] : order) {
    for (Expression &part : splitIntoBranches(whole.parts[i]))
      branches.emplace_back(whole).parts[i] = std::move(part);
    if (!branches.empty())
      break;
  }
  return branches;
}
