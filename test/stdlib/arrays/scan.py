# RUN: %python %s
"""scan and reduce against sequential folds, also with every look-back falling back."""
import itertools
import math
import operator
import random

import harness

TILE = 8192
rng = random.Random(1)
WORST = ["--target", "portable+worst_schedule"]


def check_sums(type, count, exclusive=False, flags=()):
    stored = type.replace("u", "i")
    values = [rng.getrandbits(int(type[1:])) for _ in range(count)]
    sums = list(itertools.accumulate(values, initial=0))
    inputs = {"values": harness.pack(stored, values)}
    got = harness.run(None, ["sums"], inputs, params={"type": type, "wrap": 1,
                                                      "exclusive": int(exclusive)},
                      flags=["--op", "scan.prefix_sum", *flags])
    got |= harness.run(None, ["sum"], inputs, params={"type": type, "wrap": 1},
                       flags=["--op", "reduce.sum"])
    harness.expect(f"scan of {count} {type}", got["sums"],
                   harness.pack(stored, sums[:-1] if exclusive else sums[1:]))
    harness.expect(f"sum of {count} {type}", got["sum"], harness.pack(stored, sums[-1:]))


# Affine maps modulo a scalar of the program's. They do not commute, and 0 is not their identity.
MONOID = """: !maps identity {
    %one = arith.constant 1 : i32
    %zero = arith.constant 0 : i32
    %same = vyre.pack %one, %zero, %zero : !map
    vyre.yield %same : !map
  } combine {
  ^bb0(%f: !map, %g: !map):
    %fa = vyre.extract %f["a"] : !map
    %fb = vyre.extract %f["b"] : !map
    %fn = vyre.extract %f["n"] : !map
    %ga = vyre.extract %g["a"] : !map
    %gb = vyre.extract %g["b"] : !map
    %gn = vyre.extract %g["n"] : !map
    %0 = arith.muli %fa, %ga : i32
    %1 = arith.muli %fb, %ga : i32
    %2 = arith.addi %1, %gb : i32
    %a = arith.andi %0, %mask : i32
    %b = arith.andi %2, %mask : i32
    %n = arith.addi %fn, %gn : i32
    %both = vyre.pack %a, %b, %n : !map
    vyre.yield %both : !map
  }"""
AFFINE = f"""
!map = !vyre.struct<a: i32, b: i32, n: i32>
!maps = !vyre.buffer<!map>
vyre.program @test(%all: !maps, %length: !vyre.buffer<i32>, %mask: i32)
    -> (before: !maps, total: !maps) {{
  %maps = vyre.set_length %all, %length : !maps
  %before = vyre.scan %maps {{exclusive}} {MONOID}
  %total = vyre.reduce %maps {MONOID}
  vyre.return %before, %total : !maps, !maps
}}"""


def check_affine(capacity, length, flags=()):
    mask = 2**27 - 1
    maps = [(rng.getrandbits(27) | 1, rng.getrandbits(27), 1) for _ in range(capacity)]
    folds = list(itertools.accumulate(
        maps[:length], lambda f, g: (f[0] * g[0] & mask, f[1] * g[0] + g[1] & mask, f[2] + g[2]),
        initial=(1, 0, 0)))
    got = harness.run(AFFINE, ["before", "total"],
                      {"all": harness.pack("i32", itertools.chain(*maps)),
                       "length": harness.pack("i32", [length])}, params={"mask": mask}, flags=flags)
    harness.expect(f"{length} maps", harness.unpack("i32", got["before"] + got["total"]),
                   list(itertools.chain(*folds)))


def check_floats(count):
    """The bits must not depend on the schedule."""
    data = harness.pack("f32", (rng.random() for _ in range(count)))
    first, second = (harness.run(None, ["sums"], {"values": data}, params={"type": "f32"},
                                 flags=["--op", "scan.prefix_sum", "--target", target])["sums"]
                     for target in ("portable", WORST[1]))
    harness.expect("floats in two schedules", first, second)
    exact = itertools.accumulate(harness.unpack("f32", data), operator.add)
    harness.expect("floats", [math.isclose(a, b, rel_tol=1e-4) for a, b in
                              zip(harness.unpack("f32", first), exact)], [True] * count)


for count in 0, 1, TILE - 1, TILE + 1, 40 * TILE + 3:
    check_sums("u32", count, exclusive=count == TILE + 1)
check_sums("u64", 2 * TILE + 1)
check_affine(5, 0)
check_affine(30000, 20481)
# One workgroup then computes every other's total, in more trips than old lavapipe allows.
if harness.has_feature("long-loops"):
    check_sums("u32", 35 * TILE + 5, flags=WORST)
    check_affine(20000, 20000, WORST)
    check_floats(35 * TILE + 5)
