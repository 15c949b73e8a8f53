# RUN: python3 %s
"""What match.regex does not support is refused by name and offset."""
import subprocess

for pattern, message in [
    (r"(a)\1", "offset 3: a backreference"), ("a(?=b)", "offset 1: lookahead"),
    ("(?<!a)b", "offset 0: lookbehind"), ("(?>a)", "an atomic group"), ("a++", "a possessive"),
    ("(?i)a", "an inline flag or a call of a group"), ("(?'x'a)", "a named group"),
    ("(?|a)", "a branch reset"), ("(?P<x>a)", "a named group"), (r"\pL", "a Unicode property"),
    (r"a\Z", r"the escape \Z"), (r"\xg", "two hexadecimal digits"), ("a\\", "escapes nothing"),
    ("a**", "offset 2: there is nothing to repeat"), ("^*a", "nothing to repeat"),
    ("x(a", "offset 1: this '(' is not closed"), ("a)", "offset 1: this ')' was not opened"),
    ("[b-a]", "a range must"), (r"[\d-z]", "a range must"), ("[[:al:]]", "no such class"),
    ("[:digit:]+", "offset 0: a named class goes inside brackets, as in [[:digit:]]"),
    ("a[^:space:]", "offset 1: a named class"),
    ("[aé]", "offset 2: a class holds single bytes"), ("a{2,1}", "the counts descend"),
    ("a{1001}", "up to 1000"), ("a{,2}", "a count must"), ("a{1", "this '{' is not closed"),
    ("a\nb*|c", "pattern 1, at offset 0: it can match the empty string"),
    ("(" * 9999, "offset 64: groups nest more than 64 deep"),
    ("a.{13}", "more than 4096 states"), ("((a{999}){999}){999}", "too large"),
]:
    done = subprocess.run(["vyre-run", "--device", "interpreter", "--op", "match.regex",
                           "--input", "text=0", "--param", f"patterns={pattern}"],
                          capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr, (pattern[:40], done.stderr[:300])
