# RUN: %python %s
# REQUIRES: whole-library
"""Each schedule on either side of its sizes, against plain loops."""
import math
import random
from pathlib import Path

from harness import EXAMPLES, expect, has_feature
from tensors import Tensor, run, spell

random.seed(1)


def draw(element, *shape):
    return Tensor(element, shape, [random.randint(-4, 4) for _ in range(math.prod(shape))])


def get_rows(x):
    return [x.values[row * x.shape[1]:(row + 1) * x.shape[1]] for row in range(x.shape[0])]


def function(op, arguments, is_dynamic, suffix=""):
    """The last argument is the output."""
    types = [spell(x.element, "?" * len(x.shape) if is_dynamic else x.shape) for x in arguments]
    names = [f"%x{place}" for place in range(len(arguments))]
    return f"""func.func @f({", ".join(map(": ".join, zip(names, types)))}) -> {types[-1]} {{
      %y = linalg.{op} ins({", ".join(names[:-1])} : {", ".join(types[:-1])})
          outs({names[-1]} : {types[-1]}) {suffix or "-> " + types[-1]}
      return %y : {types[-1]}
    }}"""


def check_product(height, depth, width, is_dynamic=True, factors="f32", sums="f32"):
    arguments = a, b, c = (draw(factors, height, depth), draw(factors, depth, width),
                           draw(sums, height, width))
    [(shape, got)] = run(function("matmul", arguments, is_dynamic), arguments, 1)
    label = f"{height} x {depth} x {width} of {factors}"
    expect(label, shape, c.shape)
    columns = [b.values[column::width] for column in range(width)]
    expect(label, got, [
        c.values[i * width + j] + sum(map(math.prod, zip(row, column)))
        for i, row in enumerate(get_rows(a)) for j, column in enumerate(columns)])


for sizes in (0, 3, 3), (3, 0, 3), (1, 1, 1), (63, 15, 65), (65, 17, 64):
    check_product(*sizes)
check_product(9, 33, 70, False, "i8", "i32")
check_product(9, 33, 70, False, "f16", "f32")
check_product(65, 17, 9, False, "i64", "i64")
if has_feature("native") and not has_feature("interpreter"):
    # Enough results for each larger tile.
    for sizes in (2049, 9, 2051), (641, 65, 643), (321, 130, 323), (17, 257, 19):
        check_product(*sizes, False)
if has_feature("gpu"):
    for sizes in (2049, 65, 1411), (65, 129, 136):
        check_product(*sizes, True, "f16", "f32")
    check_product(65, 72, 136, False, "f16", "f16")

for shape in (1, 0), (3, 1024), (3, 1025), (1, 70001), (300, 5), (2, 20000), (5000, 33):
    x = draw("i32", *shape)
    for axis, lines in (1, get_rows(x)), (0, [x.values[j::shape[1]] for j in range(shape[1])]):
        arguments = x, Tensor("i32", (len(lines),), [0] * len(lines))
        source = function("reduce {arith.addi}", arguments, True, f"dimensions = [{axis}]")
        expect(f"sums of {shape} along {axis}", run(source, arguments, 1)[0][1],
               list(map(sum, lines)))


def find_extreme(op, row):
    numbers = [x for x in row if not math.isnan(x)]
    if not numbers or ("imum" in op and len(numbers) < len(row)):
        return math.nan
    return (max if "max" in op else min)(numbers, key=lambda x: (x, math.copysign(1, x)))


SPECIAL = math.nan, -math.nan, math.inf, -math.inf, 0., -0., 2.**-149, -2.**-149, 1., -1., -2.
rows = [[x] * 20 + [y] + [x] * 19 for x in SPECIAL for y in SPECIAL]
for op, start in (("maximumf", -math.inf), ("minimumf", math.inf), ("maxnumf", math.nan),
                  ("minnumf", math.nan)):
    arguments = (Tensor("f32", (len(rows), 40), sum(rows, [])),
                 Tensor("f32", (len(rows),), [start] * len(rows)))
    source = function(f"reduce {{arith.{op}}}", arguments, True, "dimensions = [1]")
    expect(op, list(map(repr, run(source, arguments, 1)[0][1])),
           [repr(find_extreme(op, row)) for row in rows])

ARGMAX = """func.func @f(%x: tensor<?xi32>, %places: tensor<?xi64>) -> tensor<i64> {
  %least = arith.constant dense<-100> : tensor<i32>
  %none = arith.constant dense<-1> : tensor<i64>
  %y:2 = linalg.reduce ins(%x, %places : tensor<?xi32>, tensor<?xi64>)
      outs(%least, %none : tensor<i32>, tensor<i64>) dimensions = [0]
      (%new: i32, %place: i64, %best: i32, %at: i64) {
    %wins = arith.cmpi sgt, %new, %best : i32
    %value = arith.select %wins, %new, %best : i32
    %index = arith.select %wins, %place, %at : i64
    linalg.yield %value, %index : i32, i64
  }
  return %y#1 : tensor<i64>
}"""
for length in 0, 1, 32, 33, 1025, 32769:
    values = [random.randint(0, length // 4) for _ in range(length)]
    places = Tensor("i64", (length,), range(length))
    got = run(ARGMAX, [Tensor("i32", (length,), values), places], 1)
    expect(f"argmax of {length}", got[0][1], [values.index(max(values)) if values else -1])

softmax = Path(EXAMPLES, "linalg/softmax.mlir").read_text().replace("@softmax", "@f")
for shape in (1, 1), (70, 7), (3, 1025), (2, 4101):
    x = draw("f32", *shape)
    got = run(softmax, [x], 1)[0][1]
    wanted = [math.exp(value) / total for row in get_rows(x)
              for total in [math.fsum(map(math.exp, row))] for value in row]
    expect(f"softmax of {shape}", [math.isclose(*pair, rel_tol=1e-5) for pair in zip(got, wanted)],
           [True] * len(wanted))
