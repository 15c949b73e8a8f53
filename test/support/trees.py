"""Trees for tests, as tables of children."""
import itertools

from harness import bound, check_op


def tabulate(parents, rng):
    """Gives the offsets, the children and the root, renumbered, if node i + 1 has parents[i]."""
    names = rng.sample(range(len(parents) + 1), len(parents) + 1)
    below = [[] for _ in names]
    for node, parent in enumerate(parents, 1):
        below[names[parent]].append(names[node])
    offsets = bound(below)
    return offsets, list(itertools.chain(*below)), names[0]


def check_walk(op, label, offsets, children, status, order, **params):
    check_op(label, op, {"child_offsets": offsets, "children": children}, params, status,
             order=order)
