"""Streams for the decompressors' tests, from the reference libraries, and mutations of them."""
import ctypes
import os
import random
import struct

from each import check_each

NUM_MUTATIONS = int(os.environ.get("VYRE_TEST_MUTATIONS", 60))
CAPACITY = 100_000
REFUSED = None, None, b""
rng = random.Random(1)
Size = ctypes.c_size_t


def make_text(size):
    words = [rng.randbytes(rng.randrange(1, 9)) for _ in range(40)] + [b"ab" * 50, b"z" * 9]
    return b"".join(rng.choices(words, k=size))[:size]


def make_prose(size):
    """Its bytes are skewed, and its matches are short and reach far."""
    words = [bytes(rng.choices(b"etaoinshrdlucmfwyp", range(18, 0, -1), k=rng.randrange(1, 12)))
             for _ in range(size // 30 + 1)]
    return b" ".join(rng.choices(words, k=size // 2))[:size]


def mutate(stream):
    stream, at = bytearray(stream), rng.randrange(len(stream))
    kind = rng.randrange(8)
    if kind < 5:
        stream[at] ^= 1 << rng.randrange(8)
    else:
        stream[at:at + 1 if kind < 7 else None] = rng.randbytes(2 * (kind == 5))
    return bytes(stream)


def flip(stream, at):
    return stream[:at] + bytes([stream[at] ^ 1]) + stream[at + 1:]


def spell(op, prologue=""):
    name, _, rest = op.partition(" ")
    return (f"{prologue}\n%bytes, %bounds, %status = "
            f"vyre.decompress.{name} %text capacity(%capacity) {rest}")


def embed(name, data, type="i8"):
    count = len(data) * 8 // int(type[1:])
    return f'%{name} = vyre.embed dense<"0x{data.hex()}"> : tensor<{count}x{type}>'


def check(op, model, small, large=(), faults={}, prologue="", capacity=CAPACITY,
          is_unclear=lambda stream, mutant, model: False):
    """Checks the streams, and mutations of the small ones.

    The libraries do not say where a fault is, so `faults` has some streams' codes and offsets.
    """
    mutants = [mutant for stream in rng.choices(small, k=NUM_MUTATIONS)
               if not is_unclear(stream, mutant := mutate(stream), model)]
    check_each(spell(op, prologue), [b"", *small, *mutants, *large, *faults],
               lambda text: (*faults[text], b"") if text in faults else model(text), capacity)


def make_legacy_lz4(*blocks):
    lz4, stream = ctypes.CDLL("liblz4.so.1"), struct.pack("<I", 0x184c2102)
    for data in blocks:
        out = ctypes.create_string_buffer(2 * len(data) + 99)
        size = lz4.LZ4_compress_default(data, out, len(data), len(out))
        stream += struct.pack("<I", size) + out[:size]
    return stream


def make_raw_snappy(data):
    out = ctypes.create_string_buffer(2 * len(data) + 99)
    size = Size(len(out))
    ctypes.CDLL("libsnappy.so.1").snappy_compress(data, Size(len(data)), out, ctypes.byref(size))
    return out[:size.value]


def mask_crc32c(data):
    crc = 2**32 - 1
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82f63b78 * (crc & 1)
    crc ^= 2**32 - 1
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xa282ead8) % 2**32)


def make_chunk(kind, contents):
    return struct.pack("<I", kind | len(contents) << 8) + contents


SNAPPY_IDENTIFIER = make_chunk(0xff, b"sNaPpY")


def make_framed_snappy(*parts):
    """A part that does not shrink is stored."""
    stream = SNAPPY_IDENTIFIER
    for data in parts:
        is_stored = len(raw := make_raw_snappy(data)) >= len(data)
        stream += make_chunk(is_stored, mask_crc32c(data) + (data if is_stored else raw))
    return stream


def make_zstd(*parts, dictionary=b"", level=3, has_sum=1, has_size=1, window_log=0, min_match=0):
    """One frame, in which each part ends a block."""
    zstd = ctypes.CDLL("libzstd.so.1")
    zstd.ZSTD_createCCtx.restype = ctypes.c_void_p
    context, total = ctypes.c_void_p(zstd.ZSTD_createCCtx()), sum(map(len, parts))
    for parameter in (100, level), (101, window_log), (105, min_match), (201, has_sum):
        zstd.ZSTD_CCtx_setParameter(context, *parameter)
    zstd.ZSTD_CCtx_setParameter(context, 200, has_size)
    zstd.ZSTD_CCtx_setPledgedSrcSize(context, Size(total))
    zstd.ZSTD_CCtx_loadDictionary(context, dictionary, Size(len(dictionary)))
    out, size = ctypes.create_string_buffer(2 * total + 999), Size()
    for number, data in enumerate(parts, 1):
        assert 0 == zstd.ZSTD_compressStream2_simpleArgs(
            context, out, Size(len(out)), ctypes.byref(size), data, Size(len(data)),
            ctypes.byref(Size()), 2 if number == len(parts) else 1)
    zstd.ZSTD_freeCCtx(context)
    return out[:size.value]
