# RUN: %python %s
# REQUIRES: whole-library
"""The buffer and data ops against Python's lists."""
import random

from harness import NONE, expect, has_feature, pack, run, unpack

rng = random.Random(1)


def check(op, inputs, wanted, flags=(), **params):
    """`inputs` and `wanted` hold bytes."""
    got = run(None, wanted, inputs, params=params, flags=["--op", op, *flags])
    for name in wanted:
        expect(f"{op} {params}: {name}", got[name], wanted[name])


def words(*values):
    return pack("i32", values)


for size in 0, 16385:
    data = bytes(rng.choices(range(1, 9), k=size))
    check("buffer.count_byte", {"data": data}, {"count": words(0)}, byte=0)
    check("buffer.find_byte", {"data": data}, {"offset": words(NONE)}, byte=0)
    check("buffer.equal", {"left": data, "right": data}, {"equal": words(1), "offset": words(NONE)})
check("buffer.count_byte", {"data": data}, {"count": words(data.count(7))}, byte=7)
check("buffer.find_byte", {"data": data + b"\xf0" * 9000}, {"offset": words(size)}, byte=0xf0)
for other, offset in (data + b"\0", size), (data[:77] + bytes(size), 77):
    check("buffer.equal", {"left": data, "right": other},
          {"equal": words(0), "offset": words(offset)})
for text in b"", data:
    check("buffer.replace_byte", {"data": text}, {"replaced": text.replace(b"\7", b"\xf0")},
          byte=7, replacement=0xf0)
ranges = [(start, start + rng.choice([0, 0, 1, 2, 3, 4, 5, 70]))
          for start in rng.choices(range(size), k=1100)]
ranges += [(9, 2), (size - 900, NONE), (NONE, NONE)]
for chosen in [], ranges:
    joined = b"".join(data[start:end] for start, end in chosen)
    inputs = {"data": data, "starts": words(*(start for start, _ in chosen)),
              "ends": words(*(end for _, end in chosen))}
    check("buffer.copy_ranges", inputs, {"bytes": joined}, capacity=len(joined))
got = run(None, ["status"], inputs, params={"capacity": len(joined) - 1},
          flags=["--op", "buffer.copy_ranges"], exits=[3])
expect("too many bytes", unpack("i32", got["status"]), [5, len(joined)])
check("buffer.copy", {"values": data}, {"copy": data}, type="u8")
check("buffer.fill", {}, {"values": pack("i16", [513] * 2049)}, type="u16", value=513, count=2049)
for type, size in ("u16", 2), ("f32", 4), ("u64", 8):
    check("buffer.byte_swap", {"values": data[:800]},
          {"swapped": b"".join(data[at:at + size][::-1] for at in range(0, 800, size))}, type=type)

values = [rng.getrandbits(32) for _ in range(1025)]
indices = [rng.randrange(1100) for _ in values]
inputs = {"values": words(*values), "indices": words(*indices)}
check("data.gather", inputs, {"gathered": words(*((values + [0] * 99)[i] for i in indices))})
last = dict(zip(indices, values))
check("data.scatter", inputs, {"scattered": words(*(last.get(i, 0) for i in range(900)))},
      count=900)

worst = ["--target", "portable+worst_schedule"] * has_feature("long-loops")
for count, type, flags in ((0, "i32", []), (4097, "i32", []), (20_001, "i8", []),
                           (6001, "i64", worst)):
    values = [rng.getrandbits(64) for _ in range(count)]
    keeps = rng.choices([0, 0, 1, 200], k=count)
    kept, rest = ([x for x, keep in zip(values, keeps) if bool(keep) == side] for side in (1, 0))
    inputs = {"values": pack(type, values), "flags": bytes(keeps)}
    check("data.partition", inputs, {"kept": pack(type, kept), "rest": pack(type, rest)}, flags,
          type=type)
    if type == "i32":
        check("data.compact", inputs, {"kept": pack(type, kept)})

for rows, columns, type in (0, 0, "i32"), (65, 130, "i32"), (1, 33, "i64"), (70, 3, "i8"):
    values = [rng.getrandbits(64) for _ in range(rows * columns)]
    moved = [x for column in range(columns) for x in values[column::columns]]
    check("data.transpose", {"values": pack(type, values)}, {"transposed": pack(type, moved)},
          type=type, columns=columns)

# fusion.mlir checks that such ops fuse.
got = run("""
!words = !vyre.buffer<i32>
vyre.program @test(%values: !words, %indices: !words) -> (kept: !words) {
  %picked = vyre.data.gather %values, %indices : !words
  %swapped = vyre.buffer.byte_swap %picked : !words
  %flags = vyre.map %indices : !words -> !vyre.buffer<i8> {
  ^bb0(%i: i32):
    %low = arith.trunci %i : i32 to i8
    vyre.yield %low : i8
  }
  %kept = vyre.data.compact %swapped, %flags : !words
  vyre.return %kept : !words
}""", ["kept"], {"values": words(1, 2, 3), "indices": words(2, 0, 1)})
expect("fused", unpack("i32", got["kept"]), [3 << 24, 2 << 24])
