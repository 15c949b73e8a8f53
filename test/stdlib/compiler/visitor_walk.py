# RUN: %python %s
# REQUIRES: whole-library
"""compiler.visitor_walk against a recursive visitor."""
import itertools
import random

from trees import check_walk, tabulate

rng = random.Random(1)


class Stop(Exception):
    pass


def check(label, offsets, children, root=0, **params):
    count = max(len(offsets) - 1, 0)
    order, code = [], 0

    def visit(node, room):
        if node >= count:
            raise Stop(1)
        below = children[offsets[node]:offsets[node + 1]]
        if 1 + len(below) > room:
            raise Stop(2)
        for position, child in enumerate(below):
            visit(child, room - len(below) + position)
        if len(order) == params.get("capacity", count):
            raise Stop(5)
        order.append(node)

    try:
        visit(root, min(params.get("max_stack", 256), 256) - 1)
    except Stop as stop:
        code, = stop.args
    check_walk("compiler.visitor_walk", label, offsets, children, [code, len(order)], order,
               root=root, **params)


def make_random(count):
    return tabulate([rng.randrange(i + 1) for i in range(count - 1)], rng)


check("no nodes", [], [])
check("one node", [0, 0], [])
check("no stack", [0, 0], [], max_stack=0)
check("a large tree", *make_random(20_003))
check("a small stack", *make_random(257), max_stack=12)
for count in 255, 256:
    check(f"a chain of {count}", *tabulate(range(count - 1), rng), max_stack=300)
    check(f"a star of {count}", *tabulate([0] * (count - 1), rng))
check("a cycle with leaves", [0, 2, 2], [1, 0], capacity=1000)
check("a bad child after the output is full", [0, 3, 3], [1, 1, 7], capacity=1)
check("a bad child as the output fills", [0, 3, 3], [1, 1, 7], capacity=2)

# Each node is both children of the one before.
for depth in 12, 40:
    check(f"2^{depth} paths", [*range(0, 2 * depth + 1, 2), 2 * depth],
          list(itertools.chain(*((i, i) for i in range(1, depth + 1)))), capacity=9000)
for trial in range(4):
    check(f"a random table, {trial}", [rng.randrange(8) for _ in range(12)],
          [rng.randrange(12) for _ in range(6)], root=trial, capacity=300)
