//===- Stages.cpp - One pattern as several automata in a row --------------===//
//
// Each gap of `a.{0,200}b.{0,200}c` multiplies the states. So one automaton
// marks the ends of `a.{0,200}b` in the text, and another looks for
// `.{0,200}c` from those marks alone. Their states then only add up.
//
//===----------------------------------------------------------------------===//

#include "Alphabet.h"

#include "llvm/ADT/STLExtras.h"

using namespace vyre::automata;
using Kind = Expression::Kind;

/// n characters that match anything take 2^n states, so a longer series of them
/// is cut into pieces of this many.
constexpr uint32_t maxFixedCopies = 8;

static bool canBeEmpty(const Expression &expression) {
  if (expression.kind == Kind::Choice)
    return llvm::any_of(expression.parts, canBeEmpty);
  if (expression.kind == Kind::Repeat && expression.least == 0)
    return true;
  return expression.kind != Kind::Character &&
         llvm::all_of(expression.parts, canBeEmpty);
}

static bool hasRepeat(const Expression &expression) {
  return expression.kind == Kind::Repeat ||
         llvm::any_of(expression.parts, hasRepeat);
}

/// Appends what matches one after another.
static void flatten(Expression expression, std::vector<Expression> &parts) {
  if (expression.kind == Kind::Sequence ||
      (expression.kind == Kind::Choice && expression.parts.size() == 1)) {
    for (Expression &part : expression.parts)
      flatten(std::move(part), parts);
    return;
  }
  while (expression.kind == Kind::Repeat &&
         expression.parts.front().kind == Kind::Character &&
         expression.least > maxFixedCopies) {
    parts.push_back(Expression::repeat(expression.parts.front(), maxFixedCopies,
                                       maxFixedCopies));
    expression.least -= maxFixedCopies;
    if (expression.most != Expression::unbounded)
      expression.most -= maxFixedCopies;
  }
  parts.push_back(std::move(expression));
}

/// Cuts before each part that has a repeat, after such a part if it is a
/// choice, and within a long series of other parts. The end of the text has no
/// code to carry a mark, so what follows a cut must read at least one byte.
static std::vector<Expression> cutIntoPieces(const Expression &whole) {
  std::vector<Expression> parts, pieces;
  flatten(whole, parts);
  auto numToRead = llvm::count_if(parts, std::not_fn(canBeEmpty));
  bool followsChoice = false;
  for (Expression &part : parts) {
    if (pieces.empty() ||
        (numToRead != 0 && (followsChoice || hasRepeat(part) ||
                            pieces.back().parts.size() >= maxFixedCopies)))
      pieces.push_back(Expression::sequence({}));
    followsChoice = part.kind == Kind::Choice && hasRepeat(part);
    numToRead -= !canBeEmpty(part);
    pieces.back().parts.push_back(std::move(part));
  }
  return pieces;
}

/// Takes as many pieces off the front as one automaton can hold.
static std::optional<Automaton> buildStage(llvm::ArrayRef<Expression> &pieces,
                                           uint32_t id,
                                           const Alphabet &alphabet,
                                           bool isFirst, Budget &budget) {
  std::optional<Automaton> longest;
  Pattern pattern = {Expression::sequence({}), id, /*isForUtf8=*/false};
  for (; !pieces.empty(); pieces = pieces.drop_front()) {
    pattern.expression.parts.push_back(pieces.front());
    // A large choice is better split into branches.
    uint32_t mostAlone = splitIntoBranches(pieces.front()).empty()
                             ? maxRawStates
                             : maxTableStates;
    auto built =
        determinizeStage(pattern, alphabet, isFirst,
                         longest ? maxSharedStates : mostAlone, budget);
    if (!std::holds_alternative<Automaton>(built))
      break;
    longest = std::get<Automaton>(std::move(built));
  }
  if (longest)
    longest = minimize(*longest, budget);
  if (longest && longest->countStates() > maxTableStates)
    return std::nullopt;
  return longest;
}

std::optional<Automaton> vyre::automata::buildInStages(const Pattern &pattern,
                                                       Budget &budget) {
  // A search by line must find the carriage returns among the codes.
  std::array<Pattern, 2> toldApart = {pattern,
                                      {Expression::byte('\r'), 0, false}};
  std::variant<Nfa, Excess> nfa = Nfa::build(toldApart, budget);
  if (!std::holds_alternative<Nfa>(nfa))
    return std::nullopt;
  Alphabet alphabet(toldApart, std::get<Nfa>(nfa), budget);
  std::vector<Expression> pieces = cutIntoPieces(pattern.expression);
  if (pieces.size() < 2 || 2 * alphabet.examples.size() > UINT8_MAX)
    return std::nullopt;

  std::vector<Automaton> stages;
  for (llvm::ArrayRef<Expression> rest = pieces; stages.size() < maxAutomata;) {
    std::optional<Automaton> stage =
        buildStage(rest, pattern.id, alphabet, stages.empty(), budget);
    if (!stage)
      break;
    if (rest.empty()) {
      stage->stages = std::move(stages);
      return stage;
    }
    stages.push_back(std::move(*stage));
  }
  return std::nullopt;
}
