# RUN: %python %s
# REQUIRES: whole-library
"""crypto.chacha20 against OpenSSL."""
import random
import subprocess

from harness import expect, pack, run

rng = random.Random(1)


def encrypt(data, key, nonce, counter, exits=(0,)):
    return run(None, ["bytes"], {"data": data, "key": key, "nonce": nonce}, exits=exits,
               params={"counter": counter}, flags=["--op", "crypto.chacha20"]).get("bytes")


key, nonce = rng.randbytes(32), rng.randbytes(12)
for size, counter in (0, 0), (64, 2**32 - 1), (256 * 64 + 1, 1):
    data, start = rng.randbytes(size), pack("i32", [counter]) + nonce
    expect(f"{size} bytes", encrypt(data, key, nonce, counter), subprocess.check_output(
        ["openssl", "enc", "-chacha20", "-K", key.hex(), "-iv", start.hex()], input=data))
encrypt(bytes(65), key, nonce, 2**32 - 1, exits=(1,))
encrypt(b"a", key[1:], nonce, 0, exits=(1,))
