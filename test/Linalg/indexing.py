# RUN: %python %s
"""Gathers, scatters and parallel insertions, against plain loops."""
import math
import random

from harness import expect
from tensors import Tensor, run, spell

random.seed(2)
ROWS, COLUMNS, DEPTH = 23, 14, 3
whole = Tensor("i32", (ROWS, COLUMNS, DEPTH), list(range(1, ROWS * COLUMNS * DEPTH + 1)))
WHOLE = spell("i32", ("?", "?", DEPTH))
OUTSIDE = [(-1, 0), (ROWS, 0), (0, DEPTH), (1 << 32, 1)]


def find_places(row, level):
    """Those of the slice at the coordinates, or None for each if that is out of bounds."""
    is_inside = 0 <= row < ROWS and 0 <= level < DEPTH
    return [(row * COLUMNS + column) * DEPTH + level if is_inside else None
            for column in range(COLUMNS)]


for count, ones in (0, ()), (1, (1,)), (60, ()), (60, (1,)):
    picks = random.sample([(row, level) for row in range(ROWS) for level in range(DEPTH)], count)
    picks += OUTSIDE * (count > 1)
    indices = Tensor("i64", (len(picks), 2), [index for pick in picks for index in pick])
    places = [place for pick in picks for place in find_places(*pick)]
    shape = (len(picks), *ones, COLUMNS, *ones)
    SLICES, INDICES = spell("i32", ("?", *ones, "?", *ones)), spell("i64", ("?", 2))

    [got] = run(f"""func.func @f(%x: {WHOLE}, %at: {INDICES}) -> {SLICES} {{
      %y = tensor.gather %x[%at] gather_dims([0, 2]) : ({WHOLE}, {INDICES}) -> {SLICES}
      return %y : {SLICES}
    }}""", [whole, indices], 1)
    expect(f"gather of {shape}", got[0], shape)
    expect(f"gather of {shape}", got[1], [0 if i is None else whole.values[i] for i in places])

    slices = Tensor("i32", shape, [-i for i in range(math.prod(shape))])
    [got] = run(f"""func.func @f(%s: {SLICES}, %x: {WHOLE}, %at: {INDICES}) -> {WHOLE} {{
      %y = tensor.scatter %s into %x[%at] scatter_dims([0, 2]) unique
          : ({SLICES}, {WHOLE}, {INDICES}) -> {WHOLE}
      return %y : {WHOLE}
    }}""", [slices, whole, indices], 1)
    written = dict(zip(places, slices.values))
    expect(f"scatter of {shape}", got[1], [written.get(*old) for old in enumerate(whole.values)])

# As tiling leaves it, with a last tile that is cut short.
TILED = """func.func @f(%x: tensor<?x6xi32>) -> (tensor<?x6xi32>, tensor<?x6xi32>) {
  %zero = arith.constant 0 : index
  %rows = tensor.dim %x, %zero : tensor<?x6xi32>
  %y:2 = scf.forall (%i, %j) = (0, 0) to (%rows, 6) step (4, 3) shared_outs(%a = %x, %b = %x)
      -> (tensor<?x6xi32>, tensor<?x6xi32>) {
    %height = affine.min affine_map<(i)[rows] -> (rows - i, 4)>(%i)[%rows]
    %tile = tensor.extract_slice %a[%i, %j] [%height, 3] [1, 1] : tensor<?x6xi32> to tensor<?x3xi32>
    %sum = arith.addi %tile, %tile : tensor<?x3xi32>
    %square = arith.muli %tile, %tile : tensor<?x3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %square into %b[%i, %j] [%height, 3] [1, 1]
          : tensor<?x3xi32> into tensor<?x6xi32>
      tensor.parallel_insert_slice %sum into %a[%i, %j] [%height, 3] [1, 1]
          : tensor<?x3xi32> into tensor<?x6xi32>
    }
  }
  return %y#0, %y#1 : tensor<?x6xi32>, tensor<?x6xi32>
}"""
for rows in 0, 1, 9:
    values = list(range(6 * rows))
    sums, squares = run(TILED, [Tensor("i32", (rows, 6), values)], 2)
    expect(f"forall over {rows} rows", sums[1] + squares[1],
           [2 * x for x in values] + [x * x for x in values])
