//===- Branches.cpp - One pattern as several, one for each choice ---------===//
//
// Stages cannot cut inside a choice. So `a(b.{0,200}c|d)e` becomes the branches
// `ab.{0,200}ce` and `ade`, and it matches where either does.
//
//===----------------------------------------------------------------------===//

#include "Construction.h"

#include "llvm/ADT/STLExtras.h"

using namespace vyre::automata;
using Kind = Expression::Kind;

static bool hasLongRepeat(const Expression &expression) {
  constexpr uint32_t longestShort = 8;
  uint32_t count = expression.most == Expression::unbounded ? expression.least
                                                            : expression.most;
  return (expression.kind == Kind::Repeat && count > longestShort) ||
         llvm::any_of(expression.parts, hasLongRepeat);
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
  for (size_t i = 0; i < whole.parts.size() && branches.empty(); ++i)
    for (Expression &part : splitIntoBranches(whole.parts[i]))
      branches.emplace_back(whole).parts[i] = std::move(part);
  return branches;
}
