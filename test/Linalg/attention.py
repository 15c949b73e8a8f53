# RUN: vyre-translate %examples/linalg/attention.mlir --print-plan | FileCheck %s
# RUN: %python %s
"""Attention on either side of its tile's size, against plain loops."""
# CHECK-NOT: dispatch
# CHECK: dispatch @attention
import math
import random
from pathlib import Path

from harness import EXAMPLES, expect
from tensors import Tensor, run

random.seed(2)
SOURCE = Path(EXAMPLES, "linalg/attention.mlir").read_text().replace("@attention", "@f")


def draw(rows, columns):
    return [[random.randint(-8, 8) / 4 for _ in range(columns)] for _ in range(rows)]


def attend(query, keys, values, mask, width):
    scores = [sum(x * y for x, y in zip(query, key)) + bias for key, bias in zip(keys, mask)]
    greatest = max(scores, default=0)
    powers = [math.exp(score - greatest) for score in scores]
    return [sum(power / sum(powers) * value[j] for power, value in zip(powers, values))
            for j in range(width)]


def check(count, rows, length, depth, width):
    shapes = (rows, depth), (length, depth), (length, width), (rows, length)
    queries, keys, values, masks = batches = [[draw(*shape) for _ in range(count)]
                                              for shape in shapes]
    # A row's first tile of keys may be masked whole, and the first row is.
    for i, row in enumerate(masks[0]):
        hidden = length if i == 0 else min(i * 3, length - 1)
        row[:hidden] = [-math.inf] * hidden
    arguments = [Tensor("f32", (count, *shape), [x for each in batch for row in each for x in row])
                 for shape, batch in zip(shapes, batches)]
    [(shape, got)] = run(SOURCE, arguments, 1)
    wanted = [x for b in range(count) for i in range(rows)
              for x in attend(queries[b][i], keys[b], values[b], masks[b][i], width)]
    label = f"attention of {count} x {rows} x {length}, {depth} deep and {width} wide"
    expect(label, shape, (count, rows, width))
    expect(label, [math.isclose(x, y, abs_tol=1e-4) or math.isnan(x) and math.isnan(y)
                   for x, y in zip(got, wanted)], [True] * len(wanted))


for sizes in (1, 2, 0, 3, 3), (1, 1, 1, 1, 1), (2, 65, 64, 16, 5), (1, 30, 131, 17, 65):
    check(*sizes)
