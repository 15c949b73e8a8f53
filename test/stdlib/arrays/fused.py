# REQUIRES: whole-library
# RUN: %python %s
"""Each op with a map at every port that takes one: all are fused, and the results are right."""
import bisect
import collections
import subprocess

import harness
from arrays import check, rng

TRIPLE = """: !words -> !words {
  ^bb0(%x: i32):
    %three = arith.constant 3 : i32
    %y = arith.muli %x, %three : i32
    vyre.yield %y : i32
  }"""
OUTPUTS = "multiples gaps merged places both each sums second counts".split()
SOURCE = f"""
!words = !vyre.buffer<i32>
vyre.program @test(%all: !words, %length: !words, %b: !words, %n: i32)
    -> ({", ".join(name + ": !words" for name in OUTPUTS)}) {{
  %a = vyre.set_length %all, %length : !words
  {"".join(f"%a{i} = vyre.map %a {TRIPLE} " for i in range(7))}
  {"".join(f"%b{i} = vyre.map %b {TRIPLE} " for i in range(2))}
  %0 = vyre.data.iota %n : !words
  %multiples = vyre.map %0 {TRIPLE}
  %1 = vyre.data.adjacent_difference %a0 : !words
  %gaps = vyre.map %1 {TRIPLE}
  %2 = vyre.sort.merge %a1, %b0 {{check_order}} : !words
  %merged = vyre.map %2 {TRIPLE}
  %3 = vyre.search.sorted %b, %a2 : !words
  %places = vyre.map %3 {TRIPLE}
  %both = vyre.set.intersection %a3, %b1 : !words
  %each, %sums = vyre.reduce.sum_by_key %a4, %a5 : !words, !words
  %classes = vyre.map %a : !words -> !vyre.buffer<i8> {{
  ^bb0(%x: i32):
    %three = arith.constant 3 : i32
    %rest = arith.remui %x, %three : i32
    %class = arith.trunci %rest : i32 to i8
    vyre.yield %class : i8
  }}
  %first, %second, %third = vyre.data.partition3 %all, %classes : !words
  %counts = vyre.stats.histogram %a6 edges(%b) : !words
  vyre.return {", ".join("%" + name for name in OUTPUTS)} : {", ".join(["!words"] * len(OUTPUTS))}
}}"""

remarks = subprocess.run(["vyre-opt", "--vyre-to-gpu", "--remarks-filter-missed=fusion"],
                         input=SOURCE, capture_output=True, text=True, check=True).stderr
harness.expect("maps that are not fused", remarks.splitlines(), [])


def triple(numbers):
    return [3 * x for x in numbers]


given, b = sorted(rng.choices(range(999), k=3000)), sorted(rng.choices(range(3000), k=500))
a = given[:2500]
a3, b3 = triple(a), triple(b)
runs = collections.Counter(a3)
bins = collections.Counter(min(bisect.bisect_right(b, x), len(b) - 1) for x in a3 if x <= b[-1])
wanted = [triple(range(1500)),
          triple(y - x for x, y in zip([0] + a3, a3)),
          triple(sorted(a3 + b3)),
          triple(bisect.bisect_left(b, x) for x in a3),
          (runs & collections.Counter(b3)).elements(),
          runs,
          [key * count for key, count in runs.items()],
          [x for x in a if x % 3 == 1],
          [bins[i] for i in range(1, len(b))]]
check("fused", {"all": ("u32", given), "length": ("u32", [len(a)]), "b": ("u32", b)},
      {name: ("u32", words) for name, words in zip(OUTPUTS, wanted)}, source=SOURCE, n=1500)
