# RUN: %python %s
# REQUIRES: whole-library
"""The decompressors against zlib and liblz4, on good streams and on mutations of them."""
import ctypes
import gzip
import os
import random
import struct
import zlib

from each import check_each
from harness import bound, expect, has_feature, pack, run, unpack

NUM_MUTATIONS = int(os.environ.get("VYRE_TEST_MUTATIONS", 60))
CAPACITY = 100_000
REFUSED = None, None, b""
rng = random.Random(1)
lz4 = ctypes.CDLL("liblz4.so.1")
lz4.LZ4F_compressFrame.restype = lz4.LZ4F_decompress.restype = ctypes.c_ssize_t


def make_text(size):
    words = [rng.randbytes(rng.randrange(1, 9)) for _ in range(40)] + [b"ab" * 50, b"z" * 9]
    return b"".join(rng.choices(words, k=size))[:size]


def deflate(data, bits, level=6, strategy=zlib.Z_DEFAULT_STRATEGY):
    stream = zlib.compressobj(level, wbits=bits, strategy=strategy)
    half = len(data) // 2
    return (stream.compress(data[:half]) + stream.flush(zlib.Z_SYNC_FLUSH)
            + stream.compress(data[half:]) + stream.flush())


def inflate(bits):
    def model(text):
        data = b""
        while True:
            stream = zlib.decompressobj(bits)
            try:
                data += stream.decompress(text, CAPACITY + 1)
            except zlib.error:
                return REFUSED
            text = stream.unused_data.lstrip(b"\0") if bits > 15 else stream.unused_data
            if not stream.eof or len(data) > CAPACITY or (text and bits <= 15):
                return REFUSED
            if not text:
                return 0, len(data), data

    return model


def make_decorated_gzip(data):
    header = b"\x1f\x8b\x08\x1e" + bytes(6) + b"\3\0xyzname\0comment\0"
    return header + struct.pack("<H", zlib.crc32(header) & 0xffff) + gzip.compress(data)[10:]


def make_block(data):
    out = ctypes.create_string_buffer(2 * len(data) + 99)
    return out[:lz4.LZ4_compress_default(data, out, len(data), len(out))]


def keeps_to_the_format(block):
    """liblz4 lets a distance of 0 pass, and at times a last match too near the end."""
    at = 0

    def read_length(length):
        nonlocal at
        goes_on = length == 15
        while goes_on:
            length, goes_on, at = length + block[at], block[at] == 255, at + 1
        return length

    while True:
        token, at = block[at], at + 1
        num_literals = read_length(token >> 4)
        at += num_literals
        if at == len(block) or at + 8 > len(block) or block[at:at + 2] == bytes(2):
            return at == len(block)
        at += 2
        read_length(token & 15)
        if at + 6 > len(block):
            return False


def read_block(block):
    out = ctypes.create_string_buffer(CAPACITY + 99)
    size = lz4.LZ4_decompress_safe(block, out, len(block), len(out))
    is_good = 0 <= size <= CAPACITY and keeps_to_the_format(block)
    return (0, size, out[:size]) if is_good else REFUSED


def make_frame(data, is_independent=0, has_sums=1):
    out = ctypes.create_string_buffer(2 * len(data) + 99)
    options = struct.pack("<4IQ8I", 4, is_independent, 1, 0, len(data) * has_sums, 0, has_sums,
                          *[0] * 6)
    return out[:lz4.LZ4F_compressFrame(out, ctypes.c_size_t(len(out)), data,
                                       ctypes.c_size_t(len(data)), options)]


def wrap_block(descriptor, block):
    check = ctypes.CDLL("libxxhash.so.0").XXH32(descriptor, len(descriptor), 0) >> 8 & 255
    return struct.pack(f"<I{len(descriptor)}sBI{len(block)}s4x", 0x184d2204, descriptor, check,
                       len(block), block)


def read_frames(text):
    context, data, wanted = ctypes.c_void_p(), b"", 1
    lz4.LZ4F_createDecompressionContext(ctypes.byref(context), 100)
    out = ctypes.create_string_buffer(CAPACITY)
    while text and wanted >= 0:
        given, taken = ctypes.c_size_t(len(out)), ctypes.c_size_t(len(text))
        wanted = lz4.LZ4F_decompress(context, out, ctypes.byref(given), text, ctypes.byref(taken),
                                     None)
        data, text = data + out[:given.value], text[taken.value:]
    lz4.LZ4F_freeDecompressionContext(context)
    return (0, len(data), data) if wanted == 0 and len(data) <= CAPACITY else REFUSED


def mutate(stream):
    stream, at = bytearray(stream), rng.randrange(len(stream))
    kind = rng.randrange(8)
    if kind < 5:
        stream[at] ^= 1 << rng.randrange(8)
    else:
        stream[at:at + 1 if kind < 7 else None] = rng.randbytes(2 * (kind == 5))
    return bytes(stream)


def check(op, model, small, large):
    mutants = [mutate(rng.choice(small)) for _ in range(NUM_MUTATIONS)]
    name, _, flags = op.partition(" ")
    op = f"%bytes, %bounds, %status = vyre.decompress.{name} %text capacity(%capacity) {flags}"
    check_each(op, [b"", *small, *mutants, *large], model, CAPACITY)


texts = [b"", b"a", make_text(300), b"ab" * 700]
noise = rng.randbytes(5000)
long_text = make_text(3000 if has_feature("interpreter") else 70_000) + noise + bytes(9000)
bomb = bytes(CAPACITY + 1)

check("deflate", inflate(-15),
      [deflate(text, -15, level, strategy) for text in texts[1:]
       for level, strategy in [(6, 0), (0, 0), (6, zlib.Z_FIXED), (6, zlib.Z_HUFFMAN_ONLY)]],
      [deflate(long_text, -15), deflate(noise, -15, 0), deflate(bomb, -15), deflate(bomb[1:], -15)])
check("zlib", inflate(15), [deflate(text, 15) for text in texts], [deflate(long_text, 15)])
check("gzip", inflate(31),
      [make_decorated_gzip(texts[2]), b"\0\0".join(map(gzip.compress, texts)) + bytes(9)],
      [gzip.compress(long_text)])
check("lz4 {block}", read_block, [make_block(text) for text in texts + [make_text(600)]],
      [make_block(long_text), make_block(bomb), b"\xf0" + b"\xff" * 9000]
      + [b"\x1fa\1\0" + extra + bytes([16 * last]) + b"z" * last
         for extra in (b"\7", b"\xff" * 4 + b"\0") for last in (0, 4, 5)])
check("lz4", read_frames,
      [make_frame(texts[2]), make_frame(texts[3], has_sums=0), make_frame(noise[:40], 1),
       make_frame(b"") + struct.pack("<II3x", 0x184d2a57, 3) + make_frame(b"abc")],
      [make_frame(long_text), make_frame(long_text, 1, 0)])


def flip(stream, at):
    return stream[:at] + bytes([stream[at] ^ 1]) + stream[at + 1:]


def check_faults(name, faults):
    """The libraries do not say where a fault is, so `faults` has each text's code and offset."""
    op = f"%bytes, %bounds, %status = vyre.decompress.{name} %text capacity(%capacity)"
    check_each(op, list(faults), lambda text: (*faults[text], b""), CAPACITY)


CUT, DAMAGED, HEADER, CHECKSUM, TRAILING = 1, 2, 3, 4, 6
good = zlib.compress(texts[2])
check_faults("zlib", {good[:-1]: (CUT, len(good) - 1), good[:2] + b"\7" + good[3:]: (DAMAGED, 2),
                      flip(good, 1): (HEADER, 0), good + b"?": (TRAILING, len(good)),
                      flip(good, len(good) - 1): (CHECKSUM, len(good) - 4)})
good = gzip.compress(texts[2])
check_faults("gzip", {good[:5]: (CUT, 5), flip(good, 0): (HEADER, 0),
                      **{good + good[:size]: (CUT, len(good) + size) for size in (1, 2, 3)},
                      good + b"\x1f?": (TRAILING, len(good)),
                      flip(good, len(good) - 8): (CHECKSUM, len(good) - 8),
                      flip(good, len(good) - 4): (CHECKSUM, len(good) - 4)})
good = make_frame(texts[2])
# Its match starts 8 bytes before the output.
reaching = b"\x10a\x09\0\x50abcde"
check_faults("lz4", {good[:-1]: (CUT, len(good) - 1), flip(good, 0): (HEADER, 0),
                     good + good[:3]: (CUT, len(good) + 3),
                     wrap_block(b"\x60\x40", reaching): (DAMAGED, 11),
                     wrap_block(b"\x61\x40" + b"dict", reaching): (HEADER, 15),
                     wrap_block(b"\x68\x40" + bytes(8), b"\x30abc"): (CHECKSUM, 23),
                     flip(good, len(good) - 1): (CHECKSUM, len(good) - 4)})


def check_batch(streams, status, **params):
    got = run(None, ["bytes", "bounds", "status"], params=params, exits=(0, 3),
              inputs={"data": b"".join(streams),
                      "offsets": pack("i32", bound(streams))},
              flags=["--op", "decompress.zlib"])
    expect("a batch", unpack("i32", got["status"]), status)
    if not status[0]:
        parts = list(map(zlib.decompress, streams))
        expect("bounds", unpack("i32", got["bounds"]), bound(parts))
        expect("a batch", got["bytes"], b"".join(parts))


batch = [zlib.compress(text) for text in texts + [bytes(70_001), b"xyz"]]
check_batch(batch, [0, sum(map(len, texts)) + 70_004])
check_batch([batch[1], batch[2][:-1], b"??"], [1, len(batch[1]) + len(batch[2]) - 1], capacity=999)

# More steps than one dispatch takes, with a block that spans the break.
if not has_feature("interpreter"):
    data = b"".join(bytes([rng.randrange(9)]) * 70 for _ in range(9000))
    check_batch([zlib.compress(data)], [0, len(data)])
