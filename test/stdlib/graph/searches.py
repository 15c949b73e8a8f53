# RUN: %python %s
# REQUIRES: whole-library
"""The searches and graph.adjacency against sequential ones."""
import itertools
import random

from graphs import find_distances, join, make_random, make_tour, ports, to_words
from harness import NONE, check_op

rng = random.Random(1)
tour = make_tour(rng)


def check_bfs(label, graph, sources, status=(0, 0), **params):
    given = {} if sources is None else {"sources": sources}
    starts = [0][:len(graph)] if sources is None else sources
    check_op(label, "graph.bfs", ports(graph) | given, params, status,
             distances=[] if status[0] else find_distances(graph, starts))


check_bfs("no nodes", [], None)
check_bfs("a tour", tour, None)
check_bfs("many sources", tour, rng.choices(range(len(tour)), k=300) * 2)
check_bfs("just enough rounds", [[1], [2], []], [0], max_rounds=3)
check_bfs("too few rounds", [[1], [2], []], [0], (4, 2), max_rounds=2)
check_bfs("bad sources", [[1], []], [1, 2, NONE], (3, 1))
check_bfs("bad targets", [[0] * 1030 + [2] * 900, []], [5], (2, 1030))
for offsets, first in ([1, 2], 0), ([0, 2, 1, 2], 2), ([0, 1], 1), ([0, 3], 1):
    check_op(f"offsets {offsets}", "graph.bfs", {"edge_offsets": offsets, "targets": [0, 9]}, {},
             (1, first))

for graph, count in (tour, 3), (make_random(rng, 300, 400), 65):
    sources = [0] + rng.choices(range(len(graph)), k=count - 1)
    reached = [sum((distance != NONE) << bit for bit, distance in enumerate(distances))
               for distances in zip(*(find_distances(graph, [node]) for node in sources))]
    check_op(f"{count} sources", "graph.reachability", ports(graph) | {"sources": sources}, {},
             (0, 0), reached=to_words(reached, count))


def check_dfs(label, graphs, root=0):
    graph, bounds = join(*graphs)
    pre, post, parents = ([NONE] * len(graph) for _ in range(3))
    for first, end in itertools.pairwise(bounds):
        entered, left = itertools.count(), itertools.count()
        stack = [(NONE, iter([first + root][:end - first]))]
        while stack:
            node, rest = stack[-1]
            if (child := next(rest, None)) is None:
                stack.pop()
                if node != NONE:
                    post[node] = next(left)
            elif pre[child] == NONE:
                pre[child], parents[child] = next(entered), node
                stack.append((child, iter(graph[child])))
    check_op(label, "graph.dfs", ports(graph) | ({"graph_offsets": bounds} if graphs[1:] else {}),
             {"root": root}, (0, 0), preorder=pre, postorder=post, parents=parents)


check_dfs("several dispatches", [tour])
check_dfs("a batch", [[]] + [make_random(rng, size, 2 * size) for size in [2, 30] * 130], root=1)
for extra, params, status in (({"graph_offsets": [0, 1, 2]}, {}, (2, 0)), ({}, {"root": 2}, (3, 0)),
                              ({"graph_offsets": [0, 3]}, {}, (6, 1))):
    check_op("a fault", "graph.dfs", ports([[1], []]) | extra, params, status)

edges = [(node, target) for node, targets in enumerate(tour) for target in targets]
shuffled = sorted(edges, key=lambda edge: edge[0] * 7919 % 1009)
check_op("a tour", "graph.adjacency", {"edges": list(itertools.chain(*shuffled))},
         {"node_count": len(tour)}, (0, 0), **ports(tour))
check_op("a bad edge", "graph.adjacency", {"edges": [0, 1, 1, 2]}, {"node_count": 2}, (1, 1))
