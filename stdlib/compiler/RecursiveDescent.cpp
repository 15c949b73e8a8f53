//===- RecursiveDescent.cpp - vyre.compiler.recursive_descent -------------===//
//
// A predictive parse is serial by nature, so each record gets one invocation.
// It runs twice: to count each record's rules, and then to write them in their
// places.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "Grammar.h"
#include "vyre/Blocks/Lists.h"
#include "vyre/Blocks/Serial.h"

namespace vyre::compiler {

constexpr uint32_t defaultDepth = 256;
/// There are enough workers to fill a device, unless their stacks together
/// would exceed `maxFrames`.
constexpr uint32_t maxWorkers = 1 << 16, maxFrames = 1 << 23;

namespace {
enum Code : uint32_t {
  BadOffset = 1,
  SyntaxError = 2,
  TooDeep = 3,
  NoProgress = 4
};

struct Parse {
  /// The records that this worker has finished.
  U32 numDone;
  /// In the record: the tokens consumed, the rules applied, the frames saved.
  U32 numTokens, numRules, depth;
  /// What is left of the current rule. `end` is 0 before the record's start.
  U32 next, end;
  VYRE_FIELDS(Parse, numDone, numTokens, numRules, depth, next, end)
};

struct Parser {
  void run(Program &p, std::string_view name, AnyArray &output) const;
  Bool step(const Worker &worker, Var<Parse> &state) const;

  const Grammar &grammar;
  const Records &records;
  U32 maxDepth;
  std::function<void(U32 record, U32 index, U32 rule)> onRule;
  /// The status's detail is the number of rules on success.
  std::function<void(U32 record, const Status &)> onEnd;
};
} // namespace

/// Matches a terminal, expands a nonterminal, or leaves a rule.
Bool Parser::step(const Worker &worker, Var<Parse> &state) const {
  Parse now = state;
  U32 record = now.numDone * worker.count + worker.index;
  Range tokens = records[record];
  U32 position = tokens.start + now.numTokens;
  U32 token = Input<U32>(records.data.readAny())[position];
  Bool isAtEnd = now.numTokens == tokens.length;
  Bool isTerminal = !isAtEnd && token < grammar.countTerminals();

  // It stays `nowhere` until the record ends.
  Var<U32> code = nowhere;
  auto go = [&](U32 numTokens, U32 numRules, U32 depth, U32 next, U32 end) {
    state = Parse{now.numDone, numTokens, numRules, depth, next, end};
  };
  auto leave = [&] {
    If(now.end == 0, [&] {
      go(0, 0, 0, Grammar::getRoot().start, Grammar::getRoot().getEnd());
    }).Else([&] {
      If(now.depth == 0, [&] {
        code = select(isAtEnd, U32(Success), SyntaxError);
      }).Else([&] {
        U32 top = now.depth - 1;
        go(now.numTokens, now.numRules, top, worker[2 * top],
           worker[2 * top + 1]);
      });
    });
  };
  auto expand = [&](U32 symbol) {
    U32 rule = grammar.predict(
        symbol, select(isTerminal, token, grammar.countTerminals()));
    // A rule's last symbol needs no frame, so right recursion is free.
    Bool saves = now.next + 1 < now.end;
    U64 allowance = (U64(tokens.length) + 1) * U64(grammar.getSize());
    Status outcome = {nowhere};
    outcome.failIf(U64(now.numRules) >= min(allowance, UINT32_MAX), NoProgress);
    outcome.failIf(saves && now.depth == capture(maxDepth), TooDeep);
    outcome.failIf((!isAtEnd && !isTerminal) || rule >= grammar.countRules(),
                   SyntaxError);
    code = outcome.code;
    If(code == nowhere, [&] {
      If(saves, [&] {
        worker[2 * now.depth] = now.next + 1;
        worker[2 * now.depth + 1] = now.end;
      });
      onRule(record, now.numRules, rule);
      Range body = grammar.getRule(rule);
      go(now.numTokens, now.numRules + 1, now.depth + U32(saves), body.start,
         body.getEnd());
    });
  };

  Bool hasWork = record < records.count();
  If(hasWork, [&] {
    U32 symbol = grammar.getSymbol(now.next);
    If(now.next == now.end, leave).Else([&] {
      If(symbol >= grammar.countTerminals(), [&] { expand(symbol); }).Else([&] {
        code = select(isTerminal && token == symbol, U32(nowhere), SyntaxError);
        go(now.numTokens + 1, now.numRules, now.depth, now.next + 1, now.end);
      });
    });
    If(code != nowhere, [&] {
      onEnd(record, {code, select(code == Success, now.numRules, position)});
      state = Parse{now.numDone + 1, 0, 0, 0, 0, 0};
    });
  });
  return hasWork;
}

void Parser::run(Program &p, std::string_view name, AnyArray &output) const {
  U64 depth(maxDepth);
  U64 numWorkers =
      min(min(records.capacity(), maxWorkers), max(maxFrames / (depth + 1), 1));
  runSerially<Parse>(p, {name, numWorkers, {output}, 2 * depth},
                     [&](Kernel &, const Worker &worker, Var<Parse> &state) {
                       return step(worker, state);
                     });
}

void expandRecursiveDescent(Expansion &e) {
  Grammar grammar(e);
  Records records = Records::of(e, "tokens"), parsed = records;
  U32 capacity = e.requiredScalar<U32>("capacity");
  U32 maxDepth = e.scalar<U32>("max_depth").value_or(defaultDepth);
  auto parseIf = [&](const std::function<Bool()> &condition) {
    parsed.offsets.setLength(computeWord(e, [&] {
      return select(condition(), records.offsets.read().length(), 0);
    }));
  };

  parseIf([&] {
    Status status;
    grammar.judge(status);
    return status.code == Success;
  });
  Array<Status> outcomes = e.alloc<Status>(records.capacity());
  auto noteOutcome = [&](U32 record, const Status &outcome) {
    outcomes.write()[record] = outcome;
  };
  Parser{grammar, parsed, maxDepth, [](U32, U32, U32) {}, noteOutcome}.run(
      e, "parse_count", outcomes);

  Array<U32> counts = e.alloc<U32>(records.capacity() + 1, uninit),
             fault = e.alloc<U32>(1);
  e.launchEach("parse_outcomes", counts.capacity(), [&](Kernel &k, U32 record) {
    Status outcome = outcomes.read()[record];
    counts.write()[record] = outcome.detail;
    If(outcome.code != Success,
       [&] { noteFirst(k, fault.write(), 0, record); });
  });
  Array<U32> bounds = findPlaces(e, e.getTarget(), counts);
  // One kernel could not bind all that the status depends on.
  Array<Status> ofRecords = e.alloc<Status>(1, uninit);
  e.launch({"parse_status", {1}}, 1, [&](Kernel &) {
    Status status =
        judgeCount(bounds.read()[records.count()], capture(capacity)).status;
    Status first = outcomes.read()[getFirst(fault.read(), 0)];
    status.failIf(first.code != Success, first.code, first.detail);
    status.failAt(records.getFault(), BadOffset);
    ofRecords.write()[0] = status;
  });
  Array<U32> rules = e.alloc<U32>(U64(capacity), uninit);
  Array<U32> status = conclude(e, {&rules}, [&] {
    Status verdict = ofRecords.read()[0];
    grammar.judge(verdict);
    return Verdict{verdict, verdict.detail};
  });

  parseIf([&] { return status.read()[0] == Success; });
  auto writeRule = [&](U32 record, U32 index, U32 rule) {
    rules.write()[bounds.read()[record] + index] = rule;
  };
  Parser{grammar, parsed, maxDepth, writeRule, [](U32, const Status &) {}}.run(
      e, "parse_write", rules);
  bounds.setLength(
      computeWord(e, [&] { return parsed.offsets.read().length(); }));
  e.replaceWith({rules, bounds, status});
}

std::string explainRecursiveDescent(const Failure &failure) {
  std::string place = " at token " + std::to_string(failure.detail);
  switch (failure.code) {
  case BadOffset:
    return Records::explain("offsets", failure.detail);
  case SyntaxError:
    return "syntax error" + place;
  case TooDeep:
    return "rules nest too deeply" + place +
           ": raise 'max_depth', unless the grammar is left-recursive";
  case NoProgress:
    return "too many rules apply" + place +
           ": the table has a cycle or left recursion, or a huge derivation "
           "of nothing";
  case OutputFull:
    return explainCount(failure.code, failure.detail);
  default:
    return Grammar::explain(failure.code, failure.detail);
  }
}

} // namespace vyre::compiler
