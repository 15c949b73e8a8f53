# RUN: %python %s
# REQUIRES: whole-library
"""The ops on pairs of strings against the textbook's tables and loops."""
import itertools
import math
import random

from harness import bound, check_op, expect, has_feature, pack, run, unpack

rng = random.Random(1)


def count_edits(a, b, swaps=False):
    rows = [None, list(range(len(b) + 1))]
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            row.append(min(row[-1] + 1, rows[1][j] + 1, rows[1][j - 1] + (x != y)))
            if swaps and i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]:
                row[-1] = min(row[-1], rows[0][j - 2] + 1)
        rows = [rows[1], row]
    return rows[1][-1]


def jaro_winkler(a, b):
    reach, taken, from_a = max(max(len(a), len(b)) // 2 - 1, 0), set(), []
    free = bytearray(b)
    for i, x in enumerate(a):
        if (j := free.find(x, max(i - reach, 0), i + reach + 1)) >= 0:
            free[j] = 255  # No string has it.
            taken.add(j)
            from_a.append(x)
    if not (m := len(taken)):
        return float(a == b)
    crossed = sum(x != b[j] for x, j in zip(from_a, sorted(taken)))
    jaro = (m / len(a) + m / len(b) + (m - crossed // 2) / m) / 3
    prefix = max(n for n in range(min(4, len(a), len(b)) + 1) if a[:n] == b[:n])
    return jaro + prefix * 0.1 * (1 - jaro) * (jaro > 0.7 + 1e-12)


def make(size):
    return bytes(rng.choices(b"ab\0\xe1", k=size))


def mutate(string):
    string = bytearray(string)
    for _ in range(len(string) // 8 + 1):
        at = rng.randrange(len(string) + 1)
        string[at:at + 2] = rng.choice([string[at:at + 2][::-1], make(rng.randrange(4))])
    return bytes(string)


def ports(**sides):
    """A side is one string, or a list of them."""
    inputs = {}
    for name, side in sides.items():
        inputs[name] = side if isinstance(side, bytes) else b"".join(side)
        if not isinstance(side, bytes):
            inputs[name + "_offsets"] = pack("i32", bound(side))
    return inputs


def pair_up(a, b):
    count = max([len(side) for side in (a, b) if not isinstance(side, bytes)], default=1)
    return zip(*([side] * count if isinstance(side, bytes) else side for side in (a, b)))


def check(op, model, a, b, **params):
    check_op("distances", "string." + op, ports(a=a, b=b), params, (0, 0),
             distances=[model(x, y) for x, y in pair_up(a, b)])


firsts = [make(size) for size in [0, 1, 31, 32, 33, 63, 64, 65, 128, 129, 511, 512, 513]
          + [*range(20)] * 13]
seconds = [mutate(string) for string in firsts]
firsts += [b"", b"ca", make(600), make(40), b"c" * 63 + b"xyc"]
seconds += [b"", b"abc", b"", make(700), b"c" * 63 + b"yxc"]
# The best alignment crosses from the first band to the second, and swaps there.
banded = b"c" * 16_350 + make(33) + b"xy" + make(35)
swapped = banded[16_350:].replace(b"xy", b"yx")
tall = ([banded], [swapped]) if has_feature("long-loops") else ([], [])
check("levenshtein", count_edits, firsts + tall[0], seconds + tall[1])
check("damerau_levenshtein", lambda a, b: count_edits(a, b, True),
      seconds + tall[1], firsts + tall[0])
check("levenshtein", count_edits, make(520), firsts[:9])
check("levenshtein", count_edits, b"kitten", b"sitting")


def hamming(a, b):
    return sum(x != y for x, y in itertools.zip_longest(a, b))


check("hamming", hamming, firsts + [make(3000), make(1024)], seconds + [make(2999), make(1025)])
check("hamming", lambda a, b: 8 * abs(len(a) - len(b)) + sum(
    (x ^ y).bit_count() for x, y in zip(a, b)), make(700), firsts, bits=1)
check("hamming", hamming, [], [])
for a, b, status in ([0, 3], [0, 1], (1, 1)), ([0, 1], [1, 0], (2, 1)), ([0, 1, 2], [0, 1], (3, 0)):
    check_op("bad offsets", "string.levenshtein",
             {"a": b"ab", "b": b"ab", "a_offsets": a, "b_offsets": b}, {}, status)

cases = [(firsts + [b"MARTHA"], seconds + [b"MARHTA"]), (firsts[:9], make(70))]
if not has_feature("interpreter"):
    # Either side of what one dispatch takes, and more long pairs than workgroups.
    longs = [make(size) for size in (4096, 8191, 8192, 8193, 20_000)]
    cases += [(longs, [mutate(string)[:len(string)] for string in longs]),
              ([make(65 + i) for i in range(130)] + longs[-1:], make(80))]
for a, b in cases:
    got = run(None, ["similarities"], ports(a=a, b=b), flags=["--op", "string.jaro_winkler"])
    wanted = [jaro_winkler(x, y) for x, y in pair_up(a, b)]
    expect("jaro_winkler", [y if math.isclose(x, y, rel_tol=1e-6) else x for x, y in
                            zip(unpack("f32", got["similarities"]), wanted, strict=True)], wanted)
assert round(jaro_winkler(b"MARTHA", b"MARHTA"), 3) == 0.961
