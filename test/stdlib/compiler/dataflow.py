# RUN: %python %s
# REQUIRES: whole-library
"""compiler.dataflow_fixpoint against plain iteration."""
import functools
import operator
import random

from graphs import make_random, ports, reverse, to_words
from harness import check_op

rng = random.Random(1)


def solve(graph, gen, kill, width, backward, intersect, boundary):
    sources = graph if backward else reverse(graph)
    passed, last = [2**width - 1 if intersect else 0] * len(graph), None
    while passed != last:
        met = [0 if not nodes or (intersect and node in boundary) else
               functools.reduce(operator.and_ if intersect else operator.or_,
                                (passed[source] for source in nodes))
               for node, nodes in enumerate(sources)]
        passed, last = [g | bits & ~k for bits, g, k in zip(met, gen, kill)], passed
    return (passed, met) if backward else (met, passed)


def make_sets(count, width, density):
    return [sum((rng.random() < density) << bit for bit in range(width)) for _ in range(count)]


graph = make_random(rng, 300, 450)
graph[7] += range(290)
for width, backward, intersect in (70, False, False), (33, False, True), (32, True, False), \
                                  (1, True, True):
    gen = make_sets(len(graph), width, 0.3 if intersect else 0.02)
    kill = make_sets(len(graph), width, 0.1)
    before, after = solve(graph, gen, kill, width, backward, intersect, [0, 9])
    check_op(f"{width} bits", "compiler.dataflow_fixpoint",
             ports(graph) | {"gen": to_words(gen, width), "kill": to_words(kill, width),
                             "boundary": [0, 9]},
             {"width": width, "backward": int(backward), "intersect": int(intersect)}, (0, 0),
             before=to_words(before, width), after=to_words(after, width))

chain = ports([[1], [2], []]) | {"gen": [1, 0, 0], "kill": [0, 0, 0]}
for inputs, params, status in ((ports([]) | {"gen": [], "kill": []}, {}, (0, 0)),
                               (chain, {"max_rounds": 2}, (4, 2)),
                               (chain | {"kill": [0]}, {}, (6, 3)),
                               (chain | {"boundary": [0, 3]}, {}, (3, 1))):
    check_op("an edge case", "compiler.dataflow_fixpoint", inputs, {"width": 1} | params, status,
             before=[], after=[])
