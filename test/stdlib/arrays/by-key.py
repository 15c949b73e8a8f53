# REQUIRES: whole-library
# RUN: %python %s
"""The ops on runs of equal keys, against `itertools.groupby`."""
import itertools

import harness
from arrays import (IS_THOROUGH, TYPES, WORST, check, make_bits, make_runs, rng, to_bits,
                    to_number)
from formats import FORMATS

TILE = 8192 if harness.has_feature("interpreter") or harness.has_feature("gpu") else 2048


def group(keys, values):
    return [(key, [value for _, value in run])
            for key, run in itertools.groupby(zip(keys, values), lambda pair: pair[0])]


def check_lengths(type, values):
    runs = group(values, values)
    check("data.run_length", {"values": (type, values)},
          {"unique_values": (type, [key for key, _ in runs]),
           "counts": ("u32", [len(run) for _, run in runs])}, type=type)


def check_sums(key_type, type, keys, flags=(), widen=False):
    # These floats have exact sums in any order.
    values = ([to_bits(type, rng.randint(-64, 64) / 4) for _ in keys] if type in FORMATS
              else make_bits(type, len(keys)))
    runs = group(keys, [to_number(type, bits) for bits in values])
    result = type[0] + "64" if widen else type
    check("reduce.sum_by_key", {"keys": (key_type, keys), "values": (type, values)},
          {"unique_keys": (key_type, [key for key, _ in runs]),
           "sums": (result, [to_bits(result, sum(run)) for _, run in runs])},
          flags, type=type, keys_type=key_type, widen=widen, wrap=not widen)


# Affine maps of 16 bits, packed in a word. They do not commute, and 0 is not their identity.
MONOID = """: !pairs, !words identity {
    %same = arith.constant 0x10000 : i32
    vyre.yield %same : i32
  } combine {
  ^bb0(%f: i32, %g: i32):
    %c16 = arith.constant 16 : i32
    %low = arith.constant 0xffff : i32
    %fa = arith.shrui %f, %c16 : i32
    %ga = arith.shrui %g, %c16 : i32
    %a = arith.muli %fa, %ga : i32
    %scaled = arith.muli %f, %ga : i32
    %moved = arith.addi %scaled, %g : i32
    %b = arith.andi %moved, %low : i32
    %high = arith.shli %a, %c16 : i32
    %both = arith.ori %high, %b : i32
    vyre.yield %both : i32
  }"""
INVERT = """: !words -> !words {
  ^bb0(%x: i32):
    %ones = arith.constant -1 : i32
    %y = arith.xori %x, %ones : i32
    vyre.yield %y : i32
  }"""
GENERIC = f"""
!words = !vyre.buffer<i32>
!pairs = !vyre.buffer<!vyre.struct<a: i32, b: i32>>
vyre.program @test(%all: !pairs, %inverted: !words, %length: !words)
    -> (before: !words, through: !words, each: !pairs, totals: !words) {{
  %keys = vyre.set_length %all, %length : !pairs
  %values = vyre.map %inverted {INVERT}
  %before = vyre.scan_by_key %keys, %values {{exclusive}} {MONOID}
  %scanned = vyre.scan_by_key %keys, %inverted {MONOID}
  %through = vyre.map %scanned {INVERT}
  %each, %totals = vyre.reduce_by_key %keys, %inverted {MONOID}
  vyre.return %before, %through, %each, %totals : !words, !words, !pairs, !words
}}"""


def compose(f, g):
    return ((f >> 16) * (g >> 16) << 16 | (f * (g >> 16) + g) & 0xffff) % 2**32


def check_generic(capacity, length, longest, flags=()):
    keys = make_runs("u64", capacity, longest)
    given = [rng.getrandbits(32) | 0x10000 for _ in keys]

    def scan(values):
        return [list(itertools.accumulate(run, compose, initial=0x10000))
                for _, run in group(keys[:length], values)]

    ones = 2**32 - 1
    check("by key", {"all": ("u64", keys), "inverted": ("u32", given), "length": ("u32", [length])},
          {"before": ("u32", [x for run in scan([x ^ ones for x in given]) for x in run[:-1]]),
           "through": ("u32", [x ^ ones for run in scan(given) for x in run[1:]]),
           "each": ("u64", [key for key, _ in group(keys[:length], given)]),
           "totals": ("u32", [run[-1] for run in scan(given)])}, flags, GENERIC)


def check_floats_agree():
    """The bits of inexact sums must not depend on the schedule."""
    count = 5 * TILE + 1
    inputs = {"keys": harness.pack("i32", [i // (4 * TILE + 9) for i in range(count)]),
              "values": harness.pack("f32", [rng.random() for _ in range(count)])}
    first, second = (harness.run(None, ["sums"], inputs, params={"type": "f32"},
                                 flags=["--op", "reduce.sum_by_key", "--target", target])["sums"]
                     for target in ("portable", WORST[1]))
    harness.expect("floats in two schedules", first, second)


check_lengths("u8", make_runs("u8", 3 * TILE + 5, 40))
check_sums("u32", "i32", make_runs("u32", 3 * TILE + 5, 40), widen=True)
check_generic(3 * TILE, 2 * TILE + 3, 100)
if IS_THOROUGH:
    for type, other in zip(TYPES, reversed(TYPES)):
        check_lengths(type, make_runs(type, 70))
        check_sums(other, type, make_runs(other, 70))
    for count in 0, 1, TILE - 1, TILE, TILE + 1:
        check_lengths("u32", make_runs("u32", count))
    check_lengths("u32", [0] * (2 * TILE))
    check_lengths("u32", list(range(TILE + 8)))
    check_generic(9, 0, 5)
    check_generic(4 * TILE, 4 * TILE, 3 * TILE, WORST)
    check_floats_agree()
