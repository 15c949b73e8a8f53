# RUN: %python %s f16 bf16 f32 f64
# REQUIRES: whole-library
"""Each float function against libm, over all exponents and the special values.

It prints the worst error of each. VYRE_TEST_SAMPLES multiplies the random arguments.
"""
import ctypes
import ctypes.util
import itertools
import math
import operator
import os
import random
import sys
from fractions import Fraction

import harness
from formats import F16, F32, F64, FORMATS

SAMPLES = int(os.environ.get("VYRE_TEST_SAMPLES", 1))
libm = ctypes.CDLL(ctypes.util.find_library("m"))
rng = random.Random(1)


class Long(ctypes.c_longdouble):
    """As a subclass, ctypes leaves it unrounded."""


class Precise(float):
    """A double, and in `rest` what a long double has beyond it."""

    def __neg__(self):
        negated = Precise(-float(self))
        negated.rest = -self.rest
        return negated


def from_libm(name, arity, type=ctypes.c_double):
    function = getattr(libm, name)
    function.argtypes, function.restype = [type] * arity, type
    return function


def precisely(name, arity=1):
    function, fma = from_libm(name + "l", arity, Long), from_libm("fmal", 3, Long)

    def oracle(*arguments):
        exact = function(*arguments)
        result = Precise(exact.value)
        result.rest = fma(exact, 1, -exact.value).value
        return result
    return oracle


def count_ulps(got, wanted):
    """The distance from a float's bits to a double. Special results must be exact."""
    number = type.to_float(got)
    if math.isnan(wanted) or math.isnan(number):
        return 0 if math.isnan(wanted) and math.isnan(number) else math.inf
    if math.copysign(1, number) != math.copysign(1, wanted):
        return math.inf
    if (math.isinf(number) or number == 0) and number == type.round(wanted):
        return 0
    if wanted == 0 or math.isinf(wanted):
        return math.inf
    if number == 0 and type != F16 and abs(wanted) < type.least_normal * (1 + 4 / 2**type.mantissa):
        return 0
    number = max(-type.largest, min(number, type.largest))
    return abs(number - wanted - getattr(wanted, "rest", 0)) / type.get_ulp(wanted)


def differs(got, wanted):
    """For the functions that are correctly rounded, subnormals included."""
    wanted = type.to_bits(wanted)
    return 0 if (type.is_nan(got) if type.is_nan(wanted) else got == wanted) else math.inf


def compute(ops, arguments, flags, types):
    """The bits that each op gives for each tuple of arguments."""
    names = "xyz"[:len(types)]
    lines = [f"%{name} = vyre.load %{name}s[%i] : !vyre.buffer<{given}>"
             for name, given in zip(names, types)]
    for k, op in enumerate(ops):
        lines += [f"%r{k} = {op} %{', %'.join(names)} {flags} : {', '.join(dict.fromkeys(types))}",
                  f"%k{k} = arith.constant {k} : i32",
                  f"%at{k} = arith.addi %base, %k{k} : i32",
                  f"vyre.store %r{k}, %out[%at{k}] : !vyre.buffer<{type}, read_write>"]
    source = f"""
    vyre.kernel @test({"".join(f"%{x}s: !vyre.buffer<{given}>, " for x, given in zip(names, types))}
                      %out: !vyre.buffer<{type}, read_write>) workgroup_size(64) {{
      %i = vyre.global_id x
      %count = arith.constant {len(ops)} : i32
      %base = arith.muli %i, %count : i32
      {" ".join(lines)}
    }}"""
    inputs = {f"{name}s": harness.pack(type.integer if given == type.name else given, column)
              for name, given, column in zip(names, types, zip(*arguments))}
    out = harness.run(source, ["out"], inputs, {"out": len(ops) * len(arguments)},
                      flags=["--grid", -(-len(arguments) // 64)])["out"]
    bits = harness.unpack(type.integer, out)
    return [bits[k::len(ops)] for k in range(len(ops))]


def check(functions, arguments, flags="", integer=None):
    """`functions` maps each op to its oracle, a measure of the error, and the bound on that.

    With `integer`, the second argument is of that type.
    """
    types = [type.name, integer] if integer else [type.name] * len(arguments[0])
    numbers = [tuple(type.to_float(x) if given == type.name else x for x, given in zip(bits, types))
               for bits in arguments]
    for (op, (oracle, measure, bound)), results in zip(
            functions.items(), compute(functions, arguments, flags, types)):
        error, at, got = max(((measure(got, oracle(*x)), x, got)
                              for x, got in zip(numbers, results)), key=lambda row: row[0])
        print(f"{type} {op} {flags}: {error:.2f}")
        if error > bound:
            sys.exit(f"{op}{at} in {type} is {type.to_float(got)!r}, not {oracle(*at)!r}")


def near(number, reach=2):
    return [max(0, type.to_bits(number) + step) for step in range(-reach, reach + 1)]


def both_signs(values):
    return [bits ^ sign for bits in values for sign in (0, type.sign)]


def uniform(low, high):
    return type.to_bits(rng.uniform(low, high))


def any_float():
    """Short mantissas make for ties and for exact results."""
    half = type.mantissa // 2
    zeros = rng.choice([0, 0, half, half + 1, type.mantissa - 3])
    return rng.getrandbits(type.width) >> zeros << zeros


def get_special():
    return both_signs([1, 2**type.mantissa - 1, type.infinity - 1, *map(type.to_bits, (
        0, type.least_normal, 0.5, 1, 2, 2.5, 3, 2 ** (type.mantissa + 1) - 1, 1e10, math.inf,
        math.nan))])


def divide(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


sqrt, power = from_libm("sqrt", 1), precisely("pow", 2)
unary = {f"math.{name}": (precisely(name), count_ulps, 4) for name in """
    exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan
    sinh cosh tanh asinh acosh atanh erf erfc cbrt""".split()}
unary["math.rsqrt"] = (lambda x: power(x, -0.5) if x > 0 else divide(1, sqrt(x)), count_ulps, 4)
rounded = {f"math.{name}": (from_libm(name, 1), differs, 0)
           for name in "sqrt floor ceil trunc round roundeven".split()}


def check_unary():
    # Where an expansion changes its method, or a result leaves the range.
    seams = [2.0 ** n for n in (-64, -54, -28, -25, -13, 12, 20, 30, 40, 70)]
    seams += [0.5, 0.625, 0.5 ** 0.5, 1, 2 ** 0.5, 9.1945, 10, 10.5, 18, 20, 26.5433, 27.5, 38,
              -math.log(type.least_normal), math.log(type.largest), math.acosh(type.largest),
              type.bias - 1, type.bias + 1, 2 * type.bias + 2]
    # These floats come closest to a multiple of pi / 2.
    seams += [252.89821, 2.1999385e10, 7.729179e28, 6381956970095103 * 2.0 ** 797,
              *(k * math.pi / 4 for k in range(1, 40))]
    singles = get_special() + both_signs(bits for seam in seams for bits in near(seam))
    singles += both_signs(rng.randrange(type.infinity) for _ in range(750 * SAMPLES))
    singles += [uniform(-limit, limit) for limit in (1, 4, 12, 30, type.bias)
                for _ in range(250 * SAMPLES)]
    check(unary | rounded, [(bits,) for bits in singles])
    check({"math.log10": (lambda x: round(math.log10(x)), differs, 0)},
          [(type.to_bits(10 ** n),) for n in range(23) if type.round(10 ** n) == 10 ** n])


def large_power():
    """The error of a logarithm shows most when the result is near the end of the range."""
    x = rng.choice([uniform(0.7, 1.45), type.to_bits(1) + rng.randint(1, 999),
                    rng.randrange(1, type.infinity)])
    return x, type.to_bits(rng.uniform(-0.7, 0.7) * type.bias / (math.log(type.to_float(x)) or 1))


def check_binary():
    pairs = list(itertools.product(get_special(), repeat=2))
    for _ in range(500 * SAMPLES):
        pairs += [(any_float(), any_float()), (uniform(-9, 9), uniform(-9, 9)), large_power(),
                  (uniform(-30, 0), type.to_bits(rng.randint(-30, 30)))]
    check({"arith.divf": (divide, differs, 0), "arith.remf": (from_libm("fmod", 2), differs, 0),
           "math.powf": (power, count_ulps, 4),
           "math.atan2": (precisely("atan2", 2), count_ulps, 4)}, pairs)
    check({"math.powf": (power, differs, 0)},
          [(type.to_bits(x), type.to_bits(y)) for x in range(-40, 41) for y in range(25)
           if abs(x ** y) < min(2**24, 2 << type.mantissa)])


def check_basic():
    """An emulated type rounds in our code, not in the device's."""
    def is_safe(x, y):
        numbers = x, y = type.to_float(x), type.to_float(y)
        return not any(0 < abs(z) <= type.least_normal for z in (*numbers, x + y, x - y, x * y))

    pairs = list(itertools.product(get_special(), repeat=2))
    for _ in range(500 * SAMPLES):
        x = any_float()
        close = (x + rng.randint(-9, 9) * 2 ** rng.randrange(type.mantissa + 4)) % 2**type.width
        pairs += [(x, any_float()), (x, close), (x, uniform(-2, 2))]
    if type != F16 and (type != F64 or harness.has_feature("native")):
        pairs = [pair for pair in pairs if is_safe(*pair)]
    check({f"arith.{name}f": (getattr(operator, name), differs, 0)
           for name in ("add", "sub", "mul")}, pairs)


def check_integer_powers():
    def oracle(x, n):
        # A double does not hold every count, so the count goes in two parts.
        exact = from_libm("fmal", 3, Long)(n >> 32, 2**32, n % 2**32)
        magnitude = power(abs(x), exact)
        return -magnitude if n % 2 and math.copysign(1, x) < 0 else magnitude

    for width in 8, 32, 64:
        top = 2 ** (width - 1)
        counts = [0, 1, 2, 3, -1, -2, top - 1, -top, 1 - top]
        pairs = list(itertools.product(get_special(), counts))
        for x, y in (large_power() for _ in range(200 * SAMPLES)):
            count = int(max(1 - top, min(type.to_float(y), top - 1))) - rng.getrandbits(1)
            pairs.append((x ^ rng.choice([0, type.sign]), count))
        check({"math.fpowi": (oracle, count_ulps, 4)}, pairs, integer=f"i{width}")


def check_fma():
    def fma(x, y, z):
        if not all(map(math.isfinite, (x, y, z))) or 0 in (x, y):
            return from_libm("fma", 3)(x, y, z)
        return Fraction(x) * Fraction(y) + Fraction(z)

    def has_subnormals(x, y, z):
        return any(0 < abs(number) < type.least_normal for number in (x, y, z, fma(x, y, z)))

    special = get_special()
    triples = list(itertools.product(special[:8] + special[-6:] + both_signs([type.to_bits(1)]),
                                     repeat=3))
    for _ in range(700 * SAMPLES):
        x, y = any_float(), uniform(-2, 2)
        close = type.to_bits(type.to_float(x) * rng.uniform(-1, 1) * 2.0 ** rng.randint(-120, 60))
        cancelling = type.to_bits(-type.to_float(x) * type.to_float(y)) + rng.randint(-2, 2)
        triples += [(any_float(), any_float(), any_float()), (x, y, cancelling % 2**type.width),
                    (x, y, close)]
    # A device's own instruction may flush them.
    if harness.has_feature("gpu") and harness.has_feature("native") and type in (F32, F64):
        triples = [bits for bits in triples if not has_subnormals(*map(type.to_float, bits))]
    check({"math.fma": (fma, differs, 0)}, triples)


def check_approximations():
    """The drivers' own instructions are close on ordinary arguments, and three do not overflow."""
    def relative_error(got, wanted):
        return abs(type.to_float(got) - wanted) / max(1, abs(wanted))

    def check_approximate(functions, arguments):
        check({op: (oracle, relative_error, 5e-3) for op, (oracle, _, _) in functions.items()},
              arguments, "fastmath<afn>")

    if type in (F16, F32):
        check_approximate({op: test for op, test in (unary | rounded).items()
                           if op != "math.acosh"}, [(uniform(0.05, 0.9),) for _ in range(50)])
        check_approximate({op: unary[op] for op in ("math.tanh", "math.asinh", "math.acosh")},
                          [(type.to_bits(x),) for x in (1.5, 100, type.largest ** 0.6,
                                                        type.largest)])
    check_approximate({"arith.divf": (divide, None, 0), "math.powf": (power, None, 0)},
                      [(uniform(0.5, 4), uniform(0.5, 4)) for _ in range(50)])


for type in map(FORMATS.get, sys.argv[1:]):
    check_basic()
    check_unary()
    check_binary()
    check_integer_powers()
    check_fma()
    check_approximations()
