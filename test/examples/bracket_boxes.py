# RUN: %python %s
"""examples/bracket_boxes.mlir against a model that searches back from each close."""
import math
import random
import struct

from harness import EXAMPLES, expect, run, unpack

OPEN, CLOSE, LEAF = 0, 1, 2


def find_open(nodes, close):
    depth = 0
    for position in range(close, -1, -1):
        depth += {CLOSE: 1, OPEN: -1}.get(nodes[position][0], 0)
        if depth == 0:
            return position


def bound(boxes):
    return [pick((x for x in side if not math.isnan(x)), default=math.nan)
            for pick, side in zip([min, min, max, max], zip(*boxes))]


def check(label, nodes, status=(0, 0)):
    data = b"".join(struct.pack("<I12x4f", kind, *box) for kind, box in nodes)
    got = run(EXAMPLES / "bracket_boxes.mlir", ["boxes", "status"], inputs={"nodes": data},
              exits=[3 if status[0] else 0])
    expect(f"{label}: status", unpack("i32", got["status"]), status)
    if status[0]:
        return
    wanted = []
    for position, (kind, box) in enumerate(nodes):
        first = find_open(nodes, position) if kind == CLOSE else position
        wanted += bound(box for _, box in nodes[first:position + 1])
    # As text, one NaN equals another.
    expect(label, list(map(str, unpack("f32", got["boxes"]))), list(map(str, wanted)),
           lambda index: f"node {index // 4}")


rng = random.Random(3)


def with_boxes(kinds):
    def coordinate():
        return math.nan if rng.random() < 0.1 else rng.randint(1, 999) * rng.choice([-2.0**40, 0.5])
    return [(kind, [coordinate() for _ in range(4)]) for kind in kinds]


kinds = []
while len(kinds) < 1500:
    can_close = kinds.count(OPEN) > kinds.count(CLOSE)
    kinds.append(rng.choice([OPEN, LEAF, 77, *[CLOSE] * can_close]))

check("no nodes", [])
check("random nesting", with_boxes(kinds))
check("deeper than a tile", with_boxes([OPEN] * 160 + [CLOSE] * 160))
check("stray closes", with_boxes([OPEN, CLOSE] * 40 + [CLOSE, LEAF, CLOSE]), status=(1, 80))
