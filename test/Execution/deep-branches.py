# RUN: %python %s
"""Branches that nest deeper than lavapipe can follow."""
from harness import expect, pack, run, unpack

DEPTH = 100


def nest(level):
    """Each level notes itself before the next, and keeps a value until after it."""
    if level == DEPTH:
        return f"%r{level} = arith.addi %x, %x : i32"
    return f"""%k{level} = arith.constant {level} : i32
        %goes_on{level} = arith.cmpi ugt, %x, %k{level} : i32
        %r{level} = scf.if %goes_on{level} -> i32 {{
          %before{level} = arith.subi %x, %k{level} : i32
          vyre.store %k{level}, %deepest[%i] : !words
          {nest(level + 1)}
          %sum{level} = arith.addi %r{level + 1}, %before{level} : i32
          scf.yield %sum{level} : i32
        }} else {{
          %stop{level} = arith.muli %i, %k{level} : i32
          scf.yield %stop{level} : i32
        }}"""


source = f"""!words = !vyre.buffer<i32, read_write>
vyre.kernel @nest(%xs: !vyre.buffer<i32>, %deepest: !words, %out: !words) workgroup_size(128) {{
  %i = vyre.global_id x
  %x = vyre.load %xs[%i] : !vyre.buffer<i32>
  {nest(0)}
  vyre.store %r0, %out[%i] : !words
}}"""
xs = [7 * i % 128 for i in range(128)]
got = run(source, ["deepest", "out"], {"xs": pack("i32", xs)}, {"deepest": 128, "out": 128},
          flags=["--grid", 1])
expect("deepest", unpack("i32", got["deepest"]), [max(min(x, DEPTH) - 1, 0) for x in xs])
expect("out", unpack("i32", got["out"]),
       [sum(x - k for k in range(min(x, DEPTH))) + (i * x if x < DEPTH else 2 * x)
        for i, x in enumerate(xs)])
