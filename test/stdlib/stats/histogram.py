# REQUIRES: whole-library
# RUN: %python %s
"""stats.histogram against a count by `bisect` between the edges that NumPy would use."""
import bisect
import math

from arrays import IS_THOROUGH, TYPES, check, make_bits, rng, to_bits, to_number
from formats import FORMATS

TILE = 16384


def count_between(numbers, edges):
    counts = [0] * max(len(edges) - 1, 0)
    for x in numbers:
        if counts and edges[0] <= x <= edges[-1]:
            counts[min(bisect.bisect_right(edges, x), len(counts)) - 1] += 1
    return counts


def check_even(type, numbers, **given):
    values = [to_bits(type, x) for x in numbers]
    numbers = [float(x) for x in (to_number(type, bits) for bits in values) if not math.isnan(x)]
    low = given.get("low", min(numbers, default=0))
    high = given.get("high", max(numbers, default=1))
    if low == high:
        low, high = low - 0.5, high + 0.5
    bins = given.get("bins", 10)
    edges = [i * ((high - low) / bins) + low for i in range(bins)] + [high]
    if type in FORMATS:
        edges = [FORMATS[type].round(edge) for edge in edges]
    check("stats.histogram", {"values": (type, values)},
          {"counts": ("u32", count_between(numbers, edges))}, type=type, **given)


def check_edges(type, count, num_edges):
    values = make_bits(type, count + num_edges)
    numbers = [to_number(type, bits) for bits in values]
    edges = sorted(x for x in numbers[count:] if not math.isnan(x))
    check("stats.histogram",
          {"values": (type, values[:count]), "edges": (type, [to_bits(type, x) for x in edges])},
          {"counts": ("u32", count_between(numbers[:count], edges))}, type=type)


# Tenths are on the edges, or as near as rounding leaves them. More bins than a workgroup holds.
check_even("f32", [rng.randint(-10, 5010) / 10 for _ in range(TILE + 1)],
           bins=5000, low=0, high=500)
check_even("i16", [rng.randint(-999, 999) for _ in range(999)], bins=7)
check_edges("u64", 999, 20)
if IS_THOROUGH:
    for type in TYPES:
        check_even(type, [rng.randint(-100, 100) for _ in range(70)], bins=7)
        check_edges(type, 70, 9)
    check_even("u8", range(256), bins=256, low=0, high=256)
    check_even("f64", [math.nan, math.inf, -math.inf, -0.0, 0.3, 1.0], low=0, high=1)
    check_even("f32", [math.nan, 1.0, 2.0, 9.0], high=3)
    for count in 0, 1, TILE - 1:
        check_even("u32", [5] * count)
    for num_edges in 0, 1, 2:
        check_edges("u32", 9, num_edges)
