"""Trees for tests, as tables of children."""
import itertools

from harness import expect, pack, run, unpack


def tabulate(parents, rng):
    """Gives the offsets, the children and the root, renumbered, if node i + 1 has parents[i]."""
    names = rng.sample(range(len(parents) + 1), len(parents) + 1)
    below = [[] for _ in names]
    for node, parent in enumerate(parents, 1):
        below[names[parent]].append(names[node])
    offsets = [0, *itertools.accumulate(map(len, below))]
    return offsets, list(itertools.chain(*below)), names[0]


def check_walk(op, label, offsets, children, status, order, **params):
    got = run(None, ["order", "status"],
              {"child_offsets": pack("i32", offsets), "children": pack("i32", children)},
              params=params, flags=["--op", op], exits=[3 if status[0] else 0])
    expect(label, unpack("i32", got["status"]), status)
    if not status[0]:
        expect(label, unpack("i32", got["order"]), order)
