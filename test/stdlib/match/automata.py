# RUN: %python %s
# REQUIRES: whole-library
"""match.dfa_scan against a loop, match.regex against Hyperscan, match.glob against fnmatch."""
import ctypes
import random
import subprocess

import hyperscan
from harness import check_op, has_feature

rng = random.Random(1)


def check_dfa(label, count, step, text, start=0):
    transitions = [step(state, byte) for state in range(count) for byte in range(256)]
    accepting = [state % 5 == 1 for state in range(count)]
    state, ends, states = start, [], []
    for end, byte in enumerate(text, 1):
        if accepting[state := transitions[256 * state + byte]]:
            ends.append(end)
            states.append(state)
    check_op(label, "match.dfa_scan",
             {"text": text, "transitions": transitions, "accepting": accepting}, {"start": start},
             (0, len(ends)), ends=ends, states=states, final_state=[state])


check_dfa("random", 40, lambda *_: rng.randrange(40), rng.randbytes(3 * 2560), start=39)
# More chunks than one group of maps, unless it would take the interpreter long.
check_dfa("a counter", 3, lambda state, byte: (state + byte) % 3,
          rng.randbytes(5001 if has_feature("interpreter") else 270_001))
if not has_feature("interpreter"):
    # Long enough to be walked two bytes at a time, and the order of those matters.
    orders = [rng.sample(range(5), 5) for _ in range(256)]
    check_dfa("permutations", 5, lambda state, byte: orders[byte][state], rng.randbytes(660_001))
# Either side of a quad, a block, a piece of the list, and a chunk.
for size in 1, 15, 16, 17, 63, 64, 65, 127, 128, 129, 1023, 1024, 1025:
    check_dfa(f"{size} bytes", 2, lambda _, byte: byte > 99, rng.randbytes(size - 1) + b"\xff")
check_dfa("no text", 2, lambda *_: 0, b"", start=1)
check_op("a bad transition", "match.dfa_scan",
         {"text": b"\0\7", "transitions": [0] * 7 + [1] * 249, "accepting": [1]}, {}, (1, 7))


def check_patterns(op, patterns, text, matches, **params):
    check_op(f"{patterns}", op, {"text": text}, {"patterns": "\n".join(patterns)} | params,
             (0, len(matches)), ids=[index for _, index in matches],
             **{"lines" if op == "match.glob" else "ends": [place for place, _ in matches]})


def check_regexes(patterns, text, ignore_case=0):
    matches = hyperscan.scan([pattern.encode() for pattern in patterns], text, ignore_case)
    check_patterns("match.regex", patterns, text, matches, ignore_case=ignore_case)


def make_regex(depth):
    if depth == 0:
        return rng.choice(["a", "b", "c", "[ab]", "[^a]", r"\s", r"\W", r"\d", "."])
    left, right = make_regex(depth - 1), make_regex(depth - 1)
    return rng.choice([left + right, f"({left}|{right})", f"(?:{left})*{right}",
                       f"{left}({right})?", f"({left}){{1,2}}{right}"])


text = bytes(rng.choices(b"aaabbbccAB1 \n", k=20_000))
for _ in range(3):
    check_regexes([rng.choice(["", "^", r"\b"]) + make_regex(2) + rng.choice(["", "$", r"\B"])
                   for _ in range(3)], text[:6000])
check_regexes([r'\A([^1]|1[^1]*1)*B'], text)
# Its runs do not merge, and its few classes are walked in pairs even in a short text.
check_regexes([r"\A((([^1]*1){2}[^A]*A){3})*[^1]*B"], text[:9000])
check_regexes([r"\A((.|\n){5})*ab"], text[:9000])
check_regexes([r"^[[:alpha:]]{2,}$", r"[^b-c\d]b\z", r"\x41c+?1"], text[:1022] + b"ab", 1)
check_regexes([r"[]x-][\t\r]", r"é+\.", "a{x}", r"[^\S]\D\w"], "]\t-\r éé. a{x} __".encode())
for size in 0, 15, 16, 64, 128, 1024:
    check_regexes([r"a\b", "[ab]a$"], (text + b"ba")[len(text) + 2 - size:])

FNM_PATHNAME = 1
globs = ["*", "*.c", "a?/*", "[a-b]*/[!a]", r"\**"]
lines = ["".join(rng.choices("ab./c*", k=rng.randrange(6))) for _ in range(1500)] + ["a.c"]
matches = [(line, index) for line, name in enumerate(lines) for index, glob in enumerate(globs)
           if ctypes.CDLL(None).fnmatch(glob.encode(), name.encode(), FNM_PATHNAME) == 0]
check_patterns("match.glob", globs, "\n".join(lines).encode(), matches)
check_patterns("match.glob", ["**/x.c", "a/**", "a/**/b", "*"],
               b"x.c\r\na/b\r\na/q/r/x.c\r\nax.c\r\n",
               [(0, 0), (0, 3), (1, 1), (1, 2), (2, 0), (2, 1), (3, 3)])
check_patterns("match.glob", [r"[\x80-\xff]", r"[\d\]]", r"\d"], b"\xe9\nx\n1\nd\n]\n1\r",
               [(0, 0), (2, 1), (3, 2), (4, 1)])

# The shell expands the braces, and fnmatch does the rest.
globs = ["*.{c,a}", "{a,b{,c}}/*", "{a}*", "{a,{b}*", r"\{a,b}", "{*/,}a?"]
lines += ["{a}", "{a,{b}", "{a,b}", "bc/"]
choices = [subprocess.check_output(["bash", "-fc", f"echo {glob}"]).split() for glob in globs]
matches = [(line, index) for line, name in enumerate(lines) for index, each in enumerate(choices)
           if 0 in (ctypes.CDLL(None).fnmatch(glob, name.encode(), FNM_PATHNAME) for glob in each)]
check_patterns("match.glob", globs, "\n".join(lines).encode(), matches)
check_patterns("match.glob", ["{**/x,y}.c"], b"\xef\xbb\xbfy.c\nx.c\na/b/x.c\nax.c",
               [(0, 0), (1, 0), (2, 0)])
