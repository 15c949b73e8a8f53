# REQUIRES: whole-library
# RUN: %python %s
"""Searches, merges, sets and the merge sort, against `bisect`, `sorted` and two cursors."""
import bisect

import harness
from arrays import IS_THOROUGH, TYPES, check, make_bits, order_numerically, rng

# The elements that a workgroup merges on `portable`: of four bytes, and of eight.
TILE = 1792
PORTABLE = ["--target", "portable"]


def make_sorted(type, *counts, distinct=None):
    """Arrays that have many numbers in common."""
    pool = make_bits(type, sum(counts) + 1, distinct)
    return [sorted(rng.sample(pool, count), key=order_numerically(type)) for count in counts]


def check_search(type, count, right=False):
    order = order_numerically(type)
    keys, queries = make_sorted(type, count, 70)
    rng.shuffle(queries)
    search = bisect.bisect_right if right else bisect.bisect_left
    check("search.sorted", {"keys": (type, keys), "queries": (type, queries)},
          {"indices": ("u32", [search(keys, order(x), key=order) for x in queries])},
          type=type, right=right)


def check_merge(type, a, b):
    check("sort.merge", {"a": (type, a), "b": (type, b)},
          {"merged": (type, sorted(a + b, key=order_numerically(type)))}, type=type)


def check_set(name, type, a, b):
    order = order_numerically(type)
    result, i, j = [], 0, 0
    while i < len(a) or j < len(b):
        if j == len(b) or (i < len(a) and order(a[i]) < order(b[j])):
            result += [a[i]] * (name != "intersection")
            i += 1
        elif i == len(a) or order(b[j]) < order(a[i]):
            result += [b[j]] * (name == "union")
            j += 1
        else:
            result += [a[i]] * (name != "difference")
            i, j = i + 1, j + 1
    check("set." + name, {"a": (type, a), "b": (type, b)}, {"result": (type, result)}, type=type)


def write_program(size, predicate="ugt"):
    """It orders structs of `size` words by their first, and has a map fused at each end."""
    less = f"""less {{
      ^bb0(%x: !row, %y: !row):
        %p = vyre.extract %x["k"] : !row
        %q = vyre.extract %y["k"] : !row
        %is_before = arith.cmpi {predicate}, %p, %q : i32
        vyre.yield %is_before : i1
      }}"""
    copy = ": !rows -> !rows { ^bb0(%x: !row): vyre.yield %x : !row }"
    return f"""
      !row = !vyre.struct<k: i32{"".join(f", v{i}: i32" for i in range(1, size))}>
      !rows = !vyre.buffer<!row>
      vyre.program @test(%all: !rows, %length: !vyre.buffer<i32>, %b: !rows)
          -> (sorted: !rows, merged: !rows) {{
        %some = vyre.set_length %all, %length : !rows
        %a = vyre.map %some {copy}
        %sorted = vyre.sort.by %a : !rows {less}
        %both = vyre.sort.merge %sorted, %b : !rows {less}
        %merged = vyre.map %both {copy}
        vyre.return %sorted, %merged : !rows, !rows
      }}"""


def check_comparison(capacity, length, size=2):
    def make_rows(count):
        return [[rng.randrange(99), *make_bits("u32", size - 1)] for _ in range(count)]

    def arrange(rows):
        return sorted(rows, key=lambda row: -row[0])

    def flatten(rows):
        return "u32", [word for row in rows for word in row]

    a, b = make_rows(capacity), arrange(make_rows(length // 2))
    check("sort.by", {"all": flatten(a), "length": ("u32", [length]), "b": flatten(b)},
          {"sorted": flatten(arrange(a[:length])), "merged": flatten(arrange(a[:length] + b))},
          PORTABLE, write_program(size))


def check_no_order():
    """With a comparison that is no order, there is no race, and no element is made up."""
    a = [rng.randrange(1, 4) for _ in range(2 * TILE + 1)]
    words = harness.pack("i32", a)
    got = harness.run(write_program(1, "ne"), ["merged"],
                      {"all": words, "b": words, "length": harness.pack("i32", [len(a)])})
    harness.expect("no order", [x in (1, 2, 3) for x in harness.unpack("i32", got["merged"])],
                   [True] * (2 * len(a)))


SETS = "union", "intersection", "difference"
check_search("f32", 1000)
check_merge("u8", *make_sorted("u8", 2 * TILE, TILE + 5))
check_set("union", "i64", *make_sorted("i64", 3000, 2000))
check_comparison(6 * TILE, 4 * TILE + 1)
if IS_THOROUGH:
    for i, type in enumerate(TYPES):
        check_search(type, 70, right=i % 3 == 0)
        check_merge(type, *make_sorted(type, 40, 30))
        check_set(SETS[i % 3], type, *make_sorted(type, 40, 30))
    for count in 0, 1:
        check_search("u32", count)
    for counts in (0, 0), (0, 1), (1, 0), (TILE - 2, 1), (1, TILE - 1), (700, TILE - 699):
        check_merge("u32", *make_sorted("u32", *counts))
    check_merge("u32", list(range(TILE, 3 * TILE)), list(range(TILE)))
    for name in SETS:
        for counts in (0, 0), (0, 3), (3, 0), (1200, 900):
            check_set(name, "f32", *make_sorted("f32", *counts, distinct=3))
    for length in 0, 1, TILE - 1, TILE, TILE + 1:
        check_comparison(length, length)
    check_comparison(100, 100, size=60)
    check_no_order()
