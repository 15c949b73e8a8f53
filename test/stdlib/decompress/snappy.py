# RUN: %python %s
# REQUIRES: whole-library
"""decompress.snappy against libsnappy, and a reader of the framing format around it."""
import ctypes
import struct

from compressed import (CAPACITY, REFUSED, SNAPPY_IDENTIFIER, Size, check, flip, make_chunk,
                        make_framed_snappy, make_prose, make_raw_snappy, make_text, mask_crc32c,
                        rng)
from harness import has_feature

snappy = ctypes.CDLL("libsnappy.so.1")


def read_raw(stream, most):
    out, size = ctypes.create_string_buffer(most), Size(most)
    failed = snappy.snappy_uncompress(stream, Size(len(stream)), out, ctypes.byref(size))
    return None if failed else out[:size.value]


def read_framed(stream):
    data = b""
    while stream:
        size = int.from_bytes(stream[1:4], "little")
        kind, contents = stream[0], stream[4:4 + size]
        if len(stream) < 4 + size or 1 < kind < 0x80 or (kind == 0xff and contents != b"sNaPpY"):
            return None
        if kind <= 1:
            part = contents[4:] if kind else read_raw(contents[4:], 65536)
            if part is None or len(part) > 65536 or mask_crc32c(part) != contents[:4]:
                return None
            data += part
        stream = stream[4 + size:]
    return data


def model(stream):
    is_framed = stream.startswith(SNAPPY_IDENTIFIER)
    data = read_framed(stream) if is_framed else read_raw(stream, CAPACITY)
    return REFUSED if data is None or len(data) > CAPACITY else (0, len(data), data)


texts = [b"", b"a", make_text(300), b"ab" * 700, make_prose(900), rng.randbytes(70)]
long_text = make_prose(2000 if has_feature("interpreter") else 60_000) + rng.randbytes(5000)
# libsnappy writes neither a length of three or four bytes, nor a distance of four.
wide = b"\x0a\xf8\2\0\0abc\xfc\1\0\0\0de" + struct.pack("<BI", 4 << 2 | 3, 4)
padded = make_framed_snappy(texts[2]) + make_chunk(0xfe, bytes(9)) + make_chunk(0x80, b"")
raw, framed = make_raw_snappy(texts[2]), make_framed_snappy(texts[2])
assert model(wide)[2] == b"abcdebcdeb"
check("snappy", model,
      [*map(make_raw_snappy, texts), wide, make_framed_snappy(*texts), padded + framed],
      [make_raw_snappy(long_text), make_framed_snappy(long_text, texts[3]), SNAPPY_IDENTIFIER,
       *(make_raw_snappy(rng.randbytes(size) + bytes(9)) for size in (59, 60, 61, 255, 256, 257)),
       make_raw_snappy(bytes(CAPACITY)), make_framed_snappy(bytes(65537))],
      {raw[:-1]: (1, len(raw) - 1), raw + b"?": (6, len(raw)), b"\5\0a\1\2": (2, 3),
       make_raw_snappy(bytes(CAPACITY + 1)): (5, 0), framed[:-1]: (1, len(framed) - 1),
       flip(framed, 14): (4, 14), framed + make_chunk(2, b""): (3, len(framed))})
