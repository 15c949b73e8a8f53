# RUN: %python %s
# REQUIRES: whole-library
"""The scalar ops against Python's integers."""
import math
import random

from elementwise import Case, check_on_device, edge_integers, signed
from formats import FORMATS

rng = random.Random(1)


def make_cases(width):
    type, mask = f"i{width}", (1 << width) - 1

    def case(name, operands, model, flags=""):
        return Case(f"%few = arith.constant 5 : {type}\n"
                    f"%r = vyre.scalar.{name} {operands} {flags} : {type}", type, model)

    def extract(x, offset, count, is_signed):
        count = max(min(count, width - offset), 0)
        field = x >> min(offset, width) & (1 << count) - 1
        return signed(field, count) if is_signed and count else field

    def insert(x, field, offset, count):
        bits = ((1 << min(count, width)) - 1 << min(offset, width)) & mask
        return x & ~bits | field << min(offset, width) & bits

    yield case("bit_reverse", "%x", lambda x, _: int(f"{x:0{width}b}"[::-1], 2))
    yield case("byte_swap", "%x", lambda x, _: int.from_bytes(x.to_bytes(width // 8), "little"))
    yield case("insert_bits", "%x, %y, %y, %few", lambda x, y: insert(x, y, y, 5))
    yield case("insert_bits", "%x, %y, %few, %y", lambda x, y: insert(x, y, 5, y))
    for sign, flags in enumerate(["", "{is_signed}"]):
        least, most = (~(mask >> 1), mask >> 1) if sign else (0, mask)
        yield case("extract_bits", "%x, %y, %few", lambda x, y, s=sign: extract(x, y, 5, s), flags)
        yield case("extract_bits", "%x, %few, %y", lambda x, y, s=sign: extract(x, 5, y, s), flags)
        models = {
            "add_sat": lambda x, y, ends=(least, most): sorted([x + y, *ends])[1],
            "sub_sat": lambda x, y, ends=(least, most): sorted([x - y, *ends])[1],
            "abs_diff": lambda x, y: abs(x - y), "gcd": math.gcd, "lcm": math.lcm,
            "sign": lambda x, _: (x > 0) - (x < 0), "clamp": lambda x, y: min(max(x, 5), y)}
        for name, model in models.items():
            read = (lambda x: signed(x, width)) if sign else int
            yield case(name, {"sign": "%x", "clamp": "%x, %few, %y"}.get(name, "%x, %y"),
                       lambda x, y, model=model, read=read: model(read(x), read(y)), flags)


for width in 8, 32, 64:
    edges = edge_integers(width)
    pairs = [(x, y) for x in edges[::3] + edges[-1:] for y in edges[::2] + [1 << width - 1]]
    pairs += [(rng.getrandbits(width), rng.randrange(width + 2)) for _ in range(100)]
    check_on_device(f"i{width}", list(make_cases(width)), pairs)

for type, format in FORMATS.items():
    to_bits, to_float = format.to_bits, format.to_float
    check_on_device(type, [
        Case(f"%r = vyre.scalar.sign %x : {type}", type,
             lambda x, _: to_bits((to_float(x) > 0) - (to_float(x) < 0))),
        Case(f"%low = arith.constant -1.0 : {type}\n%r = vyre.scalar.clamp %x, %low, %y : {type}",
             type, lambda x, y: to_bits(min(max(-1, to_float(x)), to_float(y))))],
        [(to_bits(x), to_bits(2)) for x in (-math.inf, -0.0, 0.5, 7, math.nan)])
