# RUN: %python %s
"""examples/union_find.mlir against a model that relabels whole sets."""
import random

from harness import EXAMPLES, NONE, expect, pack, run, unpack

SIZE, LANES = 1024, 64
FIND, UNITE, ASK = 1, 2, 3


def model(commands):
    roots, ranks = {element: element for element in range(SIZE)}, [0] * SIZE
    for op, lane, a, b in commands:
        x, y = roots.get(a, NONE), roots.get(b, NONE)
        if lane >= LANES:
            yield 0, 0, 0, 0
        elif op == FIND:
            yield int(x == NONE), x, NONE, x
        elif op not in (UNITE, ASK):
            yield 0, NONE, NONE, 0
        elif NONE in (x, y):
            yield 1, x, y, 0
        elif op == ASK or x == y:
            yield 0 if op == ASK else 2, x, y, int(x == y)
        else:
            kept = max(x, y, key=lambda root: (ranks[root], -root))
            ranks[kept] += ranks[x] == ranks[y]
            roots = {element: kept if root in (x, y) else root for element, root in roots.items()}
            yield 0, kept, kept, 1


def check(label, commands):
    got = run(EXAMPLES / "union_find.mlir", ["results"], flags=["--grid", "1"],
              inputs={"commands": b"".join(pack("i32", command) for command in commands)},
              sizes={"results": len(commands)})
    words = unpack("i32", got["results"])
    expect(label, list(zip(*[iter(words)] * 4)), list(model(commands)),
           lambda index: f"command {index}, {commands[index]}")


def draw(rng, count, elements):
    return [(rng.choice([0, FIND, UNITE, UNITE, UNITE, ASK, 4]), rng.randrange(LANES + 2),
             rng.choice(elements), rng.choice(elements)) for _ in range(count)]


rng = random.Random(2)
check("no commands", [])
check("around the last element", draw(rng, 300, [*range(SIZE - 40, SIZE + 2), NONE]))
check("all elements", draw(rng, 2000, range(SIZE)))
