"""Checks library ops on arrays of numbers. A number is kept as its bits, with its type's name."""
import random

import harness
from elementwise import signed
from formats import FORMATS, as_integer

TYPES = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"]
# Drivers are slow to compile, so every type and every length runs only on the interpreter.
IS_THOROUGH = harness.has_feature("interpreter")
WORST = ["--target", "portable+worst_schedule"]
rng = random.Random(1)


def get_width(type):
    return int(as_integer(type)[1:])


def to_number(type, bits):
    if type in FORMATS:
        return FORMATS[type].to_float(bits)
    return signed(bits, get_width(type)) if type[0] == "i" else bits


def to_bits(type, number):
    return FORMATS[type].to_bits(number) if type in FORMATS else number % 2 ** get_width(type)


def order_totally(type):
    """A key for `sorted`: IEEE 754's total order, for floats."""
    if type not in FORMATS:
        return lambda bits: to_number(type, bits)
    sign = FORMATS[type].sign
    return lambda bits: bits if bits < sign else sign - bits - 1


def order_numerically(type):
    """The same, but that the two zeros are equal."""
    total = order_totally(type)
    return (lambda bits: total(bits) + (total(bits) < 0)) if type in FORMATS else total


def make_bits(type, count, distinct=None):
    """Of any bits, with many repeats, and with those at each end of each order."""
    width = get_width(type)
    pool = [0, 1 << (width - 1), 2**width - 1, 2 ** (width - 1) - 1]
    pool += [rng.getrandbits(width) for _ in range(distinct or count // 3 + 1)]
    return rng.choices(pool, k=count)


def make_runs(type, count, longest=5):
    keys = []
    while len(keys) < count:
        keys += make_bits(type, 1) * rng.choice([1, 1, 2, rng.randint(1, longest)])
    return keys[:count]


def check(op, inputs, wanted, flags=(), source=None, **params):
    """`inputs` and `wanted` map each name to a type and a list of bits.

    With a `source`, `op` is only a label.
    """
    got = harness.run(source, wanted,
                      {name: harness.pack(as_integer(type), bits)
                       for name, (type, bits) in inputs.items()},
                      params={name: int(value) if isinstance(value, bool) else value
                              for name, value in params.items()},
                      flags=[*([] if source else ["--op", op]), *flags])
    sizes = ", ".join(f"{len(bits)} {type}" for type, bits in inputs.values())
    for name, (type, bits) in wanted.items():
        harness.expect(f"{op} of {sizes} with {params}: {name}",
                       harness.unpack(as_integer(type), got[name]), list(bits))
