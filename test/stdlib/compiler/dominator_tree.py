# RUN: clang++ -std=c++17 -O1 -S -emit-llvm -x c++ %S/Inputs/functions.ii -o %t.ll
# RUN: opt -passes='print<domtree>' -disable-output %t.ll 2> %t.trees
# RUN: %python %s %t.ll %t.trees
# REQUIRES: whole-library
"""compiler.dominator_tree against LLVM's on real functions, and against the definition."""
import random
import re
import sys
from pathlib import Path

from graphs import DEEP, find_distances, join, make_random, ports
from harness import NONE, check_op

rng = random.Random(1)


def check(label, parts, status=(0, 0), **params):
    """Each part is a graph, its entries and its dominators."""
    graph, bounds = join(*(graph for graph, _, _ in parts))
    entries = [first + node for first, part in zip(bounds, parts) for node in part[1]]
    check_op(label, "compiler.dominator_tree", ports(graph) | {"entries": entries}, params, status,
             dominators=[NONE if node == NONE else first + node
                         for first, part in zip(bounds, parts) for node in part[2]])


def read_functions(module, trees):
    for body, tree in zip(re.findall(r"^define [^\n]*\n(.*?)^}", module, re.M | re.S),
                          trees.split("DominatorTree for function")[1:], strict=True):
        rows = [(int(depth), name) for depth, name in re.findall(r"\[(\d+)\] %(\d+)", tree)]
        blocks = re.split(r"^(\d+):", body, flags=re.M)
        numbers = {name: node for node, name in enumerate([rows[0][1], *blocks[1::2]])}
        dominators, path = [NONE] * len(numbers), []
        for depth, name in rows:
            path[depth - 1:] = [numbers[name]]
            dominators[path[-1]] = path[max(depth - 2, 0)]
        yield [[numbers[name] for name in re.findall(r"label %(\d+)", block)]
               for block in blocks[::2]], [0], dominators


def by_definition(graph, entries):
    """A node's dominators are those without which it is not reached."""
    distances = find_distances(graph, entries)
    dominators = [NONE if distance == NONE else node for node, distance in enumerate(distances)]
    for cut in sorted(range(len(graph)), key=distances.__getitem__):
        rest = find_distances(graph[:cut] + [[]] + graph[cut + 1:], entries)
        for node in range(len(graph)):
            if rest[node] == NONE != distances[node]:
                dominators[node] = cut
    return graph, entries, dominators


functions = list(read_functions(*(Path(path).read_text() for path in sys.argv[1:])))
assert sum(len(graph) for graph, _, _ in functions) > 1000
check("real functions", functions)
check("random graphs", [by_definition(make_random(rng, 40, edges), [0, 1][:entries])
                        for edges in range(40, 100, 3) for entries in (1, 2)])

depth = 2 * DEEP
exits = [[node + 1, depth] for node in range(depth)] + [[]]
# Two long arms, which meet only at their ends, hang from a long trunk.
arms = [[node + 1] for node in range(3 * depth)] + [[]]
arms[depth].append(2 * depth + 1)
arms[2 * depth] = [3 * depth]
joined = [0, *range(2 * depth), depth, *range(2 * depth + 1, 3 * depth - 1), depth]
path = [[1, 12]] + [[max(node - 1, 1), min(node + 1, 12)] for node in range(1, 13)]
check("deep graphs", [(exits, [0], [0, *range(depth - 1), 0]), (arms, [0], joined),
                      by_definition(path, [0])])
check("no nodes", [])
check("too few rounds", [by_definition(path, [0])], (4, 1), max_rounds=1)
check("a bad entry", [([[]], [0, 1], [])], (3, 1))
check("a bad edge", [([[0, 1]], [0], [])], (2, 1))
