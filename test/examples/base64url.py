# RUN: %python %s
"""examples/base64url.mlir against Python's encoder, and on each kind of fault."""
import random
from base64 import urlsafe_b64encode

from harness import EXAMPLES, expect, run, unpack


def check(text, status, data=b"", capacity=0xFFFFFFFF):
    got = run(EXAMPLES / "base64url.mlir", ["bytes", "status"], inputs={"text": text},
              params={"capacity": capacity}, exits=[3 if status[0] else 0])
    expect(f"{text[:20]}: status", unpack("i32", got["status"]), status)
    expect(f"{text[:20]}", got.get("bytes", b""), data)


data = random.Random(5).randbytes(3002)
check(b"", [0, 0])
check(urlsafe_b64encode(data), [0, 3002], data)
check(urlsafe_b64encode(data[:7]).rstrip(b"="), [0, 7], data[:7], capacity=7)
check(b"+AAA=A==", [3, 5])
check(b"+A=", [3, 2])
check(b"+AAAA", [1, 0])
check(b"AAA\xc1", [2, 3], capacity=2)
check(b"AAAA+A", [5, 0], capacity=2)
