# RUN: %python %s
"""hash.xxhash64 against libxxhash."""
import ctypes
import itertools
import random

from harness import expect, pack, run, unpack

WORKGROUP, TILE, LONGEST_SHORT, LONGEST_MEDIUM = 256, 8192, 1024, 32768
rng = random.Random(1)

oracle = ctypes.CDLL("libxxhash.so.0").XXH64
oracle.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64
oracle.restype = ctypes.c_uint64


def check(label, data, offsets=None, **params):
    inputs, messages = {"data": data}, [data]
    if offsets is not None:
        inputs["offsets"] = pack("i32", offsets)
        messages = [data[start:end] for start, end in zip(offsets, offsets[1:])]
    got = run(None, ["hash"], inputs, params=params, flags=["--op", "hash.xxhash64"])
    expect(label, unpack("i64", got["hash"]),
           [oracle(message, len(message), params.get("seed", 0)) for message in messages],
           lambda index: f"message {index}, of {len(messages[index])} bytes")


check("nothing", b"")
for length in 1, 1_000_003:
    check(f"{length} bytes", rng.randbytes(length), seed=rng.getrandbits(64))

check("no offsets", b"abc", [])

# One batch has every shape, since drivers are slow to compile the op. Going back to the next start
# makes an empty message, and lets the others overlap, so there are more long ones than workgroups.
data = rng.randbytes(300_001)
aligned = list(itertools.accumulate(16 * i for i in range(WORKGROUP + 1)))
spans = [(start, start + length) for start in range(16) for length in range(200)]
spans.insert(999, (5, len(data)))
spans += [(start, start + edge + extra) for start in range(9)
          for edge in (LONGEST_SHORT, LONGEST_MEDIUM) for extra in (-32, -1, 0, 1, 32, 255)]
spans += [(3, 3 + 5 * TILE + extra) for extra in (-1, 0, 32)]
spans += [(len(data) - length, end) for length in (0, 1, 40, TILE + 3, 5 * TILE)
          for end in (len(data), len(data) + 1, 2**32 - 1)]
check("a batch", data, aligned + [2**32 - 1, *itertools.chain(*spans)], seed=2**64 - 1)
