# REQUIRES: whole-library
# RUN: %python %s
"""data.iota, data.adjacent_difference and data.partition3 against loops."""
from arrays import IS_THOROUGH, TYPES, WORST, check, make_bits, rng, to_bits, to_number
from formats import FORMATS

TILE = 2048


def check_iota(type, count, **given):
    start, step = given.get("start", 0), given.get("step", 1)
    check("data.iota", {},
          {"values": (type, [to_bits(type, start + i * step) for i in range(count)])},
          type=type, count=count, **given)


def check_differences(type, count):
    values = make_bits(type, count)
    if type in FORMATS:
        values = [to_bits(type, rng.uniform(-100, 100)) for _ in values]
    numbers = [to_number(type, bits) for bits in values]
    wanted = values[:1] + [to_bits(type, b - a) for a, b in zip(numbers, numbers[1:])]
    check("data.adjacent_difference", {"values": (type, values)}, {"differences": (type, wanted)},
          type=type)


def check_partition(type, count, kinds=(0, 1, 2), flags=()):
    values, classes = make_bits(type, count), rng.choices(kinds, k=count)
    check("data.partition3", {"values": (type, values), "classes": ("u8", classes)},
          {name: (type, [x for x, own in zip(values, classes) if own == kind])
           for kind, name in enumerate(["first", "second", "third"])}, flags, type=type)


check_iota("f32", 1025, start=-3.5, step=0.25)
check_differences("u8", 4097)
check_partition("u32", 3 * TILE + 5)
if IS_THOROUGH:
    for type in TYPES:
        check_iota(type, 300, start=7, step=3 if type[0] == "u" else -3)
        check_differences(type, 70)
        check_partition(type, 70)
    for count in 0, 1, TILE - 1, TILE, TILE + 1:
        check_iota("u32", count)
        check_differences("u32", count)
        check_partition("u32", count)
    check_iota("f64", 3, step=-0.5)
    check_partition("u16", 3 * TILE + 1, kinds=[2], flags=WORST)
