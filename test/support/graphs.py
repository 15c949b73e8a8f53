"""Graphs for tests. A graph is a list of each node's successors."""
import itertools

from harness import NONE, bound, has_feature

# A driver that cuts loops short counts all the rounds of one dispatch together.
DEEP = 700 if has_feature("long-loops") else 60


def ports(graph):
    return {"edge_offsets": bound(graph),
            "targets": list(itertools.chain(*graph))}


def make_random(rng, count, edges):
    graph = [[] for _ in range(count)]
    for _ in range(edges):
        graph[rng.randrange(count)].append(rng.randrange(count))
    return graph


def join(*graphs):
    """The graphs side by side, and the bounds of their nodes."""
    bounds = bound(graphs)
    return [[first + node for node in nodes]
            for first, graph in zip(bounds, graphs) for nodes in graph], bounds


def make_tour(rng):
    """A chain into stars either side of each threshold, then a random graph and some strays."""
    graph = [[node + 1] for node in range(DEEP)]
    for degree in 255, 256, 257, 1024, 1025, 2600:
        hub = len(graph)
        graph += [list(range(hub + 1, hub + 1 + degree))] + [[hub + 1 + degree]] * degree
    # A tile that finds more than its workgroup can stage.
    hub = len(graph)
    graph.append(list(range(hub + 1, hub + 21)))
    graph += [list(range(hub + 21 + 150 * i, hub + 171 + 150 * i)) for i in range(20)]
    return join(graph, make_random(rng, 3000, 6000), [[0], [1, 1], []])[0]


def reverse(graph):
    sources = [[] for _ in graph]
    for node, targets in enumerate(graph):
        for target in targets:
            sources[target].append(node)
    return sources


def find_distances(graph, sources):
    distances, queue = [NONE] * len(graph), [(node, 0) for node in sources]
    for node, distance in queue:
        if distances[node] == NONE:
            distances[node] = distance
            queue += [(target, distance + 1) for target in graph[node]]
    return distances


def to_words(sets, width):
    return [bits >> shift & NONE for bits in sets for shift in range(0, width, 32)]
