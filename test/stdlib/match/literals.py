# RUN: %python %s %t
# REQUIRES: whole-library
"""match.substring and match.aho_corasick against Python's searches."""
import random
import re
import sys
from pathlib import Path

from harness import check_op

rng = random.Random(1)
saved = Path(sys.argv[1])


def find(pattern, text, ignore_case):
    return [match.start() for match in re.finditer(b"(?=%s)" % re.escape(pattern), text,
                                                   re.I * ignore_case)]


def check_substring(pattern, text, first=0, ignore_case=0):
    saved.write_bytes(pattern)
    offsets = find(pattern, text, ignore_case)[:1 if first else None]
    check_op(f"{pattern[:20]} in {len(text)} bytes", "match.substring", {"text": text},
             {"pattern": f"@{saved}", "first": first, "ignore_case": ignore_case},
             (0, len(offsets)), ["--format", "pattern=raw"], offsets=offsets)


text = bytes(rng.choices(b"ab", k=131_072 + 33))
for size in 1, 4, 5, 18:
    check_substring(text[-size:], text)
check_substring(b"a" * 1024, b"a" * 1030 + b"b" + b"a" * 1023)
check_substring(b"\0\0\0", b"\xff\0\0\0\0")
check_substring(b"a", b"")
check_substring(b"a@z[Q", b"A@Z[q a`z[q a@z{q a@z[Q", ignore_case=1)
check_substring(text[9000:9020], text * 2, first=1)
check_substring(b"c", text[:99], first=1)
check_op("a full output", "match.substring", {"text": b"aaaa"}, {"pattern": "aa", "capacity": 2},
         (5, 3))


def check_words(label, words, text, ignore_case=0):
    saved.write_bytes(b"\n".join(word.hex().encode() for word in words))
    matches = sorted((start + len(word), index) for index, word in enumerate(words)
                     for start in find(word, text, ignore_case))
    check_op(label, "match.aho_corasick", {"text": text},
             {"patterns": f"@{saved}", "ignore_case": ignore_case}, (0, len(matches)),
             ["--format", "patterns=hex"],
             ends=[end for end, _ in matches], ids=[index for _, index in matches])


letters = bytes(rng.choices(b"abcdefghABC\0\xff", k=20_000))
starts = [1024 - back for back in range(12)] + rng.choices(range(19_000), k=500)
check_words("a large table",
            [letters[start:start + rng.randint(3, 12)] for start in starts], letters)
check_words("suffixes and twins", [b"aab", b"ab", b"b", b"ab", b"aaaa"], text[:2048])
check_words("either case", [b"aB", b"Cc", b"\xff\0"], letters[:1023], ignore_case=1)
check_words("a pattern longer than a chunk", [text[500:2000], b"c"], text[:12_100] * 2)
check_words("many matches at every byte", [b"a" * size for size in range(20, 0, -1)], b"a" * 200)
check_words("a class for every byte", [bytes([byte, 255 - byte]) for byte in range(14, 128)]
            + [bytes([byte]) for byte in [*range(13), *range(242, 256)]] + [b"\r\0"],
            rng.randbytes(3000) + b"\r\0\x14\xeb")
check_words("no text", [b"a"], b"")
check_op("a full output", "match.aho_corasick", {"text": b"aaaa"},
         {"patterns": "a\naa", "capacity": 6}, (5, 7))
