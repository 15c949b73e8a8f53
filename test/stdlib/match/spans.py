# RUN: %python %s %t
# REQUIRES: whole-library
"""match.regex_spans against Python's re, and against ripgrep."""
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from harness import check_op, has_feature

rng = random.Random(1)
saved = Path(sys.argv[1])
IS_INTERPRETER = has_feature("interpreter")


def find_spans(patterns, text):
    """Where re would try again for a match that is not empty, Rust's regex crate moves on."""
    joined = re.compile("|".join(f"(?P<p{i}>{each})" for i, each in enumerate(patterns)).encode(),
                        re.M)
    spans, at = [], 0
    while at <= len(text) and (match := joined.search(text, at)):
        if match.start() < match.end() or not spans or spans[-1][1] != match.end():
            spans.append((*match.span(), int(match.lastgroup[1:])))
        at = match.end() + (match.start() == match.end())
    return spans


def check(patterns, text, spans=None, **params):
    spans = find_spans(patterns, text) if spans is None else spans
    saved.write_text("\n".join(patterns))
    starts, ends, ids = zip(*spans) if spans else [()] * 3
    check_op(f"{patterns} on {len(text)} bytes", "match.regex_spans", {"text": text},
             {"patterns": f"@{saved}"} | params, (0, len(spans)), starts=starts, ends=ends, ids=ids)


def make_text(pieces, count):
    return "".join(rng.choices(pieces, k=count)).encode()


def make_pattern(depth):
    """Nothing that can be empty is repeated, since there engines differ."""
    def make_item(depth):
        atom = rng.choice(["a", "b", "[ab]", ".", " ", r"\w", "[^a]"])
        if depth and rng.randrange(3) == 0:
            atom = f"(?:{atom}{make_pattern(depth - 1)}|{rng.choice('abc')})"
        count = rng.choice(["", "", "?", "*", "+", "{2}", "{0,3}", "{2,}"])
        return atom + count + "?" * (count != "" and rng.randrange(3) == 0)

    return "".join(make_item(depth) if rng.randrange(6) else rng.choice([r"\b", "^", "$", r"\B"])
                   for _ in range(rng.randrange(1, 4)))


LOG = [r"\b\d{1,3}(?:\.\d{1,3}){3}\b", r"ERROR.{0,40}timeout", r'"[^"\n]*"', r"\w+@\w+"]
WORDS = ["10.0.0.1", "1.2", "ERROR", "timeout", '"', "me@", "x", " ", " ", "\n"]
SIZE = 3000 if IS_INTERPRETER else 300_000
log = make_text(WORDS, SIZE)
for size in 0, 1, 15, 16, 17, 63, 64, 1023, 1024, 1025, SIZE:
    if size in (0, SIZE) or has_feature("native"):
        check(LOG, log[:size])
check_op("too many", "match.regex_spans", {"text": log[:SIZE]},
         {"patterns": f"@{saved}", "capacity": 3}, (5, len(find_spans(LOG, log[:SIZE]))))

# Matches that cross many pieces, and tries that never fall into step.
check(["<(?s:.*?)>", "aaa", "b*"], b"bb" + b"a" * SIZE + b"<" + log[:SIZE] + b">>b")
# No byte leads this automaton to one state from all. In the next, only the rare `!` does.
check(["a(?s:.*?)b"], make_text("a" + "c" * 300 + "b", SIZE))
if not has_feature("native"):
    raise SystemExit
check(["a[^!]*b"], make_text("!" + "ab" * 9 + "c" * 3000, SIZE))
# With this many viable nodes, several pieces share a map.
check(["a{40}", "<[^>]*>"], b"a" * SIZE + b"<" + b"a" * 5000 + b">" + b"a" * 41)
# The run from the upper bound needs more states than it is given.
check(["[ab]{11}a[ab]*c"], make_text("ab" * 200 + "c\n", SIZE))
# Here a byte has no effect only once five more have been read.
check(["a(?s:....)b"], make_text("ab\n", SIZE))
# A search that backs up would take time that is quadratic in this text.
check(["a*b|a"], b"a" * SIZE, [(at, at + 1, 0) for at in range(SIZE)])

# What is left depends only on the tables that the host builds, so one device is enough.
if not IS_INTERPRETER:
    raise SystemExit
for _ in range(int(os.environ.get("VYRE_TEST_PROGRAMS", 40))):
    check([make_pattern(2) for _ in range(rng.randrange(1, 3))], make_text("aaabbc \n", 60))
# These have the most states that are allowed, and the upper bound takes the last number.
check([f"[{a}{b}]{{{13 - i}}}{a}" for i, (a, b) in enumerate("ab cd ef gh ij kl mn".split())]
      + [r"x\.*z", "q" * 257], b"x" + b"." * 2000 + b"z")
check(["(?U)a+", "(?U)b+?"], b"aabb", [(0, 1, 0), (1, 2, 0), (2, 4, 1)])
check(["ab"], b"AB ab", [(0, 2, 0), (3, 5, 0)], ignore_case="true")
check(["(?u)b*"], "éb".encode(), [(0, 0, 0), (2, 3, 0)])
check(["(?u:b*)"], "éb".encode(), [(0, 0, 0), (1, 1, 0), (2, 3, 0)])
check(["(?u)(?-u:b*)"], "éb".encode(), [(0, 0, 0), (2, 3, 0)])
check(["(?u).{1,2500}"], "é".encode() * 2501, [(0, 5000, 0), (5000, 5002, 0)])
check([r"\Aa|b\z"], b"aa\nab\nbb", [(0, 1, 0), (7, 8, 0)])

text = make_text(["a", "a", "b", "é", "ab", " ", "\n"], 200) + b"\n"
for pattern in r"(?:|a)*b", r"(?:a|)+b?", r"(?:a*)*?b", r"(?:a?b?){2,}é", "(?u)[^ \\n]{2}":
    lines = subprocess.check_output(["rg", "--only-matching", "--byte-offset", pattern],
                                    input=text).splitlines()
    found = {(int(at), int(at) + len(match))
             for at, match in (line.split(b":", 1) for line in lines)}
    empty = {span[:2] for span in find_spans([pattern], text) if span[0] == span[1]
             } if "(?u)" not in pattern else set()
    check([pattern], text, [(*span, 0) for span in sorted(found | empty)])
