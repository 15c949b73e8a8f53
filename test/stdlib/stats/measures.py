# RUN: %python %s
# REQUIRES: whole-library
"""The statistics against Python's, in doubles."""
import collections
import math
import random
import statistics as exact
from fractions import Fraction

from formats import FORMATS
from harness import expect, has_feature, pack, run, unpack

rng = random.Random(1)


def check(op, inputs, wanted, output=None, **params):
    output, type = output or op, "f64" if params.get("type") == "f64" else "f32"
    got = run(None, [output], inputs, params=params, flags=["--op", "stats." + op])[output]
    # As text, since a NaN equals nothing.
    expect(f"{op} {params}",
           [str(y if math.isclose(x, y, rel_tol=1e-4, abs_tol=1e-5) else x)
            for x, y in zip(unpack(type, got), wanted, strict=True)], list(map(str, wanted)))


def entropy(data):
    return sum(n / len(data) * math.log2(len(data) / n) for n in collections.Counter(data).values())


for size in 0, 16385:
    data = bytes(rng.choices(range(256), weights=range(256, 0, -1), k=size))
    counts = [data.count(byte) for byte in range(256)]
    got = run(None, ["counts"], {"data": data}, flags=["--op", "stats.byte_histogram"])
    expect("histogram", unpack("i32", got["counts"]), counts)
    check("entropy", {"data": data}, [entropy(data)])
    check("chi_square", {"data": data},
          [size and sum((n - size / 256) ** 2 / (size / 256) for n in counts)])
# Some of the entropy of one odd byte depends on a ratio just over 1.
size = 9001 if has_feature("interpreter") else 2**24 + 3
got = run(None, ["entropy"], {"data": b"\1".ljust(size, b"\0")}, flags=["--op", "stats.entropy"])
wanted = (math.log2(size) + (size - 1) * math.log2(size / (size - 1))) / size
expect("one odd byte", [math.isclose(*unpack("f32", got["entropy"]), wanted, rel_tol=1e-5)], [True])
for size, window, step in [(9, 10, 1), (340, 300, 1), (999, 30, 7), (999, 5, 100), (999, 33, 33),
                           (1030, 1024, 3), (1040, 1025, 5), (4000, 1025, 1025)]:
    check("sliding_entropy", {"data": data[:size]},
          [entropy(data[at:at + window]) for at in range(0, size - window + 1, step)],
          "entropies", window=window, step=step)

# A sum of squares would lose this variance.
values = unpack("f32", pack("f32", (rng.gauss(3000, 2) for _ in range(9001))))
check("mean", {"values": pack("f32", values)}, [exact.fmean(values)])
check("variance", {"values": pack("f32", values)}, [exact.pvariance(values)])
check("variance", {"values": pack("i8", [-100, 3, 7])}, [exact.variance([-100, 3, 7])],
      type="i8", sample="true")
# As f32, the numbers of the first two would be all but equal.
for type, base, spread in ("u32", 2**32 - 99, 99), ("i64", -2**62, 99), ("i32", -2**31, 2**32):
    values = [base + rng.randrange(spread) for _ in range(5000)]
    check("variance", {"values": pack("i" + type[1:], values)}, [exact.pvariance(values)],
          type=type)
inf, nan = math.inf, math.nan
for values, mean, variance in (
        ([], nan, nan), ([nan], nan, nan), ([inf], inf, nan), ([inf, 1], inf, nan),
        ([1, -inf, -inf], -inf, nan), ([inf, -inf], nan, nan), ([3e38, -3e38], 0, inf),
        ([3e38] * 99, 3e38, 0), ([1e18, 3e18] * 2500, 2e18, 1e36)):
    check("mean", {"values": pack("f32", values)}, [mean])
    check("variance", {"values": pack("f32", values)}, [variance])
for values, mean in ([], nan), ([inf, 1], inf), ([-inf], -inf), ([inf, -inf], nan), ([nan], nan):
    check("mean", {"values": pack("f64", values)}, [mean], type="f64")
    check("variance", {"values": pack("f64", values)}, [nan], type="f64")
# This NaN differs from an infinity only in its low word.
check("mean", {"values": pack("i64", [0x7ff0000000000001])}, [nan], type="f64")


def check_rounding(type, values, **params):
    """Both are exact before they are rounded."""
    stored = type.replace("u", "i")
    result = "f64" if type == "f64" or params else "f32"
    values = unpack(type, pack(type, values)) if type in FORMATS else values
    fractions = list(map(Fraction, values))
    for op, wanted in ("mean", exact.mean(fractions)), ("variance", exact.pvariance(fractions)):
        got = run(None, [op], {"values": pack(stored, values)}, params={"type": type, **params},
                  flags=["--op", "stats." + op])[op]
        expect(f"{op} of {len(values)} {type} near {values[0]}", unpack(result, got),
               [FORMATS[result].round(wanted)])


for values in ([1e7, 1e7 + 1, 1e7 + 2], [-1e7] * 5000 + [-1e7 - 1], [1e8, 1, -1e8], [1e-40, 3e-41],
               [1e-20, 3e-20], [rng.gauss(1e20, 1e14) for _ in range(4097)],
               [rng.uniform(-1, 1) * 10**rng.randrange(-9, 9) for _ in range(999)]):
    check_rounding("f32", values)
check_rounding("i64", [2**40 + 1, -2**40, -2**63, 2**63 - 1])
check_rounding("u32", [2**32 - 1] * 4095 + [0])
check_rounding("u32", [2**32 - 1] * 4095 + [0], widen=1)
for values in ([1e15, 1e15 + 1, 1e15 + 3], [1e20, 1, -1e20], [5e-324, 2e-323], [1e308, 1e308, 0],
               [rng.gauss(-1e100, 1e90) for _ in range(4097)],
               [rng.uniform(-1, 1) * 10**rng.randrange(-5, 5) for _ in range(999)]):
    check_rounding("f64", values)
check_rounding("f16", [60000, 2**-24, 3, 60000])
check_rounding("bf16", [1e10, -3, 0.1])
