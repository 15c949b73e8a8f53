# RUN: %python %s
"""Atomics under contention and out of bounds, and neighbouring bytes from many invocations."""
import functools
import math
import operator
import random

import harness
from elementwise import signed
from formats import FORMATS, as_integer

rng = random.Random(1)
SIZE = 128


def get_kinds(type):
    """What each kind does to bits, and a source of values."""
    if format := FORMATS.get(type):
        def on_floats(function):
            return lambda *bits: format.to_bits(function(*map(format.to_float, bits)))

        def skipping_nan(pick):
            return on_floats(lambda x, y: y if math.isnan(x) else x if math.isnan(y)
                             else pick(x, y))

        # These sums are exact in any order.
        return ({"add": on_floats(operator.add), "minf": skipping_nan(min),
                 "maxf": skipping_nan(max)}, lambda: format.to_bits(rng.choice([-2, -1, 1, 2])))
    width = int(type[1:])
    # Bit 1 is set in all values and bit 0 in none, so that `and` and `or` show something.
    return ({"add": operator.add, "and": operator.and_, "or": operator.or_, "xor": operator.xor,
             "minu": min, "maxu": max,
             "mins": functools.partial(min, key=lambda x: signed(x, width)),
             "maxs": functools.partial(max, key=lambda x: signed(x, width))},
            lambda: rng.getrandbits(width) & ~1 | 2)


def check_updates(type, space):
    """One workgroup updates a cell for each kind, and a cell that is not there."""
    kinds, make_value = get_kinds(type)
    kinds["exchange"] = None
    integer, suffix = as_integer(type), "f" if type in FORMATS else "i"
    out = f"!vyre.buffer<{type}, read_write>"
    count = len(kinds) + 1
    cells, memory = ("%cells", out) if space == "storage" else (
        "%shared", f"!vyre.array<{count} x {type}, workgroup>")
    updates = "".join(f"""
      %at{k} = arith.constant {k} : i32
      %old{k} = vyre.atomic {kind} {cells}[%at{k}], %v : {memory}
      %far{k} = vyre.atomic {kind} {cells}[%end], %v : {memory}
      %any{k + 1} = arith.add{suffix} %any{k}, %far{k} : {type}""" for k, kind in enumerate(kinds))
    source = f"""
    vyre.kernel @test(%values: !vyre.buffer<{type}>, %cells: {out}, %replaced: {out},
                      %missing: {out}) workgroup_size({SIZE}) {{
      %shared = vyre.array uninit : !vyre.array<{count} x {type}, workgroup>
      %i = vyre.local_index
      %initial = vyre.atomic_load %cells[%i] : {out}
      vyre.atomic_store %initial, {cells}[%i] : {memory}
      vyre.barrier
      %v = vyre.load %values[%i] : !vyre.buffer<{type}>
      %end = vyre.length %cells : {out}
      %zero = arith.constant 0x0 : {type}
      %any0 = vyre.compare_exchange {cells}[%end], %zero, %v : {memory}
      {updates}
      vyre.store %old{len(kinds) - 1}, %replaced[%i] : {out}
      vyre.store %any{len(kinds)}, %missing[%i] : {out}
      // Adds to the last cell, by compare-exchange.
      %last = arith.constant {count - 1} : i32
      vyre.loop {{
        %expected = vyre.atomic_load {cells}[%last] : {memory}
        %sum = arith.add{suffix} %expected, %v : {type}
        %found = vyre.compare_exchange {cells}[%last], %expected, %sum : {memory}
        %done = arith.cmp{"f oeq" if type in FORMATS else "i eq"}, %found, %expected : {type}
        vyre.if %done {{ vyre.break }}
      }}
      vyre.barrier
      %final = vyre.load {cells}[%i] : {memory}
      vyre.store %final, %cells[%i] : {out}
    }}"""
    values, initial = [make_value() for _ in range(SIZE)], [make_value() for _ in range(count)]
    if type in FORMATS:
        initial[1] = FORMATS[type].nan
    got = harness.run(source, ["cells", "replaced", "missing"],
                      {"values": harness.pack(integer, values),
                       "cells": harness.pack(integer, initial)},
                      {"replaced": SIZE, "missing": SIZE}, flags=["--grid", 1])
    *reduced, exchanged, summed = harness.unpack(integer, got["cells"])
    label = f"{type} in {space}"
    harness.expect(label, reduced + [summed],
                   [functools.reduce(combine, values, start) % 2**int(integer[1:])
                    for combine, start in zip([*kinds.values(), kinds["add"]], initial) if combine])
    harness.expect(label, sorted(harness.unpack(integer, got["replaced"]) + [exchanged]),
                   sorted(values + [initial[-2]]))
    harness.expect(label, harness.unpack(integer, got["missing"]), [0] * SIZE)


def check_neighbours(type):
    """Each element passes through workgroup memory to its mirror image in the workgroup."""
    shared, out = f"!vyre.array<{SIZE} x {type}, workgroup>", f"!vyre.buffer<{type}, read_write>"
    source = f"""
    vyre.kernel @test(%in: !vyre.buffer<{type}>, %out: {out}) workgroup_size({SIZE}) {{
      %shared = vyre.array : {shared}
      %i = vyre.global_id x
      %me = vyre.local_id x
      %last = arith.constant {SIZE - 1} : i32
      %mirror = arith.subi %last, %me : i32
      %mine = vyre.load %in[%i] : !vyre.buffer<{type}>
      vyre.store %mine, %shared[%me] : {shared}
      vyre.barrier workgroup
      %theirs = vyre.load %shared[%mirror] : {shared}
      vyre.store %theirs, %out[%i] : {out}
    }}"""
    values = [rng.getrandbits(int(type[1:])) for _ in range(SIZE * 200)]
    got = harness.run(source, ["out"], {"in": harness.pack(type, values),
                                        "out": harness.pack(type, [-1] * len(values))},
                      flags=["--grid", 200])
    harness.expect(f"neighbouring {type}", harness.unpack(type, got["out"]),
                   [values[i ^ (SIZE - 1)] for i in range(len(values))])


for space in "storage", "workgroup":
    for type in "i8", "i16", "i32", "i64", *FORMATS:
        if harness.has_feature("native") or not type.endswith("64"):
            check_updates(type, space)
for type in "i1", "i8", "i16":
    check_neighbours(type)
