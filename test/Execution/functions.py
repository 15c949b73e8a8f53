# RUN: %python %s
"""Each float function against libm, over all exponents and the special values.

It prints the worst error of each. VYRE_TEST_SAMPLES multiplies the random arguments.
"""
import ctypes
import ctypes.util
import itertools
import math
import os
import random
import sys

import harness
from elementwise import to_bits, to_float

SIGN = 1 << 31
LEAST_NORMAL = 2.0 ** -126
SAMPLES = int(os.environ.get("VYRE_TEST_SAMPLES", 1))
libm = ctypes.CDLL(ctypes.util.find_library("m"))
rng = random.Random(1)


def from_libm(name, arity, type=ctypes.c_double):
    function = getattr(libm, name)
    function.argtypes, function.restype = [type] * arity, type
    return function


def count_ulps(got, wanted):
    """The distance from a float's bits to a double. Special results must be exact."""
    number, nearest = to_float(got), to_float(to_bits(wanted))
    if math.isnan(wanted) or math.isnan(number):
        return 0 if math.isnan(wanted) and math.isnan(number) else math.inf
    if math.copysign(1, number) != math.copysign(1, wanted):
        return math.inf
    if number == nearest and (math.isinf(number) or number == 0):
        return 0
    if wanted == 0 or math.isinf(wanted):
        return math.inf
    if number == 0 and abs(wanted) < LEAST_NORMAL * (1 + 2 ** -21):
        return 0
    number = max(-2.0 ** 128, min(number, 2.0 ** 128))
    return abs(number - wanted) / 2.0 ** max(math.frexp(wanted)[1] - 24, -149)


def differs(got, wanted):
    """For the functions that are correctly rounded, subnormals included."""
    is_same = math.isnan(to_float(got)) if math.isnan(wanted) else got == to_bits(wanted)
    return 0 if is_same else math.inf


def compute(ops, arguments, flags=""):
    """The bits that each op gives for each tuple of arguments."""
    names = "xyz"[:len(arguments[0])]
    lines = [f"%{name} = vyre.load %{name}s[%i] : !in" for name in names]
    for k, op in enumerate(ops):
        lines += [f"%r{k} = {op} {', '.join('%' + name for name in names)} {flags} : f32",
                  f"%k{k} = arith.constant {k} : i32",
                  f"%at{k} = arith.addi %base, %k{k} : i32",
                  f"vyre.store %r{k}, %out[%at{k}] : !vyre.buffer<f32, read_write>"]
    source = f"""!in = !vyre.buffer<f32>
    vyre.kernel @test({"".join(f"%{name}s: !in, " for name in names)}
                      %out: !vyre.buffer<f32, read_write>) workgroup_size(64) {{
      %i = vyre.global_id x
      %count = arith.constant {len(ops)} : i32
      %base = arith.muli %i, %count : i32
      {" ".join(lines)}
    }}"""
    inputs = {f"{name}s": harness.pack("i32", column)
              for name, column in zip(names, zip(*arguments))}
    out = harness.run(source, ["out"], inputs, {"out": len(ops) * len(arguments)},
                      flags=["--grid", -(-len(arguments) // 64)])["out"]
    bits = harness.unpack("i32", out)
    return [bits[k::len(ops)] for k in range(len(ops))]


def check(functions, arguments, flags=""):
    """`functions` maps each op to its oracle, a measure of the error, and the bound on that."""
    numbers = [tuple(map(to_float, bits)) for bits in arguments]
    for (op, (oracle, measure, bound)), results in zip(functions.items(),
                                                       compute(functions, arguments, flags)):
        error, at, got = max(((measure(got, oracle(*x)), x, got)
                              for x, got in zip(numbers, results)), key=lambda row: row[0])
        print(f"{op} {flags}: {error:.2f}")
        if error > bound:
            sys.exit(f"{op}{at} is {to_float(got)!r}, not {oracle(*at)!r}")


def near(number, reach=2):
    return [to_bits(number) + step for step in range(-reach, reach + 1)]


def both_signs(values):
    return [bits ^ sign for bits in values for sign in (0, SIGN)]


def uniform(low, high):
    return to_bits(rng.uniform(low, high))


def any_float():
    """Short mantissas make for ties and for exact results."""
    return rng.getrandbits(32) >> (zeros := rng.choice([0, 0, 11, 12, 20])) << zeros


special = both_signs([1, 0x7fffff, 0x7f7fffff, *map(
    to_bits, (0, LEAST_NORMAL, 0.5, 1, 2, 2.5, 3, 2 ** 24 - 1, 1e10, math.inf, math.nan))])

# Where an expansion changes its method, or a result leaves the range.
seams = [2 ** -64, 2 ** -25, 2 ** -13, 0.5, 0.625, 0.5 ** 0.5, 1, 2 ** 0.5, 9.1945, 10, 10.5, 18,
         87.33655, 88.72284, 89.41599, 126, 128, 256, 4096, 2 ** 30, 2 ** 40]
# These floats come closest to a multiple of pi / 2.
seams += [252.89821, 2.1999385e10, 7.729179e28, *(k * math.pi / 4 for k in range(1, 40))]
singles = special + both_signs(bits for seam in seams for bits in near(seam))
singles += both_signs(exponent << 23 | rng.getrandbits(23)
                      for exponent in range(255) for _ in range(3 * SAMPLES))
singles += [uniform(-limit, limit) for limit in (1, 4, 12, 130) for _ in range(300 * SAMPLES)]

unary = {f"math.{name}": (from_libm(name, 1), count_ulps, 4) for name in """
    exp exp2 expm1 log log2 log1p sin cos tan asin acos atan
    sinh cosh tanh asinh acosh atanh erf erfc""".split()}
sqrt = from_libm("sqrt", 1)
unary["math.rsqrt"] = (lambda x: 1 / sqrt(x) if x else math.copysign(math.inf, x), count_ulps, 4)
rounded = {f"math.{name}": (from_libm(name, 1), differs, 0)
           for name in "sqrt floor ceil trunc round roundeven".split()}
check(unary | rounded, [(bits,) for bits in singles])


def divide(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


def large_power():
    """The error of a logarithm shows most when the result is near the end of the range."""
    x = rng.choice([uniform(0.7, 1.45), to_bits(1) + rng.randint(1, 999),
                    rng.randint(1, 0x7f7fffff)])
    return x, to_bits(rng.uniform(-89, 89) / (math.log(to_float(x)) or 1))


pairs = list(itertools.product(special, repeat=2))
for _ in range(1000 * SAMPLES):
    pairs += [(any_float(), any_float()), (uniform(-9, 9), uniform(-9, 9)), large_power(),
              (uniform(-30, 0), to_bits(rng.randint(-30, 30)))]
power = from_libm("pow", 2)
check({"arith.divf": (divide, differs, 0), "arith.remf": (from_libm("fmod", 2), differs, 0),
       "math.powf": (power, count_ulps, 4)}, pairs)
check({"math.powf": (power, differs, 0)},
      [(to_bits(x), to_bits(y)) for x in range(-40, 41) for y in range(25) if abs(x ** y) < 2**24])


def cancelling():
    x, y = uniform(-2, 2), any_float()
    return x, y, (to_bits(-to_float(x) * to_float(y)) + rng.randint(-2, 2)) % 2**32


def has_subnormals(x, y, z):
    return any(0 < abs(number) < LEAST_NORMAL for number in (x, y, z, x * y + z))


triples = list(itertools.product(special[:8] + special[-6:] + both_signs([to_bits(1)]), repeat=3))
for _ in range(1000 * SAMPLES):
    x, y = any_float(), uniform(-2, 2)
    close = to_bits(to_float(x) * rng.uniform(-1, 1) * 2.0 ** rng.randint(-60, 60))
    triples += [(any_float(), any_float(), any_float()), cancelling(), (x, y, close)]
# A device's own instruction may flush them.
if harness.has_feature("gpu") and harness.has_feature("native"):
    triples = [bits for bits in triples if not has_subnormals(*map(to_float, bits))]
check({"math.fma": (from_libm("fmaf", 3, ctypes.c_float), differs, 0)}, triples)


def relative_error(got, wanted):
    return abs(to_float(got) - wanted) / max(1, abs(wanted))


# The drivers' own instructions are close on ordinary arguments, and three do not overflow.
def check_approximate(functions, arguments):
    check({op: (oracle, relative_error, 5e-3) for op, (oracle, _, _) in functions.items()},
          arguments, "fastmath<afn>")


check_approximate({op: test for op, test in (unary | rounded).items() if op != "math.acosh"},
                  [(uniform(0.05, 0.9),) for _ in range(50)])
check_approximate({op: unary[op] for op in ("math.tanh", "math.asinh", "math.acosh")},
                  [(to_bits(x),) for x in (1.5, 100, 1e20, 3e38)])
check_approximate({"arith.divf": (divide, None, 0), "math.powf": (power, None, 0)},
                  [(uniform(0.5, 4), uniform(0.5, 4)) for _ in range(50)])
