# RUN: %python %s
"""A loop with more two-way branches than SwiftShader could compile as they are."""
from harness import expect, pack, run, unpack

NUM_STEPS, NUM_TRIPS = 48, 3
steps = "".join(f"""
    %v{i} = vyre.load %table[%x{i}] : !vyre.buffer<i32>
    %odd{i} = arith.trunci %v{i} : i32 to i1
    %x{i + 1} = scf.if %odd{i} -> i32 {{
      %old = vyre.atomic add %counts[%zero], %one : !words
      scf.yield %v{i} : i32
    }} else {{
      %old = vyre.atomic add %counts[%one], %one : !words
      %next = arith.addi %v{i}, %trip : i32
      scf.yield %next : i32
    }}""" for i in range(NUM_STEPS))
source = f"""!words = !vyre.buffer<i32, read_write>
vyre.kernel @walk(%table: !vyre.buffer<i32>, %counts: !words, %ends: !words, %n: i32)
    workgroup_size(8) {{
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.global_id x
  %end = scf.for %trip = %zero to %n step %one iter_args(%x0 = %me) -> i32 : i32 {{{steps}
    scf.yield %x{NUM_STEPS} : i32
  }}
  vyre.store %end, %ends[%me] : !words
}}"""

table, counts, ends = [3, 6, 5, 2, 9, 4, 1], [0, 0], []
for x in range(8):
    for trip in range(NUM_TRIPS):
        for _ in range(NUM_STEPS):
            x = table[x] if x < len(table) else 0
            counts[x % 2 == 0] += 1
            x += 0 if x % 2 else trip
    ends.append(x)
got = run(source, ["counts", "ends"], {"table": pack("i32", table)}, {"counts": 2, "ends": 8},
          {"n": NUM_TRIPS}, ["--grid", "1"])
expect("counts", unpack("i32", got["counts"]), counts)
expect("ends", unpack("i32", got["ends"]), ends)
