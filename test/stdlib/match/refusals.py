# RUN: python3 %s
"""What match.regex does not support is refused by name and offset."""
import subprocess

from shell import refuses

for pattern, message in [
    (r"(a)\1", "offset 3: a backreference"), ("a(?=b)", "offset 1: lookahead"),
    ("(?<!a)b", "offset 0: lookbehind"), ("(?>a)", "an atomic group"), ("a++", "a possessive"),
    ("(?'x'a)", "a group's name in quotes"), ("(?|a)", "a branch reset"),
    ("(?P<x>a)(?P=x)", "offset 8: a backreference"), ("(a)(?-1)", "offset 3: a call of a group"),
    ("a(?R)?b", "offset 1: recursion"), ("(?<1>a)", "offset 3: a group needs a name"),
    ("(?iq)", "offset 3: there is no such flag"), ("(?i-i)", "offset 4: 'i' is given twice"),
    ("(?i-:a)", "offset 4: a flag is missing"), ("a(?i", "offset 1: this '(' is not closed"),
    (r"\pL", "a Unicode property"), (r"[a\P{Greek}]", "offset 2: a Unicode property"),
    (r"(?u)[\w]", r"offset 5: under (?u), \w needs a Unicode property"),
    (r"(?u)a\b", r"offset 5: under (?u), \b needs a Unicode property"),
    (r"a\Z", r"the escape \Z"), (r"\xg", "2 hexadecimal digits"), ("a\\", "escapes nothing"),
    (r"\ud800", "no character has this number"), (r"\x{100000041}", "no character has"),
    ("a|*", "offset 2: there is nothing to repeat"), ("a(?i)*", "offset 5: there is nothing"),
    ("a" + "*" * 9999, "offset 5: more than 4 quantifiers"),
    ("x(a", "offset 1: this '(' is not closed"), ("a)", "offset 1: this ')' was not opened"),
    ("[b-a]", "a range must"), (r"[\d-z]", "a range must"), (r"[é-\xff]", "a range must"),
    ("[[:al:]]", "no such class"),
    ("[:digit:]+", "offset 0: a named class goes inside brackets, as in [[:digit:]]"),
    ("a[^:space:]", "offset 1: a named class"),
    ("[^aé]", "offset 3: a negated class holds single bytes"), ("a{2,1}", "the counts descend"),
    ("a{65536}", "up to 65535"), ("a{,2}", "a count must"), ("a{1", "this '{' is not closed"),
    ("a\n(?u)b\udce9", "pattern 1, at offset 5: this is not UTF-8"),
    ("(" * 9999, "offset 64: groups nest more than 64 deep"),
    ("(?u)" + "[" * 9999, "offset 68: classes nest more than 64 deep"),
    ("(?u)[a" + "&&a" * 99 + "]", "more than 64 operators"),
    ("a\n(a.{20}|b)+", "pattern 1 is too large for an automaton of 65536 states"),
    ("a.{11}\n" * 257, "do not fit in 256 automata"),
    ("((a{999}){999}){999}", "pattern 0 is too large once its repeats are written out"),
]:
    done = subprocess.run(["vyre-run", "--device", "interpreter", "--op", "match.regex",
                           "--input", "text=0", "--param", f"patterns={pattern}"],
                          capture_output=True, text=True)
    assert done.returncode == 1 and message in done.stderr, (pattern[:40], done.stderr[:300])

for pattern, message in [("a(", "this '(' is not closed"), (".{20}a", "more than 32766 states"),
                         ("(a{999}){999}", "too large once their repeats are written out")]:
    refuses(f"--op match.regex_spans --param 'patterns={pattern}'", message)
