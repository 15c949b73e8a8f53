# RUN: %python %s
# REQUIRES: whole-library
"""tree.postorder against a walk with a stack."""
import random

from trees import check_walk, tabulate

LARGE = 20_003
rng = random.Random(1)


def check(label, offsets, children, root=0, code=0):
    order, stack = [], [] if code else [(root, False)]
    while stack:
        node, is_done = stack.pop()
        if is_done:
            order.append(node)
        else:
            below = children[offsets[node]:offsets[node + 1]]
            stack += [(node, True)] + [(child, False) for child in reversed(below)]
    check_walk("tree.postorder", label, offsets, children, [code, len(order)], order, root=root)


for count in 1, 16, 17, 257, LARGE:
    check(f"{count} nodes", *tabulate([rng.randrange(i + 1) for i in range(count - 1)], rng))
check("a chain", *tabulate(range(LARGE), rng))
check("a star", *tabulate([0] * LARGE, rng))
check("odd offsets, and unused children", [2, 9, 1, 2], [77, 1, 2])

check("no nodes", [], [], code=1)
check("a bad root", [0, 0], [], root=1, code=1)
check("a bad child after a shared one", [0, 3, 3], [1, 1, 2**31 + 1], code=1)
check("a shared child", [0, 2, 3, 3], [1, 2, 2], code=2)
check("runs that overlap", [0, 2, 1, 2], [1, 2], code=2)
check("a cycle through the root", [0, 1, 2], [1, 0], code=2)
check("an orphan", [0, 1, 1, 1], [1], code=2)
check("a long cycle apart", [0, *range(3001)], [*range(2, 3001), 1], code=2)
