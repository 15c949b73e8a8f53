# RUN: %python %s %t
# REQUIRES: whole-library
"""Compressed streams in many pieces, against zlib and what the reference libraries were given."""
import ctypes
import gzip
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

from compressed import (Size, flip, make_framed_snappy, make_legacy_lz4, make_prose,
                        make_raw_snappy, make_zstd, rng)
from harness import expect, has_feature, pack, run, unpack

status_file, dictionary_file = Path(sys.argv[1] + ".status"), Path(sys.argv[1] + ".dictionary")
SCALE = 1 if has_feature("interpreter") else 10
# Each format takes a CPU driver seconds to compile, and the others go the way of gzip or zstd.
IS_THOROUGH = any(map(has_feature, ["interpreter", "gpu"])) or "VYRE_TEST_MUTATIONS" in os.environ


def decompress(name, stream, *flags):
    done = subprocess.run(["run-validated.sh", "--op", "decompress." + name, "--piece-size", "1500",
                           "--output", f"status=@{status_file}", *flags],
                          input=stream, capture_output=True)
    assert done.returncode in (0, 3), done.stderr
    return unpack("i32", status_file.read_bytes()), done.stdout, done.stderr.decode()


def check(name, stream, data, *flags):
    status, output, _ = decompress(name, stream, *flags)
    expect(f"{name}: the status", status, [0, len(data)])
    expect(name, output, data)


def check_fault(name, stream, data, code, offset):
    """The pieces before the one with the fault have been written."""
    status, output, message = decompress(name, stream)
    expect(f"{name}: the status", status, [code, offset])
    assert f"decompress.{name}: " in message and f"at offset {offset}" in message, message
    assert output and data.startswith(output), len(output)


def deflate(data, bits, *options):
    stream = zlib.compressobj(6, zlib.DEFLATED, bits, *options)
    return stream.compress(data) + stream.flush()


def make_lz4(data):
    """Linked blocks of 64 KiB, with the content's size and checksum."""
    lz4, out = ctypes.CDLL("liblz4.so.1"), ctypes.create_string_buffer(2 * len(data) + 99)
    options = struct.pack("<4IQ8I", 4, 0, 1, 0, len(data), *[0] * 8)
    return out[:lz4.LZ4F_compressFrame(out, Size(len(out)), data, Size(len(data)), options)]


prose = make_prose(6000 * SCALE)
# Now the input runs out first, and now the room.
text = prose + bytes(9000 * SCALE) + rng.randbytes(500 * SCALE) + prose[:999]
parts = [text[at:at + 1999] for at in range(0, len(text), 1999)]
skippable = struct.pack("<II", 0x184d2a50, 4000) + bytes(4000)

members = deflate(text, 31) + bytes(3000) + deflate(prose, 31, 1) + gzip.compress(b"abc") * 99
check("gzip", members, text + prose + b"abc" * 99)
frame = make_zstd(*parts, window_log=12, level=19)
check("zstd", frame + skippable + make_zstd(prose), text + prose)
if not IS_THOROUGH:
    raise SystemExit

stream = deflate(text, 31)
check_fault("gzip", stream[:-9], text, 1, len(stream) - 9)
check_fault("gzip", flip(stream, len(stream) - 8), text, 4, len(stream) - 8)
check_fault("gzip", stream + bytes(2000) + b"junk", text, 6, len(stream) + 2000)
check("gzip", gzip.compress(bytes(200_000)), bytes(200_000))
check("gzip", gzip.compress(text, 0), text)
check("zlib", deflate(text, 15), text)
check("deflate", deflate(text, -15, 9, zlib.Z_FIXED), text)

check_fault("zstd", frame[:-9], text, 1, len(frame) - 9)
check_fault("zstd", flip(frame, len(frame) - 1), text, 4, len(frame) - 4)


def decode_piece(data, state):
    return run(None, ["state", "status"], {"data": data, "resume": state},
               params={"format": "zstd", "capacity": 1 << 13, "more": 1},
               flags=["--op", "decompress.piece"], exits=(0, 3))


# A damaged state that claims to be within a block is refused. Its fourth word is the phase.
paused = decode_piece(frame[:900], b"")
_, taken = unpack("i32", paused["status"])
for phase in range(3, 13):
    damaged = paused["state"][:12] + pack("i32", [phase]) + paused["state"][16:]
    expect(f"phase {phase}", unpack("i32", decode_piece(frame[taken:], damaged)["status"]), [2, 0])

dictionary_file.write_bytes(prose[:5000])
check("zstd", make_zstd(*parts, dictionary=prose[:5000]), text,
      "--input", f"dictionary=@{dictionary_file}")

check("lz4", make_lz4(text * 5) + skippable + make_legacy_lz4(*parts[:3]), text * 5 + text[:5997])
check("snappy", make_framed_snappy(*parts), text)
check("snappy", make_raw_snappy(text), text)

counted = subprocess.run(["run-validated.sh", "--op", "match.substring", "--param", "pattern=eta",
                          "--count", "--piece-size", "1500"],
                         input=make_zstd(*(part.replace(b" ", b"\n") for part in parts[:25])),
                         capture_output=True)
expect("lines", counted.stdout,
       b"%d\n" % sum(b"eta" in word for word in b"".join(parts[:25]).split(b" ")))
