# RUN: %python %s
"""examples/tree_walk.mlir against a recursive walk."""
import random

from graphs import ports
from harness import EXAMPLES, expect, pack, run, unpack


class Stopped(Exception):
    pass


def model(offsets, children, root, max_stack, capacity):
    order = []

    def visit(node, waiting):
        """`waiting` counts the visits on the stack below this one."""
        if node >= len(offsets) - 1:
            raise Stopped(1)
        below = children[offsets[node]:offsets[node + 1]]
        if waiting + 1 + len(below) >= min(max_stack, 256):
            raise Stopped(2)
        for position, child in enumerate(below):
            visit(child, waiting + len(below) - position)
        if len(order) == capacity:
            raise Stopped(5)
        order.append(node)

    try:
        visit(root, 0)
    except Stopped as stop:
        return stop.args[0], order
    return 0, order


def flatten(lists):
    return ports(lists).values()


def check(label, wanted_code, offsets, children, root=0, max_stack=256, capacity=1000):
    code, order = model(offsets, children, root, max_stack, capacity)
    assert code == wanted_code, label
    got = run(EXAMPLES / "tree_walk.mlir", ["order", "status"], flags=["--grid", "1"],
              inputs={"options": pack("i32", [root, max_stack]), "offsets": pack("i32", offsets),
                      "children": pack("i32", children)},
              sizes={"order": capacity, "status": 2})
    expect(f"{label}: status", unpack("i32", got["status"]), [code, len(order)])
    expect(label, unpack("i32", got["order"]), order + [0] * (capacity - len(order)))


def chain(length):
    return flatten([[node + 1] for node in range(length - 1)] + [[]])


rng = random.Random(1)
tree = [[] for _ in range(1000)]
for node in range(1, len(tree)):
    tree[rng.randrange(node)].append(node)

check("a random tree", 0, *flatten(tree))
check("a subtree, with too little room", 5, *flatten(tree), root=1, capacity=7)
check("a small stack", 2, *flatten(tree), max_stack=20)
check("the deepest chain", 0, *chain(255), max_stack=1000)
check("a chain that is too deep", 2, *chain(256), max_stack=1000)
check("a shared child, then one out of range", 1, *flatten([[1, 1, 2], []]))
check("offsets that descend or overshoot", 0, [0, 9, 1], [1])
check("no nodes", 1, [], [])
