# RUN: %python %s
# REQUIRES: whole-library
"""match.regex with counted repeats, and with several automata, against Hyperscan."""
import fnmatch
import random
import sys

import hyperscan
from harness import check_op, has_feature

rng = random.Random(1)


def check(patterns, text):
    matches = hyperscan.scan([pattern.encode() for pattern in patterns], text)
    params = {"patterns": "\n".join(patterns)}
    check_op(f"{patterns} in {len(text)} bytes", "match.regex", {"text": text}, params,
             (0, len(matches)), ends=[end for end, _ in matches], ids=[id for _, id in matches])
    return params, len(matches)


def make_text(pieces, size):
    return "".join(rng.choices(pieces, k=size)).encode()[:size]


# The first two do not fit in one automaton, and matches of all three end together.
split = ["a.{0,90}c", "b[^c]{0,80}c|a.{0,60}b", "c"]
letters = make_text("aaabbbc\n", 3000)
check(split, letters[:1025])

# One pattern with 2^16 states, over three chunks unless that would take the interpreter long.
check(["a.{14}|c"], make_text("ab", 2000 if has_feature("interpreter") else (1 << 20) + 1))

# Two gaps make a pattern run in stages.
TWO_GAPS = "ab.{1,190}cc.{0,180}bab"
check([TWO_GAPS], make_text(["a", "b", "c", "-" * 9] * 20 + ["\n"],
                            3000 if has_feature("interpreter") else 500_001))

# A gap inside a choice makes branches, whose matches often end together.
BRANCHED = "c(?:a.{17}b|b.{16,18}|cc)a?"
check(["bb", BRANCHED], letters)

ends = list(range(130))
check_op("empty matches", "match.regex", {"text": letters[:129]}, {"patterns": "a*"},
         (0, len(ends)), ends=ends, ids=[0] * len(ends))

# The rest differs from the above only on the host, and a driver is slow to compile it.
if not has_feature("interpreter"):
    sys.exit()

edges = b"".join(b"ERROR" + b"." * gap + b"timeout\n" for gap in (0, 39, 40, 41))
log = edges + make_text(["ERROR", "timeout", "time", "ERR", " " * 9, " " * 14, "\n"], 3000)
check(["ERROR.{0,40}timeout"], log)

# A state keeps only some of the copies of a repeat that it is in.
for pattern in ["a.{9,20}c", "c(ab?|b){3,9}c", "c[ab]{6,}c", "c(a{1,3}b{0,2}){2,4}c",
                r"a(.\B|\b){2,5}c", "c(()*){2,3}a"]:
    check([pattern], letters)

# Stages of each kind: a fixed gap, one that can be empty, and ones that meet at an assertion.
sparse = make_text(["a", "b", "c", "ab", " ", "-" * 7] * 20 + ["\n"], 3000)
for pattern in ["a.{40}b", "a" + "." * 20 + "b", "b[^c]{20,}",
                r"^.{0,90}?(?:/[ab]{0,50}|) {0,2}([ab -]{0,50}c).{12}a",
                r"a\b.{0,99}\B[ab]{0,99}\b.{0,99}c$", r"(?s)c.{17,60}\n.{0,70}ab?"]:
    check([pattern], sparse)
# Splitting each of these choices would make too many branches.
for pattern in "a.{17}b" + "(-{9}|[abc ])" * 9, "(-{9}|[abc ])" * 9 + "(a.{17}b|cc)":
    check([pattern], sparse)
for size in 0, 1, 15, 16, 17, 1024:
    check([TWO_GAPS, "a", "a.{20}"], sparse[:size])

for size in 0, 1, 1024:
    params, count = check(split + ["c[ab]{0,70}c|ab.{0,60}c", "bc"], letters[:size])
for capacity, code in (count, 0), (count - 1, 5), (0, 5):
    check_op("a full output", "match.regex", {"text": letters[:1024]},
             params | {"capacity": capacity}, (code, count))

ending = letters[:1004] + b"cab" + b"a" * 16 + b"b"
params, count = check([BRANCHED, r"b(?:.{17}$)?"], ending)
for capacity, code in (count, 0), (count - 1, 5):
    check_op("a full output of branches", "match.regex", {"text": ending},
             params | {"capacity": capacity}, (code, count))

lines = [make_text("abc", rng.randrange(1, 24)).decode() for _ in range(100)]
for globs in ["*a" + "?" * 7, "*b" + "?" * 7, "*c" + "?" * 7, "a*"], ["*a" + "?" * 17 + "b"]:
    matches = [(number, id) for number, line in enumerate(lines) for id, glob in enumerate(globs)
               if fnmatch.fnmatchcase(line, glob)]
    check_op(f"{globs}", "match.glob", {"text": "\n".join(lines).encode()},
             {"patterns": "\n".join(globs)}, (0, len(matches)),
             lines=[number for number, _ in matches], ids=[id for _, id in matches])
