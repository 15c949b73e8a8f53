# RUN: %python %s
"""map against Python, on either side of a run and of a tile."""
import random

import harness

rng = random.Random(1)

# Mixed widths, two results, a scalar, a table, a helper, and a loop that never ends on 0.
SOURCE = """
!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>
!longs = !vyre.buffer<i64>
vyre.func @odd_part(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %rest = vyre.var %x : i32
  vyre.loop {
    %now = vyre.get %rest : i32
    %is_odd = arith.trunci %now : i32 to i1
    vyre.if %is_odd { vyre.return %now : i32 }
    %half = vyre.shru %now, %one : i32
    vyre.set %rest, %half : i32
  }
  vyre.return %x : i32
}
vyre.program @test(%keys: !bytes, %values: !words, %table: !longs, %limit: !words, %bias: i8)
    -> (shifted: !bytes, sums: !longs) {
  %some = vyre.set_length %values, %limit : !words
  %r:2 = vyre.map %keys, %some : !bytes, !words -> !bytes, !longs {
  ^bb0(%key: i8, %value: i32):
    %shifted = arith.addi %key, %bias : i8
    %at = arith.extui %key : i8 to i32
    %entry = vyre.load %table[%at] : !longs
    %odd = vyre.call @odd_part(%value) : (i32) -> i32
    %wide = arith.extui %odd : i32 to i64
    %sum = arith.addi %entry, %wide : i64
    vyre.yield %shifted, %sum : i8, i64
  }
  vyre.return %r#0, %r#1 : !bytes, !longs
}"""

table = [rng.getrandbits(63) for _ in range(200)]
for keys, values, limit in ((0, 5, 9), (1, 1, 1), (15, 99, 99), (99, 17, 99), (4200, 4200, 4095),
                            (4096, 5000, 5000), (20001, 20001, 20001)):
    keys, values = rng.randbytes(keys), [rng.randrange(1, 2**32) for _ in range(values)]
    got = harness.run(SOURCE, ["shifted", "sums"],
                      {"keys": keys, "values": harness.pack("i32", values),
                       "table": harness.pack("i64", table), "limit": harness.pack("i32", [limit])},
                      params={"bias": 77})
    pairs = list(zip(keys, values[:limit]))
    harness.expect("shifted", got["shifted"], harness.pack("i8", (key + 77 for key, _ in pairs)))
    harness.expect("sums", harness.unpack("i64", got["sums"]),
                   [(table[key] if key < len(table) else 0) + value // (value & -value)
                    for key, value in pairs])

# Elements whose size is not a power of two.
data = rng.randbytes(3 * 1001)
got = harness.run("""
!pixel = !vyre.struct<r: i8, g: i8, b: i8>
vyre.program @test(%in: !vyre.buffer<!pixel>) -> (out: !vyre.buffer<!pixel>) {
  %out = vyre.map %in : !vyre.buffer<!pixel> -> !vyre.buffer<!pixel> {
  ^bb0(%pixel: !pixel):
    %r = vyre.extract %pixel["r"] : !pixel
    %changed = vyre.insert %r, %pixel["b"] : i8 into !pixel
    vyre.yield %changed : !pixel
  }
  vyre.return %out : !vyre.buffer<!pixel>
}""", ["out"], {"in": data})
harness.expect("pixels", got["out"], bytes(data[i - 2 * (i % 3 == 2)] for i in range(len(data))))

# The program's buffers and scalars, used inside a branch.
got = harness.run("""
vyre.program @test(%a: !vyre.buffer<i32>, %s: i32) -> (r: !vyre.buffer<i32>) {
  %r = vyre.map %a : !vyre.buffer<i32> -> !vyre.buffer<i32> {
  ^bb0(%x: i32):
    %is_big = arith.cmpi ugt, %x, %s : i32
    %y = scf.if %is_big -> i32 {
      %first = vyre.load %a[%s] : !vyre.buffer<i32>
      scf.yield %first : i32
    } else {
      scf.yield %s : i32
    }
    vyre.yield %y : i32
  }
  vyre.return %r : !vyre.buffer<i32>
}""", ["r"], {"a": harness.pack("i32", [0, 7, 9])}, params={"s": 1})
harness.expect("in a branch", harness.unpack("i32", got["r"]), [1, 7, 7])
