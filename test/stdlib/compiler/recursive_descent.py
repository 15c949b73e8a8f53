# RUN: %python %s
# REQUIRES: whole-library
"""compiler.recursive_descent must find the derivations that made its input."""
import random

from harness import bound, check_op, has_feature

rng = random.Random(1)
NUMBER, PLUS, OPEN, CLOSE, SUM, REST, TERM = range(7)
RULES = [[TERM, REST], [PLUS, TERM, REST], [], [NUMBER], [OPEN, SUM, CLOSE]]
TABLE = [0, -1, 0, -1, -1] + [-1, 1, -1, 2, 2] + [3, -1, 4, -1, -1]


def derive(terms):
    """Random tokens, and their leftmost derivation."""
    tokens, rules, stack = [], [], [SUM]
    while stack:
        if (symbol := stack.pop()) < SUM:
            tokens.append(symbol)
            continue
        goes_on = len(tokens) < terms and (not stack or rng.random() < 0.5)
        rules.append({SUM: 0, REST: 1 if goes_on else 2,
                      TERM: 4 if goes_on and stack[20:] == [] else 3}[symbol])
        stack += reversed(RULES[rules[-1]])
    return tokens, rules


def check(label, records, status, derivations=(), rules=RULES, table=TABLE, offsets=None,
          rule_offsets=None, **params):
    inputs = {"tokens": sum(records, []), "table": table,
              "rule_offsets": rule_offsets or bound(rules),
              "rule_symbols": sum(rules, []), "offsets": offsets or bound(records)}
    check_op(label, "compiler.recursive_descent", inputs, {"terminal_count": 4} | params, status,
             rules=sum(derivations, []), bounds=bound(derivations))


sizes = [*range(300), 9000 if has_feature("long-loops") else 900]
records, derivations = zip(*(derive(size % 40 if size < 300 else size) for size in sizes))
total = sum(map(len, derivations))
check("a batch", records, (0, total), derivations)
# Stacks this deep leave room for three workers.
check("fewer workers than records", records[:40], (0, bound(derivations)[40]), derivations[:40],
      max_depth=2**21)
check("another start", [[NUMBER], [OPEN, NUMBER, CLOSE]], (0, 5), [[3], [4, 0, 3, 2]], start=TERM)
check("no records", [], (0, 0))
check("a full output", records[:9], (5, bound(derivations)[9]), capacity=3)
check("an early end", [[NUMBER], [OPEN, NUMBER], [CLOSE]], (2, 3))
check("a surplus token", [[NUMBER, CLOSE]], (2, 1))
check("no terminal", [[NUMBER, 4]], (2, 1))
check("too deep", [[OPEN] * 9], (3, 3), max_depth=5)
check("a cycle", [[NUMBER]], (4, 0), rules=[[SUM]], table=[0] * 5)
check("left recursion", [[NUMBER]], (4, 0), rules=[[SUM, NUMBER]], table=[0] * 5)
check("a bad symbol", [[NUMBER]], (7, 1), rules=[[NUMBER, REST]], table=[0] * 5)
check("a partial row", [[NUMBER]], (8, 0), table=TABLE[:-1])
check("bad offsets", [[NUMBER]], (1, 1), offsets=[0, 2])
check("bad rule offsets", [[NUMBER]], (6, 2), rule_offsets=[0, 2, 1, 5, 6, 9])
check("no row for the start", [[NUMBER]], (8, 0), start=TERM + 1)
