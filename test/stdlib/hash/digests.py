# RUN: %python %s
# REQUIRES: whole-library
"""The hashes against OpenSSL, zlib, libxxhash and b3sum, or a model and published values."""
import ctypes
import functools
import hashlib
import hmac
import itertools
import random
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

from harness import expect, has_feature, pack, run

MASK, WIDE_MASK = 2**32 - 1, 2**64 - 1
rng = random.Random(1)
KEY, SEED = rng.randbytes(16), rng.getrandbits(32)
xxhash = ctypes.CDLL("libxxhash.so.0")
for function in xxhash.XXH64, xxhash.XXH3_64bits_withSeed:
    function.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64
    function.restype = ctypes.c_uint64


def rotate(x, count, width=32):
    return (x << count | x >> width - count) & (1 << width) - 1


def crc32c(data):
    crc = MASK
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82f63b78 * (crc & 1)
    return crc ^ MASK


def fnv1a(data):
    return functools.reduce(lambda h, byte: (h ^ byte) * 16777619 & MASK, data, 2166136261)


def murmur3(data, h=SEED):
    for at in range(0, len(data), 4):
        word = int.from_bytes(data[at:at + 4], "little")
        h ^= rotate(word * 0xcc9e2d51 & MASK, 15) * 0x1b873593 & MASK
        if at + 4 <= len(data):
            h = rotate(h, 13) * 5 + 0xe6546b64 & MASK
    h ^= len(data)
    for shift, factor in (16, 0x85ebca6b), (13, 0xc2b2ae35), (16, 1):
        h = (h ^ h >> shift) * factor & MASK
    return h


def siphash13(data, key=KEY):
    constants = struct.unpack(">4Q", b"somepseudorandomlygeneratedbytes")
    v = [x ^ y for x, y in zip(constants, struct.unpack("<2Q", key) * 2)]

    def mix():
        for a, b, count, turn in (0, 1, 13, 32), (2, 3, 16, 0), (0, 3, 21, 0), (2, 1, 17, 32):
            v[a] = v[a] + v[b] & WIDE_MASK
            v[a], v[b] = rotate(v[a], turn, 64), rotate(v[b], count, 64) ^ v[a]

    for word, in struct.iter_unpack("<Q", data + bytes(~len(data) % 8) + bytes([len(data) % 256])):
        v[3] ^= word
        mix()
        v[0] ^= word
    v[2] ^= 255
    for _ in range(3):
        mix()
    return v[0] ^ v[1] ^ v[2] ^ v[3]


def blake3(messages, *options):
    with tempfile.TemporaryDirectory() as folder:
        files = {message: Path(folder, str(index)) for index, message in enumerate(messages)}
        for message, file in files.items():
            file.write_bytes(message)
        lines = subprocess.check_output(["b3sum", "--no-names", *options, *files.values()],
                                        input=KEY * 2)
    digests = dict(zip(files, lines.decode().split()))
    return bytes.fromhex("".join(digests[message] for message in messages))


def hmac_blake3(long_key, messages):
    key = blake3([long_key]).ljust(64, b"\0")
    inner_pad, outer_pad = (bytes(byte ^ pad for byte in key) for pad in (0x36, 0x5c))
    inner = blake3([inner_pad + message for message in messages])
    return blake3([outer_pad + inner[at:at + 32] for at in range(0, len(inner), 32)])


def of_bytes(function):
    return lambda messages: b"".join(map(function, messages))


def of_numbers(type, function):
    return lambda messages: pack(type, map(function, messages))


python_hash = subprocess.check_output(["python3", "-c", "print(hash(b'0123456789') % 2**64)"],
                                      env={"PYTHONHASHSEED": "0"})
expect("the models", [crc32c(b"123456789"), fnv1a(b"foobar"), murmur3(b"Hello, world!", 1234),
                      siphash13(b"0123456789", bytes(16))],
       [0xe3069283, 0xbf9cf968, 0xfaf6cdb3, int(python_hash)])

BLOCKS = {"md5": 64, "sha1": 64, "sha256": 64, "sha384": 128, "sha512": 128, "sha3_256": 136,
          "sha3_512": 72, "ripemd160": 64, "blake2b": 128, "blake2s": 64, "sha224": 64}
# Each has its result's type, its block's size, its other operands and its oracle.
HASHES = {
    **{name: ("i8", block, "", of_bytes(lambda data, name=name: hashlib.new(name, data).digest()))
       for name, block in BLOCKS.items()},
    "blake3": ("i8", 1024, "", blake3),
    "crc32": ("i32", 1, "", of_numbers("i32", zlib.crc32)),
    "crc32c": ("i32", 1, "", of_numbers("i32", crc32c)),
    "adler32": ("i32", 1, "", of_numbers("i32", zlib.adler32)),
    "fnv1a32": ("i32", 32, "", of_numbers("i32", fnv1a)),
    "murmur3_32": ("i32", 32, "seed(%seed)", of_numbers("i32", murmur3)),
    "siphash13": ("i64", 32, ", %key", of_numbers("i64", siphash13)),
    "xxhash3_64": ("i64", 64, "seed(%wide)", of_numbers(
        "i64", lambda data: xxhash.XXH3_64bits_withSeed(data, len(data), SEED * 2**32 + 5))),
    "xxhash64": ("i64", 32, "seed(%wide)", of_numbers(
        "i64", lambda data: xxhash.XXH64(data, len(data), SEED * 2**32 + 5))),
}


def check_batch(name, data, offsets, inputs={}, oracle=None, **params):
    _, _, operands, oracle = HASHES.get(name, (0, 0, "", oracle))
    if "seed" in operands:
        params["seed"] = SEED if "%seed" in operands else SEED * 2**32 + 5
    inputs = {"data": data, **inputs, **({"key": KEY} if "key" in operands else {})}
    if offsets:
        inputs["offsets"] = pack("i32", offsets)
    messages = [data[start:end] for start, end in itertools.pairwise(offsets or [0, MASK])]
    got = run(None, ["hash"], inputs, params=params, flags=["--op", "hash." + name])["hash"]
    expect(f"{name} {params}", got, oracle(messages),
           lambda at: f"a message of {len(messages[at * len(messages) // len(got)])} bytes")


def check_pieces(name, counts, tail):
    """The same program takes each piece but the last, with the state of the one before."""
    type, block, operands, oracle = HASHES[name]
    pieces = [rng.randbytes(block * count) for count in counts] + [rng.randbytes(tail)]
    source = f"""
    !bytes = !vyre.buffer<i8>
    vyre.program @test(%a: !bytes, %b: !bytes, %c: !bytes, %key: !bytes, %seed: i32, %wide: i64)
        -> (hash: !vyre.buffer<{type}>) {{
      %first = vyre.hash.{name} %a {operands} {{partial}}
      %second = vyre.hash.{name} %b {operands} resume(%first) {{partial}}
      %hash = vyre.hash.{name} %c {operands} resume(%second)
      vyre.return %hash : !vyre.buffer<{type}>
    }}"""
    got = run(source, ["hash"], {**dict(zip("abc", pieces)), "key": KEY},
              params={"seed": SEED, "wide": SEED * 2**32 + 5})
    expect(f"{name} in pieces", got["hash"], oracle([b"".join(pieces)]))


lengths = [*range(20), *range(55, 58), *range(63, 74), 111, 112, 119, 120, *range(127, 138), 240,
           241, 256, 1023, 1024, 1025, 2048, 3073, 4096, 4097, 7169, 20_001]
offsets = list(itertools.accumulate(lengths, initial=0))
data = rng.randbytes(offsets[-1])
for name in list(HASHES)[:-1]:
    check_batch(name, data, offsets + [9, MASK][:2 * (name == "sha256")])

for name in "sha256", "blake2s", "xxhash3_64", "xxhash64":
    check_pieces(name, (17, 3), 241)
check_pieces("blake3", (3, 6), 2049)
check_pieces("crc32", (5, 300_001), 0)
check_pieces("adler32", (0, 300_001), 7)
for size in 0, 1024, 1025, 131 * 1024:
    check_batch("blake3", rng.randbytes(size), None)
check_batch("adler32", b"\xff" * 270_000, None)

CONTEXT = "a purpose " * 120
for cuts in offsets, None:
    check_batch("blake3_keyed", data, cuts, {"key": KEY * 2},
                lambda messages: blake3(messages, "--keyed"))
check_batch("blake3_derive_key", data[:3000], None, {"context": CONTEXT.encode()},
            lambda messages: blake3(messages, "--derive-key", CONTEXT))

# Two messages that overlap, each longer than a slice.
if not has_feature("interpreter"):
    check_batch("md5", rng.randbytes(2**21), [0, 2**21, 5, 2**21 - 3])
    # BLAKE3's stacks: in a slot, in the pool, and too many for the pool at once.
    check_batch("blake3", rng.randbytes(2**20 + 9000), [0, 2**20 + 9000, 5, 2**20 + 7])
    check_batch("blake3", rng.randbytes(2100), [0, 2100, 7, 2090] * 1500)

# A key is hashed first if it is longer than a block.
for (algorithm, block), excess in zip(BLOCKS.items(), itertools.cycle([0, -7, 1])):
    key = rng.randbytes(block + excess)
    # SwiftShader is slow to compile these, and has run each hash above.
    if has_feature("native") or has_feature("gpu") or algorithm in ("sha256", "blake2s"):
        check_batch("hmac", data, offsets[:40], {"key": key}, algorithm=algorithm,
                    oracle=of_bytes(lambda message: hmac.digest(key, message, algorithm)))
key = rng.randbytes(65)
check_batch("hmac", data, offsets, {"key": key}, algorithm="blake3",
            oracle=functools.partial(hmac_blake3, key))

for size, window in (3, 4), (9000, 48):
    got = run(None, ["hashes"], {"data": data[:size]}, params={"window": window},
              flags=["--op", "hash.rolling"])
    expect("rolling", got["hashes"], pack("i32", (
        functools.reduce(lambda h, byte: h * 257 + byte & MASK, data[at:at + window], 0)
        for at in range(size - window + 1))))
