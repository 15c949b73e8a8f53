# RUN: %python %s
# REQUIRES: whole-library
"""base64, base32 and hex against Python's base64 for the bytes, and a reader for the status."""
import base64
import itertools
import math
import random

import harness
from each import check_each

LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SPACE, MARK, NO_LIMIT = b" \t\n\v\f\r", b"\xef\xbb\xbf", 2**32 - 1
DENSE_TILE, SPARSE_TILE = 8192, 16384
rng = random.Random(1)


class Alphabet:
    def __init__(self, name, digits, encode, decode):
        self.name, self.digits, self.encode, self.decode = name, digits, encode, decode
        self.bits = len(digits).bit_length() - 1
        self.group = 8 // math.gcd(self.bits, 8)

    def find_faults(self, text, data, padding, capacity, canonical):
        """Gives the first fault, if any, of the digits, of their number and of the padding."""
        def of_digits():
            for count, at in enumerate(data, 1):
                value, stray = self.digits.find(text[at]), count * self.bits % 8
                if value < 0 or (canonical and count == len(data) and stray < self.bits
                                 and value % (1 << stray)):
                    yield 2, at
                if count * self.bits // 8 > capacity:
                    yield 5, 0

        length = [(1, 0 if self.name == "base64url" else data[-1])
                  for _ in range(len(data) * self.bits % 8 >= self.bits)]
        pads = [(3, at) for at in padding if text[at] != ord("=")]
        if padding and ((len(data) + len(padding)) % self.group
                        or (canonical and len(padding) >= self.group)):
            pads.append((3, padding[0]))
        return of_digits(), length, pads

    def read(self, text, capacity, skips, canonical):
        start = len(MARK) if skips and text.startswith(MARK) else 0
        text = text.upper() if self.bits < 6 else text
        kept = [at for at in range(start, len(text)) if not (skips and text[at] in SPACE)]
        data = list(itertools.takewhile(lambda at: text[at] != ord("=") or self.bits == 4, kept))
        faults = self.find_faults(text, data, kept[len(data):], capacity, canonical)
        for fault in itertools.chain(*faults[::-1 if self.name == "base64url" else 1]):
            return *fault, b""
        decoded = self.decode(bytes(text[at] for at in data) + b"=" * (-len(data) % self.group))
        return 0, len(decoded), decoded

    def read_joined(self, text, capacity, skips):
        """Reads each part that ends in a padded group as a text of its own."""
        start = len(MARK) if skips and text.startswith(MARK) else 0
        kept = [at for at in range(start, len(text)) if not (skips and text[at] in SPACE)]
        borders = zip(kept[self.group - 1::self.group], kept[self.group::self.group])
        cuts = [first for last, first in borders if text[last] == ord("=")]
        symbols = bytes(text[at] for at in kept)
        cuts = cuts if b"=" in symbols.rstrip(b"=") else []
        decoded = b""
        for begin, end in itertools.pairwise([0, *cuts, len(text)]):
            code, detail, data = self.read(text[begin:end], capacity - len(decoded), skips, False)
            if code:
                return code, 0 if code == 5 else begin + detail, b""
            decoded += data
        return 0, len(decoded), decoded

    def check(self, texts, skips, canonical=False, capacity=NO_LIMIT):
        flags = ", ".join(["skip_whitespace"] * skips + ["canonical"] * canonical)
        op = f"%bytes, %status = vyre.decode.{self.name} %text capacity(%capacity) {{{flags}}}"
        if self.name in ("base64", "base32") and not canonical:
            check_each(op, texts, lambda text: self.read_joined(text, capacity, skips), capacity)
        else:
            check_each(op, texts, lambda text: self.read(text, capacity, skips, canonical),
                       capacity)

    def make_joined(self, count):
        return b"".join(self.encode(rng.randbytes(rng.randrange(9))) for _ in range(count))

    def make_data(self, count):
        return bytes(rng.choices(self.digits + self.digits.lower() * (self.bits < 6), k=count))

    def make_short(self):
        """Mostly well formed, so that single faults meet the rules of precedence."""
        text = bytearray(self.make_data(rng.randrange(18)))
        text += b"=" * rng.choice([0, -len(text) % self.group, 0, rng.randrange(11)])
        for _ in range(rng.choice([0, 0, 1, 1, 3])):
            text.insert(rng.randint(0, len(text)), rng.choice(b"==*\0\xff" + SPACE))
        return rng.choice([b"", b"", b"", MARK]) + bytes(text)

    def make_dense(self):
        yield from (self.make_data(DENSE_TILE + extra) for extra in (-4, -1, 0, 2))
        yield self.make_data(DENSE_TILE - 1) + b"=A"
        yield self.make_data(DENSE_TILE) + b"*" + self.make_data(DENSE_TILE) + b"***"

    def make_sparse(self):
        yield from (self.make_data(SPARSE_TILE + extra) for extra in (-4, 2))
        for shift in range(self.group):
            yield self.make_data(shift) + b" " * (SPARSE_TILE - 9) + self.make_data(24 - shift)
        yield spread(self.make_data(SPARSE_TILE), lambda: rng.randrange(3))
        yield MARK + spread(self.make_data(16), lambda: rng.choice([0, 9, SPARSE_TILE // 2]))
        yield b"AA=" + b" " * SPARSE_TILE + b"A"
        yield b"=" * (SPARSE_TILE + 8)


def spread(text, gap):
    """Puts `gap()` white space before each character."""
    return b"".join(bytes(rng.choices(SPACE, k=gap())) + bytes([char]) for char in text)


def check_file(text, **params):
    """Runs the op as the command line does."""
    got = harness.run(None, ["bytes", "status"], {"text": text}, params=params,
                      flags=["--op", "decode.base64url"], exits=(0, 3))
    return harness.unpack("i32", got["status"]), got.get("bytes")


COMMON = LETTERS + LETTERS.lower() + b"0123456789"
for alphabet in (
        Alphabet("base64url", COMMON + b"-_", base64.urlsafe_b64encode, base64.urlsafe_b64decode),
        Alphabet("base64", COMMON + b"+/", base64.b64encode, base64.b64decode),
        Alphabet("base32", LETTERS + b"234567", base64.b32encode, base64.b32decode),
        Alphabet("hex", b"0123456789ABCDEF", lambda data: data.hex().encode(), base64.b16decode)):
    check_each(f"%bytes = vyre.encode.{alphabet.name} %text",
               [rng.randbytes(size) for size in [*range(22), 2048 * alphabet.bits + 1, 30_000]],
               lambda data: (0, 0, alphabet.encode(data)))
    # The last bytes differ if padding spills into bits that are not 0.
    short = [b"", MARK, b"AA7=", b"A7==", b"AAAA===="] + [alphabet.make_short() for _ in range(70)]
    alphabet.check(short, skips=alphabet.name == "base64", canonical=True, capacity=4)
    if alphabet.name != "base64":
        alphabet.check(short + list(alphabet.make_dense()), skips=False)
        alphabet.check(short[:30] + list(alphabet.make_sparse()), skips=True)
    if alphabet.name in ("base64", "base32"):
        joined = [alphabet.make_joined(2) + alphabet.make_short().removeprefix(MARK)
                  for _ in range(60)]
        # Either side of the tail that a workgroup reads to decide whether to count.
        joined += [alphabet.encode(b"a") + b" " * gap + tail for gap in range(20, 34)
                   for tail in (b"", b"AA")]
        long = alphabet.make_joined(3000)
        alphabet.check(joined + [long], skips=False, capacity=9)
        alphabet.check(joined + [long, MARK + spread(long[:999], lambda: rng.choice([0, 0, 1, 99])),
                                 long + b"*" + long], skips=True)
check_each("%bytes = vyre.encode.base32 %text {unpadded}", [b"a", b"abcdefg"],
           lambda data: (0, 0, base64.b32encode(data).rstrip(b"=")))
check_each("%bytes = vyre.encode.hex %text {uppercase}", [b"\xab\x0f"],
           lambda data: (0, 0, base64.b16encode(data)))

# Past one block of the index, which has 256 tiles.
if not harness.has_feature("interpreter"):
    data = rng.randbytes(SPARSE_TILE * 200)
    wrapped = base64.encodebytes(data).translate(bytes.maketrans(b"+/", b"-_"))
    harness.expect("wrapped", check_file(wrapped), ([0, len(data)], data))
    at = len(wrapped) - 100
    broken = wrapped[:at] + b"****" + wrapped[at:]
    before = len(wrapped[:at].replace(b"\n", b"")) * 6 // 8
    harness.expect("room up to the fault", check_file(broken, capacity=before), ([2, at], None))
    harness.expect("one byte less", check_file(broken, capacity=before - 1), ([5, 0], None))
