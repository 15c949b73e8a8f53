# RUN: %python %s
"""sort.radix against Python's stable sort, also with every tile ranked a second time."""
import random

import harness
from elementwise import signed

# A multiple of the small tile, and the most keys that such tiles take.
TILE, FEW = 2048, 128 * 2048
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


for count in 0, 1, 3 * TILE - 1, 3 * TILE, 3 * TILE + 1:
    check("u32", make_keys(32, count), with_values=count != 3 * TILE - 1)
check("u32", [7] * 6000)
# By their first digit, these tie with the keys past the end.
check("u32", [key << 8 | 255 for key in range(6000)], with_values=False)
check("i32", make_keys(32, 6000), descending=True)
check("f32", make_keys(32, 3 * TILE + 1), with_values=False)
check("u64", make_keys(64, 6000), with_values=False, descending=True)
check("i64", make_keys(64, 5000))
check("i8", make_keys(8, 999), descending=True)
check("f16", make_keys(16, 999))
check("bf16", make_keys(16, 999), descending=True)
check("f64", make_keys(64, 3000), with_values=False)
# Large tiles, whose passes skip the digits that are 0 in the mask.
if harness.has_feature("long-loops") and not harness.has_feature("interpreter"):
    for type, mask, with_values in (("u32", 2**32 - 1, False), ("i32", 0xff00, True),
                                    ("u64", 0xff00ff00ff << 24, False), ("u32", 0, False)):
        width = int(type[1:])
        check(type, [key & mask | 0x5a5a5a5a & ~mask
                     for key in make_keys(width, FEW * 32 // width + 1)], with_values)
# Either side of the most that one workgroup sorts.
if harness.has_feature("interpreter"):
    for width, most, with_values in (32, 3584, False), (32, 1536, True), (64, 768, True):
        for count in most, most + 1:
            check(f"f{width}", make_keys(width, count), with_values, descending=True,
                  flags=["--target", "portable"])
if harness.has_feature("long-loops"):
    for width, with_values in (32, False), (32, True), (64, False):
        check(f"u{width}", make_keys(width, 9000), with_values,
              flags=["--target", "portable+worst_schedule"])
