# RUN: %python %s
"""sort.radix against Python's stable sort, also with every tile ranked a second time."""
import random

import harness
from elementwise import signed

# Whole tiles, with values or without: with 16 or 32 KiB of workgroup memory, and with 48.
TILES, LARGE_TILE = 2 * 7168, 11264
rng = random.Random(1)


def total_order(bits, width):
    return signed(bits, width) ^ (bits >> (width - 1)) * (2 ** (width - 1) - 1)


def check(type, keys, with_values=True, descending=False, flags=()):
    width = int(type.lstrip("uibf"))
    order = {"u": int, "i": lambda key: signed(key, width)}.get(
        type[0], lambda key: total_order(key, width))
    inputs = {"keys": harness.pack(f"i{width}", keys)}
    if with_values:
        inputs["values"] = harness.pack("i32", range(len(keys)))
    got = harness.run(None, ["sorted_keys", "sorted_values"], inputs,
                      params={"type": type, "descending": int(descending)},
                      flags=["--op", "sort.radix", *flags])
    wanted = sorted(range(len(keys)), key=lambda i: order(keys[i]), reverse=descending)
    label = f"{len(keys)} {type}"
    harness.expect(label, harness.unpack(f"i{width}", got["sorted_keys"]),
                   [keys[i] for i in wanted])
    harness.expect(label, harness.unpack("i32", got["sorted_values"]), wanted * with_values)


def make_keys(width, count):
    """With many equal, and with the one that stands in for keys past the end."""
    common = [0, 2**width - 1, 1 << (width - 1), rng.getrandbits(width)]
    return [rng.choice(common + [rng.getrandbits(width)] * 4) for _ in range(count)]


for count in 0, 1, TILES - 1, TILES + 1, LARGE_TILE:
    check("u32", make_keys(32, count), with_values=count not in (TILES - 1, LARGE_TILE))
check("u32", [7] * 6000)
# By their first digit, these tie with the keys past the end.
check("u32", [key << 8 | 255 for key in range(6000)], with_values=False)
check("i32", make_keys(32, 6000), descending=True)
check("f32", make_keys(32, LARGE_TILE + 1), with_values=False)
check("u64", make_keys(64, 6000), with_values=False, descending=True)
check("i64", make_keys(64, 5000))
check("i8", make_keys(8, 999), descending=True)
check("f16", make_keys(16, 999))
check("bf16", make_keys(16, 999), descending=True)
check("f64", make_keys(64, 3000), with_values=False)
# Either side of the most that one workgroup sorts.
if harness.has_feature("interpreter"):
    for width, most, with_values in (32, 1792, False), (32, 768, True), (64, 384, True):
        for count in most, most + 1:
            check(f"f{width}", make_keys(width, count), with_values, descending=True,
                  flags=["--target", "portable"])
if harness.has_feature("long-loops"):
    for width, with_values in (32, False), (32, True), (64, False):
        check(f"u{width}", make_keys(width, 9000), with_values,
              flags=["--target", "portable+worst_schedule"])
