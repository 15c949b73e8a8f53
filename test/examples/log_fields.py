# RUN: %python %s %t
# REQUIRES: whole-library
"""examples/log_fields.cpp against Python's base64."""
import base64
import random
import subprocess
import sys
from pathlib import Path

from harness import expect, run, unpack

rng = random.Random(1)
literals = [bytes(rng.choices(b"abcdefgh", k=rng.randint(4, 9))) for _ in range(1000)]
fields = [rng.randbytes(rng.randrange(9)) + rng.choice(literals) + rng.randbytes(rng.randrange(3))
          for _ in range(200)]
# Neither half a literal in each of two fields nor one in another field counts.
fields += [b"xyz" + literals[0][:3], literals[0][3:], b""] + fields[:1]
log = b"\n".join(b"id=%d other=%s data=%s" % (
    line, base64.b64encode(literals[1]), base64.b64encode(field).rstrip(b"=" * (line % 2)))
    for line, field in enumerate(fields))

Path(sys.argv[1]).write_bytes(b"\n".join(literals))
source = subprocess.check_output(["log-fields", "data", sys.argv[1]], text=True)
got = run(source, ["found"], {"log": log}, params={"max_matches": 1000})
expect("found", unpack("i32", got["found"]),
       [index for index, literal in enumerate(literals)
        if any(literal in field for field in fields)])
