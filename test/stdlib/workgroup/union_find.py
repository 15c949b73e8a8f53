# RUN: %python %s
"""workgroup.union_find against sets that are relabelled at each union."""
import itertools
import random

from harness import NONE, expect, pack, run, unpack

FIND, UNION, CONNECTED, TILE = 1, 2, 3, 256
rng = random.Random(1)


def answer(commands, capacity):
    roots, ranks = list(range(capacity)), [0] * capacity
    members = [[element] for element in roots]
    for op, lane, *elements in commands:
        a, b = (roots[element] if element < capacity else NONE for element in elements)
        if lane >= 64:
            yield 0, 0, 0, 0
        elif op == FIND:
            yield int(a == NONE), a, NONE, a
        elif op not in (UNION, CONNECTED):
            yield 0, NONE, NONE, 0
        elif NONE in (a, b):
            yield 1, a, b, 0
        elif op == CONNECTED:
            yield 0, a, b, int(a == b)
        elif a == b:
            yield 2, a, b, 1
        else:
            if (ranks[a], b) < (ranks[b], a):
                a, b = b, a
            ranks[a] = max(ranks[a], ranks[b] + 1)
            members[a] += members[b]
            for element in members[b]:
                roots[element] = a
            yield 0, a, a, 1


def check(label, commands, **params):
    got = run(None, ["results"], {"commands": pack("i32", itertools.chain(*commands))},
              params=params, flags=["--op", "workgroup.union_find"])
    expect(label, list(zip(*[iter(unpack("i32", got["results"]))] * 4)),
           list(answer(commands, params.get("capacity", 1024))),
           lambda index: f"command {index}, {commands[index]}")


def make_random(count, capacity=1024):
    def pick():
        return rng.randrange(capacity + 2) if rng.randrange(99) else NONE

    return [(rng.choice([0, FIND, UNION, UNION, CONNECTED, 4]), rng.randrange(66), pick(), pick())
            for _ in range(count)]


for count in 0, 1, TILE - 1, TILE, TILE + 1, 40_000:
    check(f"{count} commands", make_random(count))
for capacity in 0, 1, 2, 50_000:
    check(f"{capacity} elements", make_random(1000, capacity), capacity=capacity)

finds = [(FIND, 0, element, 0) for element in range(1024)]
check("a chain", [(UNION, 0, a, a - 1) for a in range(1023, 0, -1)] + finds)
check("the deepest tree", [(UNION, 63, a - 1, a - 1 - (1 << level)) for level in range(10)
                           for a in range(1024, 0, -2 << level)] + finds)
