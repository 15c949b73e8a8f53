# REQUIRES: whole-library
# RUN: %python %s
"""The ops that are built on the radix sort, against Python's stable sort."""
import collections

from arrays import IS_THOROUGH, TYPES, check, make_bits, order_totally, rng


def argsort(type, keys, descending=False):
    order = order_totally(type)
    return sorted(range(len(keys)), key=lambda i: order(keys[i]), reverse=descending)


def pick(values, indices):
    return [values[i] for i in indices]


def check_argsort(type, count, descending=False):
    keys = make_bits(type, count)
    check("sort.argsort", {"keys": (type, keys)},
          {"indices": ("u32", argsort(type, keys, descending))}, type=type, descending=descending)


def check_values(value_type, count):
    keys, values = make_bits("u32", count), make_bits(value_type, count)
    check("sort.radix", {"keys": ("u32", keys), "values": (value_type, values)},
          {"sorted_values": (value_type, pick(values, argsort("u32", keys)))},
          values_type=value_type)


def check_unique(type, count, with_counts=True, with_inverse=True):
    keys = make_bits(type, count)
    counts = collections.Counter(keys)
    unique = sorted(counts, key=order_totally(type))
    places = {key: place for place, key in enumerate(unique)}
    wanted = {"unique": (type, unique)}
    if with_counts:
        wanted["counts"] = "u32", pick(counts, unique)
    if with_inverse:
        wanted["inverse"] = "u32", pick(places, keys)
    check("sort.unique", {"keys": (type, keys)}, wanted, type=type, with_counts=with_counts,
          with_inverse=with_inverse)


def check_segments(type, count, offsets, descending=False):
    keys, values = make_bits(type, count), make_bits("u16", count)
    order = list(range(count))
    for start, end in zip(offsets, offsets[1:]):
        order[start:end] = [start + i for i in argsort(type, keys[start:end], descending)]
    check("sort.segmented",
          {"keys": (type, keys), "offsets": ("u32", offsets), "values": ("u16", values)},
          {"sorted_keys": (type, pick(keys, order)), "sorted_values": ("u16", pick(values, order))},
          type=type, values_type="u16", descending=descending)


def check_top(type, keys, k, smallest=False):
    best = argsort(type, keys, not smallest)[:k]
    check("sort.top_k", {"keys": (type, keys)},
          {"top_keys": (type, pick(keys, best)), "indices": ("u32", best)},
          type=type, k=k, smallest=smallest)


# The values are structs of 12 bytes, and only the device knows the length.
STRUCTS = """
!words = !vyre.buffer<i32>
!rows = !vyre.buffer<!vyre.struct<3 x i32>>
vyre.program @test(%all: !words, %rows: !rows, %length: !words, %k: i32)
    -> (sorted: !rows, top: !words) {
  %keys = vyre.set_length %all, %length : !words
  %0, %sorted = vyre.sort.radix %keys values(%rows : !rows) : !words
  %halves = vyre.map %keys : !words -> !words {
  ^bb0(%x: i32):
    %two = arith.constant 2 : i32
    %half = arith.divui %x, %two : i32
    vyre.yield %half : i32
  }
  %1, %top = vyre.sort.top_k %halves k(%k) : !words
  vyre.return %sorted, %top : !rows, !words
}"""


def check_structs(capacity, length, k):
    keys, words = make_bits("u32", capacity), make_bits("u32", 3 * capacity)
    check("structs", {"all": ("u32", keys), "rows": ("u32", words), "length": ("u32", [length])},
          {"sorted": ("u32", [words[3 * i + field] for i in argsort("u32", keys[:length])
                              for field in range(3)]),
           "top": ("u32", argsort("u32", [key // 2 for key in keys[:length]], True)[:k])},
          source=STRUCTS, k=k)


check_unique("u32", 4100)
check_segments("u32", 4100, [3, 3, 4, *sorted(rng.choices(range(5, 300), k=60)), 4090])
# Short segments, and long ones of one tile and of several.
check_segments("u32", 16000, [0, 5, 4000, 4000, 4007, 13001, 13002, 15999])
check_top("u32", make_bits("u32", 16385), 100)
if IS_THOROUGH:
    for i, type in enumerate(TYPES):
        check_top(type, make_bits(type, 70), 20, smallest=i % 3 == 0)
    for type in "i8", "f16", "f32", "i64":
        check_argsort(type, 70, descending=type[0] == "f")
        check_values(type, 70)
    for count in 0, 1:
        check_argsort("u32", count)
        check_unique("u32", count)
        check_segments("u32", count, [0, count])
        check_top("u32", [5] * count, 3)
    check_unique("bf16", 70, with_counts=False)
    check_unique("f64", 70, with_inverse=False)
    check_segments("f32", 70, [0, 30, 70], descending=True)
    check_segments("i16", 9, [])
    check_top("u32", [1, 2], 0)
    check_top("u32", [7] * 2049, 2048)
    check_structs(90, 70, 10)
    check_structs(90, 5, 10)
