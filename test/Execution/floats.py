# RUN: %python %s f16 bf16 f32 f64
"""The float ops whose results are exact. functions.py has the rest."""
import itertools
import math
import operator
import random
import sys
from fractions import Fraction

from elementwise import Case, check_folded, check_on_device
from formats import F16, F32, F64, FORMATS
from harness import has_feature


def exactly(function):
    """Allows any NaN for a NaN, and any subnormals but those of f16 to be flushed."""
    def model(x, y):
        wanted = to_bits(function(to_float(x), to_float(y)))
        if may_flush and any(map(type.is_subnormal, (x, y, wanted))):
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


def clamp(x, y):
    least = choose(min, True)(x, y)
    return least if callable(least) else choose(max, True)(least, to_bits(-1))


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


def convert(to, upward=round, downward=round):
    """The roundings are those of a positive and of a negative number."""
    def model(x, _):
        wanted = to.to_bits(to_float(x), downward if x & SIGN else upward)
        is_native = has_feature("native") and {type, to} <= {F32, F64}
        if is_native and (type.is_subnormal(x) or to.is_subnormal(wanted)):
            return None
        return to.is_nan if is_nan(x) else wanted
    return model


def make_conversions():
    def away(units):
        return math.floor(units + Fraction(1, 2))

    modes = {"": (), "to_nearest_even": (), "to_nearest_away": (away, away),
             "upward": (math.ceil, math.floor), "downward": (math.floor, math.ceil),
             "toward_zero": (math.floor, math.floor)}
    for to in FORMATS.values():
        if to.width > type.width:
            yield Case(f"%r = arith.extf %x : {type} to {to}", to.name, convert(to))
        for mode, roundings in modes.items() if to.width < type.width else ():
            yield Case(f"%r = arith.truncf %x {mode} : {type} to {to}", to.name,
                       convert(to, *roundings))


def make_cases():
    yield from make_conversions()
    binary = {
        "arith.addf": arithmetic(operator.add), "arith.subf": arithmetic(operator.sub),
        "arith.mulf": arithmetic(operator.mul),
        "arith.minnumf": choose(min, False), "arith.maxnumf": choose(max, False),
        "arith.minimumf": choose(min, True), "arith.maximumf": choose(max, True),
        "math.copysign": lambda x, y: is_nan if is_nan(x) else x & ~SIGN | y & SIGN,
    }
    for name, model in binary.items():
        yield Case(f"%r = {name} %x, %y : {type}", type.name, model)
    yield Case(f"%r = arith.addf %x, %y fastmath<fast> : {type}", type.name, binary["arith.addf"])
    yield Case(f"%c = arith.constant 0.25 : {type}\n%r = arith.divf %x, %c : {type}", type.name,
               arithmetic(lambda x, _: 4 * x))
    yield Case(f"%c = arith.constant -1.0 : {type}\n%r = math.clampf %x to [%c, %y] : {type}",
               type.name, clamp)
    # Drivers fold these as if there were no NaN, no infinity and no -0.
    yield Case(f"%r = arith.subf %x, %x : {type}", type.name, exactly(lambda x, _: x - x))
    for name, zero in itertools.product(("add", "sub", "mul"), (0.0, -0.0)):
        apply = getattr(operator, name)
        text = f"%z = arith.constant {zero} : {type}\n%r = arith.{name}f"
        yield Case(f"{text} %x, %z : {type}", type.name,
                   exactly(lambda x, _, f=apply, z=zero: f(x, z)))
        yield Case(f"{text} %z, %x : {type}", type.name,
                   exactly(lambda x, _, f=apply, z=zero: f(z, x)))
    # A fused multiply-add would keep the bits that the product loses.
    yield Case(f"%p = arith.mulf %x, %x : {type}\n%r = arith.subf %p, %y : {type}", type.name,
               exactly(lambda x, y: type.round(x * x) - y))

    unary = {
        "arith.negf": lambda x, _: is_nan if is_nan(x) else x ^ SIGN,
        "math.absf": lambda x, _: is_nan if is_nan(x) else x & ~SIGN,
        "math.floor": rounding(math.floor), "math.ceil": rounding(math.ceil),
        "math.trunc": rounding(math.trunc), "math.roundeven": rounding(round),
        "math.round": rounding(lambda x: math.floor(Fraction(abs(x)) + Fraction(1, 2))),
    }
    for name, model in unary.items():
        yield Case(f"%r = {name} %x : {type}", type.name, model)

    for name in "isnan", "isinf", "isfinite":
        yield Case(f"%r = math.{name} %x : {type}", "i1",
                   lambda x, _, test=getattr(math, name): test(to_float(x)))
    yield Case(f"%r = math.isnormal %x : {type}", "i1",
               lambda x, _: type.least_normal <= abs(to_float(x)) < math.inf)

    tests = {prefix + name: comparing(getattr(operator, name), prefix == "u")
             for prefix in "ou" for name in ("eq", "ne", "lt", "le", "gt", "ge")}
    tests.update(ord=comparing(lambda *_: True, False), uno=comparing(lambda *_: False, True),
                 true=lambda *_: True, false=lambda *_: False)
    for name, model in tests.items():
        yield Case(f"%r = arith.cmpf {name}, %x, %y : {type}", "i1", model)

    for width in 1, 8, 16, 32, 64:
        half = 1 << (width - 1)
        for dialect in "vyre", "arith":
            yield Case(f"%r = {dialect}.fptoui %x : {type} to i{width}", f"i{width}",
                       saturate(0, 2 * half - 1))
            yield Case(f"%r = {dialect}.fptosi %x : {type} to i{width}", f"i{width}",
                       saturate(-half, half - 1))


def make_pairs():
    edges = [to_bits(number) for number in (0, 0.3, 0.5, 1, 1.5, 2.5, math.inf, math.nan)]
    edges += [type.infinity - 1, 1, type.infinity + 1, to_bits(0.5) - 1]
    powers = {7, 8, 16, 31, 32, 63, 64, type.mantissa, type.mantissa + 1, 1 - type.bias}
    edges += [to_bits(2.0 ** power) + step for power in powers for step in (-1, 0)]
    edges += [bits | SIGN for bits in edges]
    pairs = [(x, y) for x in edges for y in edges[:10] + [SIGN, x]]
    pairs += [[to_bits(rng.uniform(-1, 4)) for _ in "xy"] for _ in range(150)]
    half = (type.mantissa + 1) // 2
    pairs.append((to_bits(1 + 2 ** -half), to_bits(1 + 2 ** (1 - half))))
    # Near the ties of each narrower type, at the ends of its range too.
    for to in (to for to in FORMATS.values() if to.width < type.width):
        for below in 0, 1, to.to_bits(1), to.to_bits(1) + 1, to.infinity - 2, to.infinity - 1:
            low = to.to_float(below)
            tie = to_bits(low + to.get_ulp(low or to.least_normal) / 2)
            pairs += [(tie + step | sign, 0) for step in range(-2, 3) for sign in (0, SIGN)]
    return pairs


rng = random.Random(1)
for type in map(FORMATS.get, sys.argv[1:]):
    SIGN, to_bits, to_float, is_nan = type.sign, type.to_bits, type.to_float, type.is_nan
    may_flush = type != F16 and (type != F64 or has_feature("native"))
    cases = list(make_cases())
    is_folded = False
    check_on_device(type.name, cases, make_pairs())
    is_folded = True
    check_folded(type.name, cases, [(to_bits(x), to_bits(y)) for x, y in (
        (math.nan, 1), (-math.inf, math.nan), (-0.0, 0.0), (2.5, 0.75), (-300.7, 3e38), (5e9, 2))])
