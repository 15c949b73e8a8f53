# RUN: %python %s
"""examples/xxh64.mlir against libxxhash."""
import ctypes
import random

from harness import EXAMPLES, expect, run, unpack

oracle = ctypes.CDLL("libxxhash.so.0").XXH64
oracle.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64
oracle.restype = ctypes.c_uint64

rng = random.Random(4)
# Each of the four loops makes no trip, one and its most.
for length in 0, 1, 12, 31, 32, 4099:
    data, seed = rng.randbytes(length), rng.getrandbits(64) if length else 0
    got = run(EXAMPLES / "xxh64.mlir", ["hash"], flags=["--grid", "1"],
              inputs={"data": data}, params={"seed": seed}, sizes={"hash": 1})
    expect(f"{length} bytes", unpack("i64", got["hash"]), [oracle(data, length, seed)])
