# RUN: %python %s
# REQUIRES: whole-library
"""Sums that widen or are checked, and the zeros of floats, against Python's."""
import itertools
import random

from harness import expect, pack, run

TILE = 4096
rng = random.Random(1)


def add_up(op, type, values, wanted, offsets=None, **params):
    """`wanted` is None if the run must fail."""
    stored = type.replace("u", "i")
    inputs = {"values": pack(stored, values)}
    if offsets:
        inputs["offsets"] = pack("i32", offsets)
    output = "sum" if op == "reduce.sum" else "sums"
    got = run(None, [output], inputs, params={"type": type, **params}, flags=["--op", op],
              exits=[int(wanted is None)])
    if wanted is not None:
        expect(f"{op} of {len(values)} {type} {params}", got[output],
               pack("i64" if "widen" in params else stored, wanted))


for type, count in ("u32", 2 * TILE + 1), ("i32", TILE - 1), ("i8", TILE + 1), ("u16", 0):
    width = int(type[1:])
    values = [rng.getrandbits(width) - (type[0] == "i") * 2**(width - 1) for _ in range(count)]
    add_up("reduce.sum", type, values, [sum(values)], widen=1)
    add_up("scan.prefix_sum", type, values, list(itertools.accumulate(values)), widen=1)
add_up("reduce.sum", "u8", [200] * 99, [200 * 99], wrap=1)
add_up("scan.prefix_sum", "i16", [30000] * 99, range(30000, 100 * 30000, 30000), wrap=1)

# Only the sums that are given need to fit, and they may fit exactly.
for type, most in ("i32", 2**31 - 1), ("u64", 2**64 - 1):
    values = [most - TILE] + [1] * TILE
    add_up("reduce.sum", type, values, [most])
    add_up("reduce.sum", type, values + [1], None)
    add_up("scan.prefix_sum", type, values + [1], None)
    add_up("scan.prefix_sum", type, values + [1], [0, *range(most - TILE, most + 1)], exclusive=1)
add_up("reduce.sum", "i8", [127, 127, -128, -128, -126], [-128])
add_up("reduce.sum", "i8", [-128, -1], None)
add_up("reduce.sum", "u8", [200, 55, 200, 56], [255, 200], [0, 2, 3])
add_up("reduce.sum", "u8", [200, 55, 200, 56], None, [0, 2, 4])
add_up("scan.prefix_sum", "u8", [200, 56, 200, 55], [0, 200, 0, 200], [2], exclusive=1)
add_up("scan.prefix_sum", "u8", [200, 55, 200, 56], None, [2])

zeros = [-0.0] * (2 * TILE + 5)
add_up("scan.prefix_sum", "f32", zeros + [0.0, -0.0, 1], zeros + [0.0, 0.0, 1])
add_up("scan.prefix_sum", "f32", [1, -0.0, -0.0], [1, -0.0, -0.0], [1])
add_up("scan.prefix_sum", "f32", [-0.0, 1], [0.0, 0.0], exclusive=1)

# An f16 or a bf16 could not count this far, and an f32 would lose the ones beside 2^40.
for type, values in ("f16", [1] * (TILE + 1)), ("bf16", [1] * 999), ("f64", [2**40] + [1] * TILE):
    add_up("reduce.sum", type, values, [sum(values)])
    add_up("scan.prefix_sum", type, [-0.0] + values, [-0.0, *itertools.accumulate(values)])
add_up("reduce.sum", "f16", [60000, 60000, -60000, 3], [60000, 3], [0, 3, 4])

# A map is fused with a widened sum, and runs beside a checked one.
got = run("""
!words = !vyre.buffer<i32>
vyre.program @test(%values: !words) -> (wide: !vyre.buffer<i64>, checked: !words) {
  %swapped = vyre.buffer.byte_swap %values : !words
  %wide = vyre.reduce.sum %swapped {is_signed, widen} : !words
  %copy = vyre.buffer.copy %values : !words
  %sums = vyre.scan.prefix_sum %copy {checked} : !words
  %checked = vyre.buffer.copy %sums : !words
  vyre.return %wide, %checked : !vyre.buffer<i64>, !words
}""", ["wide", "checked"], {"values": pack("i32", [128] * 3)})
expect("in a program", got["wide"] + got["checked"],
       pack("i64", [-3 * 2**31]) + pack("i32", [128, 256, 384]))
