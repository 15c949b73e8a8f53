# RUN: %python %s
# REQUIRES: whole-library
"""DEFLATE and LZ4 against zlib and liblz4, on good streams and on mutations of them."""
import ctypes
import gzip
import struct
import zlib

from compressed import (CAPACITY, REFUSED, check, embed, flip, make_legacy_lz4, make_prose,
                        make_text, rng)
from harness import NONE, bound, expect, has_feature, pack, run, unpack

CUT, DAMAGED, HEADER, CHECKSUM, TRAILING = 1, 2, 3, 4, 6
lz4 = ctypes.CDLL("liblz4.so.1")
lz4.LZ4F_compressFrame.restype = lz4.LZ4F_decompress.restype = ctypes.c_ssize_t


def deflate(data, bits, level=6, strategy=zlib.Z_DEFAULT_STRATEGY, memory=8):
    """The less memory, the shorter the blocks."""
    stream = zlib.compressobj(level, wbits=bits, memLevel=memory, strategy=strategy)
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


def read_legacy(text):
    """The frames are read by hand, since liblz4 has only their blocks."""
    magic, data = make_legacy_lz4(), b""
    if not text.startswith(magic):
        return REFUSED
    while text := text.removeprefix(magic):
        size = int.from_bytes(text[:4], "little")
        code, _, part = read_block(text[4:4 + size])
        if code != 0 or len(text) < 4 + size:
            return REFUSED
        data, text = data + part, text[4 + size:]
    return 0, len(data), data


def check_both(name, *arguments):
    """One stream alone is cut into segments, and one of a batch is not."""
    # SwiftShader is slow to compile the segments, which differ little between the formats.
    if has_feature("native") or name == "gzip":
        check(name, *arguments)
    check(name + " offsets(%all_of_it)", *arguments,
          prologue=embed("all_of_it", pack("i32", [0, NONE]), "i32"))


texts = [b"", b"a", make_text(300), b"ab" * 700]
noise = rng.randbytes(5000)
long_text = make_text(3000 if has_feature("interpreter") else 70_000) + noise + bytes(9000)
bomb = bytes(CAPACITY + 1)

prose = make_prose(6000 if has_feature("interpreter") else 90_000)

check_both("deflate", inflate(-15),
           [deflate(text, -15, level, strategy) for text in texts[1:]
            for level, strategy in [(6, 0), (0, 0), (6, zlib.Z_FIXED), (6, zlib.Z_HUFFMAN_ONLY)]],
           [deflate(long_text, -15), deflate(noise, -15, 0), deflate(bomb, -15),
            deflate(bomb[1:], -15), deflate(prose, -15, memory=1)])
good = zlib.compress(texts[2])
check_both("zlib", inflate(15), [deflate(text, 15) for text in texts],
           [deflate(long_text, 15), deflate(prose, 15, memory=2)],
           {good[:-1]: (CUT, len(good) - 1), good[:2] + b"\7" + good[3:]: (DAMAGED, 2),
            flip(good, 1): (HEADER, 0), good + b"?": (TRAILING, len(good)),
            flip(good, len(good) - 1): (CHECKSUM, len(good) - 4),
            flip(good, len(good) - 1) + b"?": (CHECKSUM, len(good) - 4)})
good, short_blocks = gzip.compress(texts[2]), deflate(prose[:9000], 31, memory=1)
# Its second member reaches back into the first, from a block that starts a segment.
borrower = zlib.compressobj(wbits=-15, memLevel=1, zdict=prose[:2000])
borrowed = borrower.compress(prose[2000:6000].upper() + prose[:2000]) + borrower.flush()
check_both("gzip", inflate(31),
           [make_decorated_gzip(texts[2]), b"\0\0".join(map(gzip.compress, texts)) + bytes(9),
            short_blocks],
           [gzip.compress(long_text), short_blocks + good + short_blocks,
            *(deflate(prose, 31, level, memory=level) for level in range(1, 10)),
            # Stored blocks, which hold other blocks that are no part of the stream.
            deflate(short_blocks * 5, 31, 0), deflate(noise * 2 + short_blocks, 31, memory=1),
            deflate(prose + prose[:CAPACITY + 1 - len(prose)], 31, memory=1),
            gzip.compress(prose[:2000]) + good[:10] + borrowed + bytes(8)],
           {good[:5]: (CUT, 5), flip(good, 0): (HEADER, 0),
            **{good + good[:size]: (CUT, len(good) + size) for size in (1, 2, 3)},
            good + b"\x1f?": (TRAILING, len(good)), short_blocks[:-999]: (CUT, None),
            flip(good, len(good) - 8) + short_blocks[:-999]: (CHECKSUM, len(good) - 8),
            flip(good, len(good) - 4): (CHECKSUM, len(good) - 4)})

check("lz4 {block}", read_block, [make_block(text) for text in texts + [make_text(600)]],
      [make_block(long_text), make_block(bomb), b"\xf0" + b"\xff" * 9000]
      + [b"\x1fa\1\0" + extra + bytes([16 * last]) + b"z" * last
         for extra in (b"\7", b"\xff" * 4 + b"\0") for last in (0, 4, 5)])
good = make_frame(texts[2])
# Its match starts 8 bytes before the output.
reaching = b"\x10a\x09\0\x50abcde"
check("lz4", read_frames,
      [make_frame(texts[2]), make_frame(texts[3], has_sums=0), make_frame(noise[:40], 1),
       make_frame(b"") + struct.pack("<II3x", 0x184d2a57, 3) + make_frame(b"abc")],
      [make_frame(long_text), make_frame(long_text, 1, 0)],
      {good[:-1]: (CUT, len(good) - 1), flip(good, 0): (HEADER, 0),
       good + good[:3]: (CUT, len(good) + 3), wrap_block(b"\x60\x40", reaching): (DAMAGED, 11),
       wrap_block(b"\x61\x40" + b"dict", reaching): (HEADER, 15),
       wrap_block(b"\x68\x40" + bytes(8), b"\x30abc"): (CHECKSUM, 23),
       flip(good, len(good) - 1): (CHECKSUM, len(good) - 4)})
mixed = good + make_legacy_lz4(b"abc") + good
check("lz4", lambda text: (0, 603, b"abc".join([texts[2]] * 2)) if text == mixed
      else read_legacy(text),
      [make_legacy_lz4(texts[2], texts[3]) + make_legacy_lz4(texts[1])],
      [make_legacy_lz4(), make_legacy_lz4(long_text), mixed])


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

# More members than one dispatch checks, of which the last is wrong.
if has_feature("native") and not has_feature("interpreter"):
    member = gzip.compress(b"a")
    stream = member * 4096 + flip(member, len(member) - 8)
    got = run(None, ["status"], {"data": stream}, flags=["--op", "decompress.gzip"], exits=[3])
    expect("many members", unpack("i32", got["status"]), [CHECKSUM, len(stream) - 8])

# More steps than one dispatch takes, with a block that spans the break.
if not has_feature("interpreter"):
    data = b"".join(bytes([rng.randrange(9)]) * 70 for _ in range(9000))
    check_batch([zlib.compress(data)], [0, len(data)])
