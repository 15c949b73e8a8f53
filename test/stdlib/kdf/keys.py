# RUN: %python %s
# REQUIRES: whole-library
"""Key derivation against OpenSSL, libargon2 and the RFCs' values."""
import ctypes
import hashlib
import random
import subprocess

from harness import bound, expect, has_feature, pack, run

rng = random.Random(1)
# SwiftShader is slow to compile each hash, and the interpreter to run them.
IS_THOROUGH = has_feature("native") and not has_feature("interpreter")
libargon2 = ctypes.CDLL("libargon2.so.1")


def derive(op, inputs, **params):
    """An input is bytes that all items share, or a list with each item's."""
    given = {}
    for name, data in inputs.items():
        given[name] = b"".join(data) if isinstance(data, list) else data
        if isinstance(data, list):
            given[name + "_offsets"] = pack("i32", bound(data))
    return run(None, ["bytes"], given, params=params, flags=["--op", "kdf." + op])["bytes"]


def check(op, oracle, inputs, **params):
    count = min((len(data) for data in inputs.values() if isinstance(data, list)), default=1)
    items = [{name: data[i] if isinstance(data, list) else data for name, data in inputs.items()}
             for i in range(count)]
    expect(f"{op} {params}", derive(op, inputs, **params),
           b"".join(oracle(**item, **params) for item in items))


def hkdf(key, salt=b"", info=b"", algorithm="sha256", length=32):
    options = {"digest": algorithm, "hexkey": key.hex(), "hexsalt": salt.hex(),
               "hexinfo": info.hex()}
    return subprocess.check_output(
        ["openssl", "kdf", "-binary", "-keylen", str(length),
         *(word for name, value in options.items() if value
           for word in ("-kdfopt", f"{name}:{value}")), "HKDF"])


def pbkdf2(password, salt, iterations, algorithm="sha256", length=None):
    return hashlib.pbkdf2_hmac(algorithm, password, salt, iterations, length)


def argon2id(password, salt, memory, passes, lanes, length, **_):
    tag, size = ctypes.create_string_buffer(length), ctypes.c_size_t
    assert libargon2.argon2id_hash_raw(passes, memory, lanes, password, size(len(password)), salt,
                                       size(len(salt)), tag, size(length)) == 0
    return tag.raw


def make(*lengths):
    return [rng.randbytes(length) for length in lengths]


# The first case of RFC 5869, the third of RFC 6070, and section 5.3 of RFC 9106.
expect("RFC 5869", derive("hkdf", {"key": b"\x0b" * 22, "salt": bytes(range(13)),
                                   "info": bytes(range(0xf0, 0xfa))}, length=42).hex(),
       "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865")
if IS_THOROUGH:
    expect("RFC 6070", derive("pbkdf2", {"password": b"password", "salt": b"salt"},
                              algorithm="sha1", iterations=4096).hex(),
           "4b007901b765489abead49d926f721d065a429c1")
expect("RFC 9106", derive("argon2id", {"password": b"\1" * 32, "salt": b"\2" * 16,
                                       "secret": b"\3" * 8, "associated": b"\4" * 12},
                          memory=32).hex(),
       "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659")

# Either side of a block, and of where the padding needs another.
LENGTHS = 0, 1, 51, 52, 55, 56, 63, 64, 65, 107, 108, 111, 112, 127, 128, 129, 300
for algorithm in ["sha256", *["sha1", "sha224", "sha384", "sha512"] * IS_THOROUGH]:
    check("pbkdf2", pbkdf2, {"password": make(*LENGTHS), "salt": make(*LENGTHS[::-1])},
          algorithm=algorithm, iterations=3, length=70)
for algorithm in ["sha256", *["sha1", "sha512"] * IS_THOROUGH]:
    check("hkdf", hkdf, {"key": make(*LENGTHS[1:], 9), "salt": make(*LENGTHS),
                         "info": make(*LENGTHS[::-1])}, algorithm=algorithm, length=65)
if not IS_THOROUGH:
    raise SystemExit

check("hkdf", hkdf, {"key": b"key", "info": make(0, 5)}, length=255 * 32)
expect("no bytes", derive("hkdf", {"key": b"key", "info": make(0, 5)}, length=0), b"")
expect("no items", derive("hkdf", {"key": b"key", "info": []}, length=9), b"")
# More items than a workgroup has, and more blocks and iterations than a dispatch takes.
check("pbkdf2", pbkdf2, {"password": make(*range(130), 300_000), "salt": b"shared"}, iterations=1)
check("pbkdf2", pbkdf2, {"password": make(8, 0), "salt": b""}, iterations=4098)

batch = {"password": make(0, 1, 71, 72, 73, 200), "salt": make(8, 16, 16, 16, 16, 130)}
for memory, passes, lanes, length in (8, 1, 1, 4), (67, 2, 3, 64), (1100, 2, 2, 65), (40, 3, 5, 97):
    check("argon2id", argon2id, batch, memory=memory, passes=passes, lanes=lanes, length=length,
          batch_memory=4 * memory)
# A segment that takes two dispatches.
check("argon2id", argon2id, {"password": [b"one"], "salt": [bytes(16)]}, memory=4 * 4100,
      passes=1, lanes=1, length=32, batch_memory=0)
