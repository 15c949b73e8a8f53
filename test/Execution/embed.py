# RUN: %python %s
"""vyre.embed, at sizes either side of one transfer, and when a repeat writes to it."""
import random

from harness import expect, pack, run

SOURCE = """
vyre.kernel private @bump(%words: !vyre.buffer<i32, read_write>,
    %sums: !vyre.buffer<i32, read_write>) workgroup_size(1) {{
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %old = vyre.atomic add %words[%zero], %one : !vyre.buffer<i32, read_write>
  %sum = vyre.atomic add %sums[%zero], %old : !vyre.buffer<i32, read_write>
}}
vyre.program @test() -> (long: !vyre.buffer<i8>, splat: !vyre.buffer<i16>, none: !vyre.buffer<f32>,
                         sum: !vyre.buffer<i32>) {{
  %long = vyre.embed dense<"0x{digits}"> : tensor<{size}xi8>
  %splat = vyre.embed dense<-2> : tensor<3xi16>
  %none = vyre.embed dense<> : tensor<0xf32>
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %blank = vyre.alloc %one : !vyre.buffer<i32>
  %sum = vyre.repeat %trip to %three carry(%sums = %blank) : !vyre.buffer<i32> {{
    %seven = vyre.embed dense<7> : tensor<1xi32>
    %r:2 = vyre.dispatch @bump[%one](inout %seven, inout %sums)
        : !vyre.buffer<i32>, !vyre.buffer<i32>
    vyre.yield %r#1 : !vyre.buffer<i32>
  }}
  vyre.return %long, %splat, %none, %sum
      : !vyre.buffer<i8>, !vyre.buffer<i16>, !vyre.buffer<f32>, !vyre.buffer<i32>
}}"""

for size in 65536, 2 * 65536 + 1:
    wanted = {"long": random.Random(1).randbytes(size), "splat": pack("i16", [-2] * 3), "none": b"",
              "sum": pack("i32", [21])}
    got = run(SOURCE.format(digits=wanted["long"].hex(), size=size), wanted)
    for name in wanted:
        expect(name, got[name], wanted[name])
