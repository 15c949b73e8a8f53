# RUN: %python %s
# REQUIRES: whole-library
"""examples/json_depths.mlir against Python's json."""
import json
import random

from harness import EXAMPLES, NONE, expect, has_feature, run, unpack

rng = random.Random(1)


def make_string():
    return "".join(rng.choices('[]{}",:\\\n t1é', k=rng.randrange(9)))


def make(depth):
    count = rng.randrange(4)
    return rng.choice([make_string, lambda: rng.choice([-1e-30, 42, True, False, None])] + [
        lambda: [make(depth - 1) for _ in range(count)],
        lambda: {make_string(): make(depth - 1) for _ in range(count)}] * min(depth, 2))()


def walk(value, depth):
    yield value, depth
    if isinstance(value, (list, dict)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from walk(child, depth + 1)


root = [make(6) for _ in range(40 if has_feature("interpreter") else 1500)]
text = json.dumps(root[:20], indent=1)[:-1] + "," + json.dumps(root[20:], separators=",:")[1:]
got = run(EXAMPLES / "json_depths.mlir", ["offsets", "depths", "closes"], {"json": text.encode()})
offsets, depths, closes = (unpack("i32", data) for data in got.values())
parsed = [json.JSONDecoder().raw_decode(text, offset) for offset in offsets]
expect("values", [(value, depth) for (value, _), depth in zip(parsed, depths)], list(walk(root, 0)))
expect("closes", closes, [end - 1 if isinstance(value, (list, dict)) else NONE
                          for value, end in parsed])
