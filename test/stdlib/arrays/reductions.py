# RUN: %python %s
# REQUIRES: whole-library
"""Extremes, counts, segments and distinct keys against Python."""
import itertools
import math
import random

from harness import NONE, expect, pack, run

rng = random.Random(1)


def check(op, type, values, output, wanted, offsets=None, **params):
    stored = type.replace("u", "i")
    inputs = {"keys" if op == "sort.unique" else "values": pack(stored, values)}
    if offsets is not None:
        inputs["offsets"] = pack("i32", offsets)
    got = run(None, [output], inputs, params={"type": type, **params}, flags=["--op", op])
    is_word = output in ("index", "count", "any", "all")
    expect(f"{op} of {len(values)} {type}", got[output], pack("i32" if is_word else stored, wanted))


signed = [rng.randrange(-120, 120) for _ in range(4097)]
floats = [math.nan] + [x / 2 for x in signed] + [math.nan]
check("reduce.min", "i8", signed, "min", [min(signed)])
check("reduce.max", "u64", signed, "max", [-1])
check("reduce.min", "f32", floats, "min", [min(signed) / 2])
check("reduce.argmin", "i32", signed, "index", [signed.index(min(signed))])
check("reduce.argmax", "f32", floats, "index", [signed.index(max(signed)) + 1])
check("reduce.max", "f16", floats, "max", [max(signed) / 2])
check("reduce.argmin", "bf16", floats, "index", [signed.index(min(signed)) + 1])
check("reduce.argmax", "f64", [math.nan, 1, 1 + 2**-52, 1], "index", [2])
check("sort.unique", "f16", [2, -0.0, 0.0, 2, 2**-24], "unique", [-0.0, 0.0, 2**-24, 2])
subnormals = [0.0, 1e-40, -1e-40]
check("reduce.argmin", "f32", subnormals, "index", [2])
check("reduce.count", "f32", subnormals, "count", [2])
check("reduce.argmax", "u32", [0, 0], "index", [0])
check("reduce.count", "f32", floats + [-0.0], "count", [len(floats) - signed.count(0)])
for values in [], [0, 0], [0, 3], [1, 2]:
    check("reduce.any", "u32", values, "any", [any(values)])
    check("reduce.all", "u32", values, "all", [all(values)])
check("sort.unique", "i32", signed, "unique", sorted(set(signed)))

values = [rng.getrandbits(32) for _ in range(80_003)]
cuts = sorted(rng.randrange(9000) for _ in range(300))
for offsets in [], cuts + [9, 70_001, 8192, NONE, NONE]:
    check("reduce.sum", "u32", values, "sum",
          [sum(values[start:end]) for start, end in itertools.pairwise(offsets)], offsets, wrap=1)
parts = [values[start:end] for start, end in itertools.pairwise([0, *cuts, 20_000])]
check("scan.prefix_sum", "u32", values[:20_000], "sums",
      [x for part in parts for x in itertools.accumulate(part)], cuts[::-1] + [NONE], wrap=1)
check("scan.prefix_sum", "u32", values[:20_000], "sums",
      [x for part in parts for x in [0, *itertools.accumulate(part)][:-1]], cuts, exclusive=1,
      wrap=1)

# The command line refuses these, but a program gets a placeholder.
got = run("""
!words = !vyre.buffer<i32>
vyre.program @test(%none: !words) -> (max: !words, index: !words) {
  %max = vyre.reduce.max %none {is_signed} : !words
  %index = vyre.reduce.argmin %none : !words
  vyre.return %max, %index : !words, !words
}""", ["max", "index"], {"none": b""})
expect("of nothing", got["max"] + got["index"], pack("i32", [-2**31, NONE]))

# The last value that is not 0 does not commute.
offsets = [3, 30, 700, 75_000, 75_000]
got = run("""
!words = !vyre.buffer<i32>
vyre.program @test(%values: !words, %offsets: !words) -> (last: !words) {
  %zero = arith.constant 0 : i32
  %last = vyre.reduce %values offsets(%offsets) : !words identity { vyre.yield %zero : i32 }
  combine {
  ^bb0(%x: i32, %y: i32):
    %is_zero = arith.cmpi eq, %y, %zero : i32
    %z = arith.select %is_zero, %x, %y : i32
    vyre.yield %z : i32
  }
  vyre.return %last : !words
}""", ["last"], {"values": pack("i32", values), "offsets": pack("i32", offsets)})
expect("in order", got["last"], pack("i32", [values[29], values[699], values[74_999], 0]))
