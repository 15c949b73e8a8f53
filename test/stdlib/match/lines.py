# RUN: %python %s
# REQUIRES: whole-library
"""The searches with by_line, and match.locate_lines, against Python's search of each line."""
import random
import re

from harness import check_op, expect, pack, run, unpack

rng = random.Random(1)
PATTERN = r"^a[^c]*b$|^$|c\sc"
FLAGS = {"patterns": PATTERN, "by_line": 1}


def find_ends(pattern, text):
    return [line.end() for line in re.finditer(rb"(?m)^(?!\Z).*$", text)
            if re.search(pattern.encode(), line[0].removesuffix(b"\r"))]


text = bytes(rng.choices(b"aabbc \r\n", k=5000)) + b"\nab"
ends = find_ends(PATTERN, text)
check_op("lines", "match.regex", {"text": text}, FLAGS, (0, len(ends)), ends=ends,
         ids=[0] * len(ends))

# A walk starts after each 1,024 bytes that have a line feed, and lines here outlast several.
lengths = [0, 1, 62, 63, 64, 1022, 1023, 1024, 2047, 9000] * 3
rng.shuffle(lengths)
text = b"".join(b"%c%sb\n" % (rng.choice(b"aab"), b" " * length) for length in lengths)
for part in text, text[:1024], b"\n" * 1023 + b"a" + b" " * 7167 + b"b":
    ends = find_ends(PATTERN, part)
    check_op("long lines", "match.regex", {"text": part}, FLAGS, (0, len(ends)), ends=ends)
ends = [match.end() for match in re.finditer(rb"a.*b", text)]
check_op("long matches", "match.regex", {"text": text}, {"patterns": "a.*b"}, (0, len(ends)),
         ends=ends)

# This runs in stages, none of which may carry anything over to the next line.
STAGED = r"^[^c]{0,60}a\r?[\s\S]{13}b[^a]{0,70}[c\r]$"
text = bytes(rng.choices(b"aabbc \r" * 9 + b"\n", k=9000)).replace(b" \n", b"c\r\n")
ends = find_ends(STAGED, text)
check_op("stages", "match.regex", {"text": text}, {**FLAGS, "patterns": STAGED}, (0, len(ends)),
         ends=ends)

# Each line is given once, though both branches may match it.
BRANCHED = r"(?:ab.{17}c|c.{18})$"
ends = find_ends(BRANCHED, text)
check_op("branches", "match.regex", {"text": text}, {**FLAGS, "patterns": BRANCHED},
         (0, len(ends)), ends=ends)

# A line with a match at every byte needs room for one.
check_op("dense", "match.substring", {"text": b"a" * 999 + b"\nb\na\n"},
         {"pattern": "a", "by_line": 1, "capacity": 2}, (0, 2), offsets=[999, 1003])

got = run(None, ["ends"], {"text": b"\nabb"}, params={**FLAGS, "partial": 1},
          flags=["--op", "match.regex"])
state, = unpack("i32", got["ends"])
check_op("resumed", "match.regex", {"text": b"b\r\nb\n"}, {**FLAGS, "resume": state}, (0, 1),
         ends=[2])

# The text is indexed in pieces of 128 bytes, and one line here covers several.
for text in b"", b"\n" * 128, b"ab\n\n" * 32 + b"c" * 500 + bytes(rng.choices(b"ab\n", k=141)):
    places = [*range(len(text) + 2), 2**32 - 1]
    rng.shuffle(places)
    wanted = {"lines": [text.count(b"\n", 0, place) for place in places],
              "starts": [text.rfind(b"\n", 0, place) + 1 for place in places],
              "ends": [text.find(b"\n", place) + 1 or len(text) for place in places]}
    got = run(None, wanted, {"text": text, "places": pack("i32", places)},
              flags=["--op", "match.locate_lines"])
    for name in wanted:
        expect(f"{name} in {len(text)} bytes", unpack("i32", got[name]), wanted[name])
