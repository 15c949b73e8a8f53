# RUN: %python %s
"""decode.base64url against Python's base64 for the bytes, and a plain reader for the status."""
import base64
import itertools
import random

import harness

ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
SPACE, MARK, NO_LIMIT = b" \t\n\v\f\r", b"\xef\xbb\xbf", 2**32 - 1
DENSE_TILE, SPARSE_TILE = 8192, 16384
rng = random.Random(1)


def read(text, capacity, skips, canonical):
    """Gives the code, the detail and the bytes."""
    start = len(MARK) if skips and text.startswith(MARK) else 0
    kept = [at for at in range(start, len(text)) if not (skips and text[at] in SPACE)]
    data = list(itertools.takewhile(lambda at: text[at] != ord("="), kept))
    padding = kept[len(data):]
    for at in padding:
        if text[at] != ord("="):
            return 3, at, b""
    if padding and (len(kept) % 4 or (canonical and len(padding) > 3)):
        return 3, padding[0], b""
    if len(data) % 4 == 1:
        return 1, 0, b""
    for count, at in enumerate(data, 1):
        value = ALPHABET.find(text[at])
        if value < 0 or (canonical and count == len(data) and value % (1 << count * 6 % 8)):
            return 2, at, b""
        if count * 6 // 8 > capacity:
            return 5, 0, b""
    decoded = base64.urlsafe_b64decode(bytes(text[at] for at in data) + b"==")
    return 0, len(decoded), decoded


def check(cases, skips, canonical):
    """Decodes the texts of each (capacity, texts) in one run, which compiles the op once."""
    flags = ", ".join(["skip_whitespace"] * skips + ["canonical"] * canonical)
    source = f"""
    !bytes = !vyre.buffer<i8>
    !words = !vyre.buffer<i32>
    !rows = !vyre.buffer<vector<4xi32>>
    // A case's row is its offset, its length and two zeros.
    vyre.kernel private @fetch(%all: !bytes, %rows: !rows, %case: i32,
        %text: !vyre.buffer<i8, read_write>, %length: !vyre.buffer<i32, read_write>)
        workgroup_size(256) {{
      %i = vyre.global_id x
      %row = vyre.load %rows[%case] : !rows
      %fields:4 = vector.to_elements %row : vector<4xi32>
      %at = arith.addi %fields#0, %i : i32
      %byte = vyre.load %all[%at] : !bytes
      vyre.store %byte, %text[%i] : !vyre.buffer<i8, read_write>
      vyre.store %fields#1, %length[%i] : !vyre.buffer<i32, read_write>
    }}
    vyre.kernel private @record(%bytes: !bytes, %status: !words, %rows: !rows, %case: i32,
        %all: !vyre.buffer<i8, read_write>, %log: !vyre.buffer<vector<4xi32>, read_write>)
        workgroup_size(256) {{
      %i = vyre.global_id x
      %row = vyre.load %rows[%case] : !rows
      %first = vector.extract %row[0] : i32 from vector<4xi32>
      %n = vyre.length %bytes : !bytes
      %is_byte = arith.cmpi ult, %i, %n : i32
      vyre.if %is_byte {{
        %at = arith.addi %first, %i : i32
        %byte = vyre.load %bytes[%i] : !bytes
        vyre.store %byte, %all[%at] : !vyre.buffer<i8, read_write>
      }}
      %zero = arith.constant 0 : i32
      %is_first = arith.cmpi eq, %i, %zero : i32
      vyre.if %is_first {{
        %words:2 = vyre.load %status[%zero] : !words
        %entry = vector.from_elements %words#0, %words#1, %n, %zero : vector<4xi32>
        vyre.store %entry, %log[%case] : !vyre.buffer<vector<4xi32>, read_write>
      }}
    }}
    vyre.program @test(%all: !bytes, %rows: !rows, %longest: i64, %capacity: i32)
        -> (decoded: !bytes, log: !rows) {{
      %one = arith.constant 1 : i64
      %size = arith.constant 256 : i64
      %groups = arith.ceildivui %longest, %size : i64
      %cases = vyre.capacity %rows : !rows
      %blank = vyre.alloc_like %all : !bytes -> !bytes
      %empty = vyre.alloc_like %rows : !rows -> !rows
      %r:2 = vyre.repeat %trip to %cases carry(%decoded = %blank, %log = %empty)
          : !bytes, !rows {{
        %case = arith.trunci %trip : i64 to i32
        %room = vyre.alloc uninit %longest : !bytes
        %word = vyre.alloc uninit %one : !words
        %f:2 = vyre.dispatch @fetch[%groups](%all, %rows, %case, inout %room, inout %word)
            : !bytes, !rows, i32, !bytes, !words
        %text = vyre.set_length %f#0, %f#1 : !bytes
        %bytes, %status = vyre.decode.base64url %text capacity(%capacity) {{{flags}}}
        %next:2 = vyre.dispatch @record[%groups](%bytes, %status, %rows, %case, inout %decoded,
            inout %log) : !bytes, !words, !rows, i32, !bytes, !rows
        vyre.yield %next#0, %next#1 : !bytes, !rows
      }}
      vyre.return %r#0, %r#1 : !bytes, !rows
    }}"""
    for capacity, texts in cases:
        starts = list(itertools.accumulate(map(len, texts), initial=0))
        rows = [word for start, text in zip(starts, texts) for word in (start, len(text), 0, 0)]
        got = harness.run(source, ["decoded", "log"],
                          {"all": b"".join(texts), "rows": harness.pack("i32", rows)},
                          params={"longest": max(map(len, texts)), "capacity": capacity})
        log = zip(*[iter(harness.unpack("i32", got["log"]))] * 4)
        for text, start, (code, detail, length, _) in zip(texts, starts, log):
            label = f"{flags}: {len(text)} bytes, {text[:24]!r}...{text[-12:]!r}"
            *status, decoded = read(text, capacity, skips, canonical)
            harness.expect(label, [code, detail], status)
            harness.expect(label, got["decoded"][start:start + length], decoded)


def make_data(count):
    return bytes(rng.choices(ALPHABET, k=count))


def make_short():
    """Mostly well formed, so that single faults meet the rules of precedence."""
    text = bytearray(make_data(rng.randrange(14)))
    text += b"=" * rng.choice([0, -len(text) % 4, -len(text) % 4, rng.randrange(7)])
    for _ in range(rng.choice([0, 0, 1, 1, 3])):
        text.insert(rng.randint(0, len(text)), rng.choice(b"==+\0\xff" + SPACE))
    return rng.choice([b"", b"", b"", MARK]) + bytes(text)


def spread(text, gap):
    """Puts `gap()` white space before each character."""
    return b"".join(bytes(rng.choices(SPACE, k=gap())) + bytes([char]) for char in text)


def make_long():
    for tile in DENSE_TILE, SPARSE_TILE:
        yield from (make_data(tile + extra) for extra in (-2, -1, 0, 2, 4))
        yield make_data(tile - 2) + b"=" * 6
        yield make_data(tile - 1) + b"=A"
        yield make_data(tile) + b"*" + make_data(tile) + b"**"
    for shift in range(4):
        yield b" " * shift + spread(make_data(SPARSE_TILE), lambda: rng.randrange(3))
        yield make_data(4 + shift) + b"\n" * 2 * SPARSE_TILE + make_data(7 - shift)
    yield MARK + spread(make_data(30), lambda: rng.randrange(2000)) + b"=" + b"\n" * 999 + b"="
    yield b"QQ=" + b" " * SPARSE_TILE * 2 + b"Q"
    yield b"=" * SPARSE_TILE * 2
    yield b" " * SPARSE_TILE * 2


def check_file(text, **params):
    """Runs the op as the command line does."""
    got = harness.run(None, ["bytes", "status"], {"text": text}, params=params,
                      flags=["--op", "decode.base64url"], exits=(0, 3))
    return harness.unpack("i32", got["status"]), got.get("bytes")


long_texts = list(make_long())
for skips in False, True:
    # The last bytes differ if padding spills into bits that are not 0.
    short = [b"", MARK, b"QUJ=", b"Q_==", b"QUJD===="] + [make_short() for _ in range(120)]
    check([(NO_LIMIT, short), (4, short), (NO_LIMIT, long_texts)], skips, canonical=False)
    check([(NO_LIMIT, short), (4, short)], skips, canonical=True)

# Past one block of the index, which has 256 tiles.
data = rng.randbytes(SPARSE_TILE * 200)
wrapped = base64.encodebytes(data).translate(bytes.maketrans(b"+/", b"-_"))
harness.expect("wrapped", check_file(wrapped), ([0, len(data)], data))
at = len(wrapped) - 100
broken = wrapped[:at] + b"****" + wrapped[at:]
before = len(wrapped[:at].replace(b"\n", b"")) * 6 // 8
harness.expect("room up to the fault", check_file(broken, capacity=before), ([2, at], None))
harness.expect("one byte less", check_file(broken, capacity=before - 1), ([5, 0], None))
harness.expect("empty", check_file(b""), ([0, 0], b""))
