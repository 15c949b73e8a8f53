# RUN: %python %s %t
# REQUIRES: interpreter
"""match.regex's flags, classes and empty matches against Python's re.

Syntax changes only the table that the host builds, so one device is enough.
"""
import random
import re
import sys
from pathlib import Path

from harness import check_op

rng = random.Random(1)
saved = Path(sys.argv[1])


def find_ends(pattern, text):
    """The offsets at which re can end a match. A pattern of str reads the text as UTF-8."""
    units = text.decode() if isinstance(pattern, str) else text
    source = pattern if isinstance(pattern, str) else pattern.decode("latin-1")
    flags, body = re.fullmatch(r"(\(\?[a-z]+\))?(.*)", source, re.S).groups("")
    for end in range(len(units) + 1):
        # Cutting the text short would mislead `$` and `\b`.
        ending = rf"{flags}(?:{body})(?=[\s\S]{{{len(units) - end}}}\Z)"
        if re.search(ending if units is not text else ending.encode("latin-1"), units, re.M):
            yield end if units is text else len(units[:end].encode())


def check(label, cases, text, **params):
    """A case is a pattern that re reads as we do, or a pair of ours and one for re."""
    ours, theirs = zip(*(case if isinstance(case, tuple) else (case, case) for case in cases))
    saved.write_text("\n".join((each.encode() if isinstance(each, str) else each).hex()
                               for each in ours))
    matches = sorted((end, index) for index, pattern in enumerate(theirs)
                     for end in find_ends(pattern, text))
    assert len({index for _, index in matches}) == len(cases), f"{label}: a pattern never matches"
    check_op(label, "match.regex", {"text": text}, {"patterns": f"@{saved}"} | params,
             (0, len(matches)), ["--format", "patterns=hex"],
             ends=[end for end, _ in matches], ids=[index for _, index in matches])


def make_text(pieces, count):
    return "".join(rng.choices(pieces, k=count)).encode()


check("flags and groups", [
    b"(?i)ab", b"a(?i:b)a", b"(?i)a(?-i:b)", b"(?s)a.b", b"(?s:.)a.", b"(?-m:^)a", b"^b",
    (b"(?-m)b$", rb"b\Z"), (b"(a(?i)b|a)b", b"(a(?i:b)|(?i:a))b"), (b"(?U)a+?b*", b"a+b*"),
    b"(?x) a [ ] # a comment\n b +", (rb"(?x)a { 1 , 2 } \  b", b"a{1,2} b"),
    b"(?P<first>a)b", (b"(?<x_1>b)a", b"ba"), (b"a{1,2}{2}b", b"a{2,4}b"), (b"b^*a", b"ba"),
    (rb"\<a", rb"\ba"), (rb".\>", rb"\w\b"), (rb"(?-u)\b{start}.", rb"\b\w"),
    (rb"(?-u)\b{end}", rb"(?<=\w)\b"), (rb"(?-u)\b{start-half} ", rb"(?<!\w) "),
    (rb"(?-u) \b{end-half}", rb" (?!\w)"), rb"a\b{end}", rb"\a\v",
    (b"(?R)^", rb"(?:^|(?<=\r)(?!\n))"), (b"(?R)$", rb"(?:(?=\r)|(?<!\r)$|\Z)"),
    (b"(?i)(?R)a.", rb"(?i)a[^\r\n]"),
], b"a\nb a b a{end} \a\v\r\r\n" + make_text([*"aaabbbAB \n\r", "\r\n"], 120) + b"\nb\nb")

check("ignore_case", [(b"a(?-i)b", b"[aA]b")], b"ab Ab aB AB", ignore_case=1)

check("classes and UTF-8", [
    ("[aé€]b", "[aé€]b"), "[à-ÿ]{2}", "[z-😀]", "é+", r"\u20ac", r"\U0001F600",
    (r"\x{e9}\u{61}", "éa"), rb"\xc3.", rb"[^a]\xa9", (r"[€\xa9]", rb"\xe2\x82\xac|\xa9"),
    ("(?i)Éa", "É[aA]"), "(?u)a.b", "(?u)[^aé]{2}", r"(?u)\xe9", r"(?u)\s", r"(?u)\Sa",
    "(?iu)é", "(?iu)[k-l]", "(?iu)σ", "(?iu)[^σa-z]", "(?u)a*", "(?u)[\u07ff-\U00010000]",
    (r"(?u).(?-u:\b)", r"(?a).\b"), (b"[[:^alpha:]]", b"[^a-zA-Z]"),
    (b"[[:ascii:]]", rb"[\0-\x7f]"), (b"(?-u)[a-z&&[^ab]]", b"[c-z]"),
    (b"(?-u)[a-z--b-y]", b"[az]"), (b"(?-u)[a-k~~b-z]", b"[al-z]"),
    ("(?u)[[^a]&&[^é]--€]", "[^aé€]"), (b"(?x-u)[a - b # a comment\n]", b"[ab]"),
    (b"[a&&b]", rb"[a\&b]"), (b"[[a]]", rb"[\[a]\]"),
], "aéb éa Éa éé €b a] \u07fe\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U00010001\U0010ffff".encode()
    + make_text("aabkz& éÉÿ€😀σςΣ\u212a\u2003", 70))

# Overlong, a surrogate, past the last code point, and cut short.
check("invalid UTF-8", [(b"(?u).", b"a|\xc3\xa9"), (b"(?u)[^a]", b"\xc3\xa9")],
      b"a\xc0\x80\xe0\x9f\xbf\xed\xa0\x80\xf0\x8f\xbf\xbf\xf4\x90\x80\x80\xff\xc3\xc3\xa9\xe2\x82")

for size in 0, 1, 16, 63, 64, 65:
    check(f"empty matches in {size} bytes", [b"a*", b"^", b"b?$", b"(|a)", (rb"\z", rb"\Z")],
          make_text("ab\n", size))
