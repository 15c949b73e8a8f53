# RUN: %python %s
"""rule.evaluate against Python's own reading of each rule."""
import json
import random
import re

from harness import bound, expect, pack, run, unpack

rng = random.Random(1)
NUM_PATTERNS = 5


def make_rule(depth):
    if depth and rng.randrange(4):
        first, second = make_rule(depth - 1), make_rule(depth - 1)
        return rng.choice([f"{first} and {second}", f"{first} or {second}", f"not {first}",
                           f"( {first})", f"not({first} or {second})"])
    pattern, comparison = rng.randrange(NUM_PATTERNS), rng.choice("== != < <= > >=".split())
    return rng.choice([f"${pattern}", f"#{pattern}{comparison}{rng.randrange(3)}",
                       f"size {comparison} {rng.randrange(20)}", rng.choice(["true", "false"])])


def evaluate(rules, offsets, matches):
    for first, last in zip(offsets, offsets[1:]):
        ids = [id for end, id in matches if first < end <= last]
        for rule in rules:
            source = re.sub(r"#(\d+)", r"count(\1)", re.sub(r"\$(\d+)", r"(#\1 > 0)", rule))
            yield int(eval(source, {"count": ids.count, "size": last - first, "true": True,
                                    "false": False}))


RULES = [make_rule(4) for _ in range(40)] + ["#9 == 0", "size <= 4294967295", "size > 4294967295"]
for num_files, num_matches in (0, 9), (1, 0), (1, 1), (300, 900):
    offsets = [3 + at for at in bound(range(rng.randrange(20)) for _ in range(num_files))]
    ends = [rng.randrange(offsets[-1] + 5) for _ in range(num_matches)]
    ids = [rng.randrange(NUM_PATTERNS + 1) for _ in ends]
    got = run(None, ["holds"], params={"rules": "\n".join(RULES)}, flags=["--op", "rule.evaluate"],
              inputs={"ends": pack("i32", ends), "ids": pack("i32", ids),
                      "offsets": pack("i32", offsets)})
    expect(f"{num_files} files", unpack("i32", got["holds"]),
           list(evaluate(RULES, offsets, list(zip(ends, ids)))),
           lambda at: RULES[at % len(RULES)])

# In the program that matches, where a match that crosses two files counts for neither.
files = [b"eval(x) http://a http://b", b"", b"ev", b"al( http://c", b"eval(eval("]
RULES = ["$0 and #1 >= 2", "not $0 and size < 100", "#0 == 2"]
SOURCE = f"""
vyre.program @test(%text: !vyre.buffer<i8>, %files: !vyre.buffer<i32>, %most: i32)
    -> (holds: !vyre.buffer<i32>) {{
  %starts, %ends, %ids, %status = vyre.match.regex_spans %text capacity(%most)
      {{patterns = ["eval[(]", "http://"]}}
  %holds = vyre.rule.evaluate %ends, %ids, %files starts(%starts) {{rules = {json.dumps(RULES)}}}
  vyre.return %holds : !vyre.buffer<i32>
}}"""
got = run(SOURCE, ["holds"], {"text": b"".join(files), "files": pack("i32", bound(files))},
          params={"most": 99})
expect("after a search", unpack("i32", got["holds"]), [1, 0, 0, *[0, 1, 0] * 3, 0, 0, 1])
