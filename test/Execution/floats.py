# RUN: %python %s
"""The f32 ops whose results are exact. functions.py has the rest."""
import itertools
import math
import operator
import random

from elementwise import Case, check_folded, check_on_device, to_bits, to_float
from harness import has_feature

SIGN = 1 << 31


def is_nan(bits):
    return math.isnan(to_float(bits))


def is_subnormal(bits):
    return 0 < bits & ~SIGN < 1 << 23


def exactly(function):
    """Allows any NaN for a NaN, and subnormals to be flushed."""
    def model(x, y):
        wanted = to_bits(function(to_float(x), to_float(y)))
        if any(map(is_subnormal, (x, y, wanted))):
            return None
        return is_nan if is_nan(wanted) else wanted
    return model


def arithmetic(function):
    """Without float controls, a zero that the driver's own folder gives may have either sign."""
    def model(x, y):
        wanted = exactly(function)(x, y)
        is_loose = wanted in (0, SIGN) and is_folded and not has_feature("native")
        return (lambda got: got in (0, SIGN)) if is_loose else wanted
    return model


def rounding(function):
    return exactly(lambda x, _: math.copysign(function(x), x) if math.isfinite(x) else x)


def choose(pick, keeps_nan):
    def model(x, y):
        numbers = [bits for bits in (x, y) if not is_nan(bits)]
        if not numbers or (keeps_nan and len(numbers) < 2):
            return is_nan
        return pick(numbers, key=lambda bits: (to_float(bits), not bits & SIGN))
    return model


def saturate(low, high):
    def model(x, _):
        number = to_float(x)
        return 0 if math.isnan(number) else math.trunc(max(low, min(high, number)))
    return model


def comparing(test, if_unordered):
    def model(x, y):
        if is_nan(x) or is_nan(y):
            return if_unordered
        return test(to_float(x), to_float(y))
    return model


def make_cases():
    binary = {
        "arith.addf": arithmetic(operator.add), "arith.subf": arithmetic(operator.sub),
        "arith.mulf": arithmetic(operator.mul),
        "arith.minnumf": choose(min, False), "arith.maxnumf": choose(max, False),
        "arith.minimumf": choose(min, True), "arith.maximumf": choose(max, True),
        "math.copysign": lambda x, y: is_nan if is_nan(x) else x & ~SIGN | y & SIGN,
    }
    for name, model in binary.items():
        yield Case(f"%r = {name} %x, %y : f32", "f32", model)
    yield Case("%r = arith.addf %x, %y fastmath<fast> : f32", "f32", binary["arith.addf"])
    yield Case("%c = arith.constant 0.25 : f32\n%r = arith.divf %x, %c : f32", "f32",
               arithmetic(lambda x, _: 4 * x))
    # Drivers fold these as if there were no NaN, no infinity and no -0.
    yield Case("%r = arith.subf %x, %x : f32", "f32", exactly(lambda x, _: x - x))
    for name, zero in itertools.product(("add", "sub", "mul"), (0.0, -0.0)):
        apply = getattr(operator, name)
        text = f"%z = arith.constant {zero} : f32\n%r = arith.{name}f"
        yield Case(f"{text} %x, %z : f32", "f32", exactly(lambda x, _, f=apply, z=zero: f(x, z)))
        yield Case(f"{text} %z, %x : f32", "f32", exactly(lambda x, _, f=apply, z=zero: f(z, x)))
    # A fused multiply-add would keep the bits that the product loses.
    yield Case("%p = arith.mulf %x, %x : f32\n%r = arith.subf %p, %y : f32", "f32",
               exactly(lambda x, y: to_float(to_bits(x * x)) - y))

    unary = {
        "arith.negf": lambda x, _: is_nan if is_nan(x) else x ^ SIGN,
        "math.absf": lambda x, _: is_nan if is_nan(x) else x & ~SIGN,
        "math.floor": rounding(math.floor), "math.ceil": rounding(math.ceil),
        "math.trunc": rounding(math.trunc), "math.roundeven": rounding(round),
        "math.round": rounding(lambda x: math.floor(abs(x) + 0.5)),
    }
    for name, model in unary.items():
        yield Case(f"%r = {name} %x : f32", "f32", model)

    for name in "isnan", "isinf", "isfinite":
        yield Case(f"%r = math.{name} %x : f32", "i1",
                   lambda x, _, test=getattr(math, name): test(to_float(x)))
    yield Case("%r = math.isnormal %x : f32", "i1", lambda x, _: 0 < x >> 23 & 0xff < 0xff)

    tests = {prefix + name: comparing(getattr(operator, name), prefix == "u")
             for prefix in "ou" for name in ("eq", "ne", "lt", "le", "gt", "ge")}
    tests.update(ord=comparing(lambda *_: True, False), uno=comparing(lambda *_: False, True),
                 true=lambda *_: True, false=lambda *_: False)
    for name, model in tests.items():
        yield Case(f"%r = arith.cmpf {name}, %x, %y : f32", "i1", model)

    for width in 1, 8, 16, 32, 64:
        half = 1 << (width - 1)
        for dialect in "vyre", "arith":
            yield Case(f"%r = {dialect}.fptoui %x : f32 to i{width}", f"i{width}",
                       saturate(0, 2 * half - 1))
            yield Case(f"%r = {dialect}.fptosi %x : f32 to i{width}", f"i{width}",
                       saturate(-half, half - 1))


rng = random.Random(1)
edges = [to_bits(number) for number in (0, 0.3, 0.5, 1, 1.5, 2.5, 3e38, math.inf, math.nan)]
edges += [1, 0x7f800001, to_bits(0.5) - 1]
edges += [to_bits(2.0 ** power) + step for power in (7, 8, 16, 23, 24, 31, 32, 63, 64)
          for step in (-1, 0)]
edges += [bits | SIGN for bits in edges]
pairs = [(x, y) for x in edges for y in edges[:10] + [SIGN, x]]
pairs += [[to_bits(rng.uniform(-1, 4)) for _ in "xy"] for _ in range(300)]
pairs.append((to_bits(1 + 2 ** -12), to_bits(1 + 2 ** -11)))
cases = list(make_cases())
is_folded = False
check_on_device("f32", cases, pairs)
is_folded = True
check_folded("f32", cases, [(to_bits(x), to_bits(y)) for x, y in (
    (math.nan, 1), (-math.inf, math.nan), (-0.0, 0.0), (2.5, 0.75), (-300.7, 3e38), (5e9, 2))])
