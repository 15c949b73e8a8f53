# RUN: %python %s
"""graph.connected_components against a flood fill."""
import itertools
import random

from harness import check_op, has_feature

WORKGROUP = 256
# A chain may be walked from end to end, in one loop.
LARGE = 100_003 if has_feature("long-loops") else 10_003
rng = random.Random(1)


def flood(count, edges):
    neighbours, labels = [[] for _ in range(count)], [None] * count
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    for least in range(count):
        stack = [least]
        while stack:
            if labels[node := stack.pop()] is None:
                labels[node] = least
                stack += neighbours[node]
    return labels


def check(label, count, edges):
    bad = [index for index, edge in enumerate(edges) if max(edge) >= count]
    check_op(label, "graph.connected_components", {"edges": itertools.chain(*edges)},
             {"node_count": count}, (1, bad[0]) if bad else (0, 0),
             labels=[] if bad else flood(count, edges))


def make_random(count, edges):
    return [(rng.randrange(count), rng.randrange(count)) for _ in range(edges)]


check("no nodes", 0, [])
check("a loop", 1, [(0, 0)])
check("no edges", 5, [])
for size in WORKGROUP - 1, WORKGROUP, 4 * WORKGROUP + 1:
    check(f"{size} nodes and edges", size, make_random(size, size))
check("many components", LARGE, make_random(LARGE, LARGE // 2))
check("one large component", LARGE, make_random(LARGE, 2 * LARGE))
check("a chain", LARGE, [(node, node - 1) for node in range(LARGE - 1, 0, -1)])
check("a shuffled chain", LARGE, list(itertools.pairwise(rng.sample(range(LARGE), LARGE))))
check("a star", LARGE, [(LARGE - 1, node) for node in reversed(range(LARGE))])

check("an edge with no nodes", 0, [(0, 0)])
check("the first of many bad edges", 9, make_random(9, 700) + [(0, 9)] + [(2**32 - 1, 0)] * 900)
