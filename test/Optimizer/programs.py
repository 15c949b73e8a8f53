# RUN: %python %s
# REQUIRES: whole-library
"""Random programs of maps, scans and reductions, optimised and not, against Python."""
import itertools
import os
import random

from harness import expect, pack, run, unpack

MASK = 2**32 - 1
# Each computes %z from %x, %y, the program's scalar %k and its buffer %a.
BODIES = [
    ("%z = arith.addi %x, %y : i32", lambda x, y, k, a: x + y),
    ("%t = arith.muli %x, %k : i32\n%z = arith.xori %t, %y : i32", lambda x, y, k, a: x * k ^ y),
    ("%z = vyre.divu %x, %y : i32", lambda x, y, k, a: x // y if y else 0),
    ("%i = vyre.remu %y, %k : i32\n%z = vyre.load %a[%i] : !words",
     lambda x, y, k, a: a[y % k] if y % k < len(a) else 0),
]
# It strips trailing zeros, and would never end on the zeros past a buffer's end.
LOOP = """%one = arith.constant 1 : i32
    %rest = vyre.var %x : i32
    vyre.loop {
      %r = vyre.get %rest : i32
      %odd = arith.trunci %r : i32 to i1
      vyre.if %odd { vyre.break }
      %half = vyre.shru %r, %one : i32
      vyre.set %rest, %half : i32
    }
    %z = vyre.get %rest : i32""", lambda x, y, k, a: x // (x & -x)


def check(seed):
    rng = random.Random(seed)
    k, count = rng.randrange(1, 9999), rng.choice([1, 4095, 8193, 20_001])
    a, whole = ([rng.getrandbits(32) | 64 for _ in range(count + extra)] for extra in (0, 3))
    length = rng.choice([count - 1, count + 3])
    values, lines = {"a": a, "b": whole[:length]}, []
    for step in range(8):
        names = list(values)
        x, y = (rng.choice([names[-1]] * 6 + names) for _ in "xy")
        kind = rng.choice(["map"] * 4 + ["scan"] * 2 + ["reduce"] * (step > 5))
        # However few the seeds are, one of them ends in a reduction.
        if step == 7 and seed % 3 == 2:
            kind = "reduce"
        if kind == "map":
            text, model = rng.choice(BODIES + [LOOP] * (3 if all(values[x]) else 0))
            lines.append(f"%v{step} = vyre.map %{x}, %{y} : !words, !words -> !words {{\n"
                         f"^bb0(%x: i32, %y: i32):\n{text}\nvyre.yield %z : i32\n}}")
            result = [model(p, q, k, a) for p, q in zip(values[x], values[y])]
        elif kind == "scan":
            lines.append(f"%v{step} = vyre.scan.prefix_sum %{x} : !words")
            result = itertools.accumulate(values[x])
        else:
            lines.append(f"%v{step} = vyre.reduce.sum %{x} : !words")
            result = [sum(values[x])]
        values[f"v{step}"] = [value & MASK for value in result]

    outputs = {"last": "v7", "other": rng.choice(list(values))}
    source = "\n".join([
        "!words = !vyre.buffer<i32>",
        "vyre.program @test(%a: !words, %whole: !words, %length: !words, %k: i32)",
        "    -> (last: !words, other: !words) {",
        "%b = vyre.set_length %whole, %length : !words", *lines,
        "vyre.return %{last}, %{other} : !words, !words\n}}".format(**outputs)])
    inputs = {"a": pack("i32", a), "whole": pack("i32", whole), "length": pack("i32", [length])}
    for flags in [], ["-O0"]:
        got = run(source, outputs, inputs, params={"k": k}, flags=flags)
        for output, name in outputs.items():
            expect(f"seed {seed} {flags}:\n{source}\n{output}", unpack("i32", got[output]),
                   values[name])


for seed in range(int(os.environ.get("VYRE_TEST_PROGRAMS", 3))):
    check(seed)
