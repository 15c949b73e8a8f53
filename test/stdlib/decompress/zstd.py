# RUN: %python %s
# REQUIRES: whole-library
"""decompress.zstd against libzstd, on good frames and on mutations of them."""
import ctypes
import functools
import struct

from compressed import (REFUSED, Size, check, embed, flip, make_prose, make_text, make_zstd, rng)
from harness import bound, expect, has_feature, pack, run, unpack

CAPACITY = 300_000
IS_SLOW = has_feature("interpreter")
zstd = ctypes.CDLL("libzstd.so.1")
zstd.ZSTD_createDCtx.restype = ctypes.c_void_p
zstd.ZSTD_decompress_usingDict.restype = zstd.ZDICT_trainFromBuffer.restype = ctypes.c_ssize_t
context = ctypes.c_void_p(zstd.ZSTD_createDCtx())


def model(stream, dictionary=b""):
    out = ctypes.create_string_buffer(CAPACITY)
    size = zstd.ZSTD_decompress_usingDict(context, out, Size(CAPACITY), stream, Size(len(stream)),
                                          dictionary, Size(len(dictionary)))
    return (0, size, out[:size]) if size >= 0 and stream else REFUSED


def is_let_pass(frame, mutant, model):
    """Debian 12's libzstd ignores the two reserved bits of a block's modes."""
    changes = [a ^ b for a, b in zip(frame, mutant) if a != b]
    return changes in ([1], [2]) and model(mutant) == model(frame)


def wrap_block(block):
    """A frame with a window of 128 KiB and one compressed block."""
    return b"\x28\xb5\x2f\xfd\0\x38" + struct.pack("<I", len(block) << 3 | 5)[:3] + block


def train(samples):
    out = ctypes.create_string_buffer(1500)
    sizes = (Size * len(samples))(*map(len, samples))
    return out[:zstd.ZDICT_trainFromBuffer(out, Size(len(out)), b"".join(samples), sizes,
                                           len(samples))]


prose = make_prose(4000 if IS_SLOW else 200_000)
noise = rng.randbytes(3000)
few_values = bytes(rng.choices(range(5), [9, 5, 3, 1, 1], k=400))
skippable = struct.pack("<II3x", 0x184d2a57, 3)
# libzstd lets some damage pass that the RFC does not, so each frame to mutate has a checksum.
small = [make_zstd(text, level=level) for level in (1, 19)
         for text in (b"a", make_text(300), b"ab" * 700, prose[:200], prose[:1500], few_values)]
small += [make_zstd(prose[:900], prose[900:1800], prose[1800:2100], level=19),
          make_zstd(b"") + skippable + make_zstd(noise[:40])]
# Literals that repeat one byte, and more sequences than two bytes count, each from one symbol.
repeats = wrap_block(b"\x0d\xf0\x07a" + b"\xff\0\0" + b"\x54\1\0\0" + b"\1")
assert model(repeats)[2] == b"a" * 4 * 0x7f00
large = [make_zstd(prose[:30_000], level=level, has_sum=level % 2, has_size=level % 3 != 0)
         for level in ([3] if IS_SLOW else [-5, *range(1, 23)])]
large += [make_zstd(noise + prose + noise + bytes(9000), level=9), skippable,
          *(make_zstd(noise[:size]) for size in (3, 4, 7, 8, 31, 32, 33, 255, 256, 257)),
          make_zstd(*(prose[at:at + 300] for at in range(0, 3000, 300)), level=19),
          make_zstd(prose[:9000], window_log=10, has_size=0, min_match=3),
          make_zstd(b"a" * 99, b"b" * 2000, noise, bytes(rng.choices(b"abcdefg", k=3000))),
          *[repeats, make_zstd(bytes(CAPACITY)), make_zstd(bytes(CAPACITY + 1))] * (not IS_SLOW)]
good = make_zstd(prose[:200])
check("zstd", model, small, large, capacity=CAPACITY, is_unclear=is_let_pass,
      faults={good[:-1]: (1, len(good) - 1), good + good[:3]: (1, len(good) + 3),
              wrap_block(b"\x08a\1\x54\1\3\0\x08"): (2, 6), flip(good, 0): (3, 0),
              good[:4] + bytes([good[4] | 1, 7]) + good[5:]: (3, 0),
              flip(good, len(good) - 1): (4, len(good) - 4), good + b"????": (6, len(good))})

records = [b'{"name": "%s", "id": %d, "notes": "%s"}' % (prose[i:i + 9], i, prose[i // 3:][:60])
           for i in range(0, 3000, 7)]
trained = train(records)
assert trained.startswith(b"\x37\xa4\x30\xec")
frames = [make_zstd(text, dictionary=trained, level=level)
          for level in (3, 19) for text in (records[5], b"".join(records[40:60]))]
check("zstd dictionary(%words)", functools.partial(model, dictionary=trained), frames,
      [frames[0] + good + frames[1]], prologue=embed("words", trained),
      is_unclear=is_let_pass, faults={flip(frames[0], 5): (3, 0)})

# A batch, with a dictionary that is only content.
texts = [prose[100:900], b"", prose[500:3000] + noise[:99]]
frames = [make_zstd(text, dictionary=prose[:1000]) for text in texts]
assert len(frames[0]) < 40
got = run(None, ["bytes", "bounds"], flags=["--op", "decompress.zstd"],
          inputs={"data": b"".join(frames), "offsets": pack("i32", bound(frames)),
                  "dictionary": prose[:1000]})
expect("bounds", unpack("i32", got["bounds"]), bound(texts))
expect("a batch", got["bytes"], b"".join(texts))

# More streams than are decoded together. The first few fill their capacity, and so do not move.
kinds = [b"ab" * 24, b"xyz" * 16, prose[:20] * 2]
order = [0, 1, 0] + rng.choices(range(3), k=40 if IS_SLOW else 1 << 14)
texts, frames = ([each[i] for i in order] for each in (kinds, [*map(make_zstd, kinds)]))
got = run(None, ["bytes"], flags=["--op", "decompress.zstd"], params={"capacity": 48},
          inputs={"data": b"".join(frames), "offsets": pack("i32", bound(frames))})
expect("two waves", got["bytes"], b"".join(texts))
