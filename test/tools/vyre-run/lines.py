# RUN: env VK_DRIVER_FILES=%caching-driver python3 %s
"""--lines and --count print and exit as GNU grep does."""
import bz2
import gzip
import lzma
import os
import random
import subprocess
from pathlib import Path

from compressed import make_framed_snappy, make_legacy_lz4, make_zstd
from shell import save

os.environ["LC_ALL"] = "C"
# A driver takes a while to compile each new pattern, and the interpreter to run a long text.
INTERPRETER = ["--device", "interpreter"]
SMALL_PIECES = ["--piece-size", "200"]


def run(*command, stdin=b"", **environment):
    done = subprocess.run(command, input=stdin, capture_output=True,
                          env={**os.environ, **environment})
    return done.returncode, done.stdout, done.stderr


def get_command(pattern, op="regex"):
    port = "pattern" if op == "substring" else "patterns"
    return "vyre-run", "--op", f"match.{op}", "--param", f"{port}={pattern}"


def search(pattern, *arguments, op="regex", **more):
    return run(*get_command(pattern, op), *arguments, **more)


def agrees(pattern, *paths, flags=(), op="regex", grep=None, counts=False, stdin=b""):
    """`grep` is how grep spells the search, where that differs."""
    ours = search(pattern, "--count" if counts else "--lines", *flags, *paths, op=op, stdin=stdin)
    theirs = run("grep", "-c" if counts else "-Hn", *(grep or ["-E", pattern]), *paths, stdin=stdin)
    assert ours[:2] == theirs[:2] and bool(ours[2]) == bool(theirs[2]), (pattern, ours, theirs)
    return ours


def fails(outcome, phrase, printed=b""):
    assert outcome[:2] == (2, printed) and phrase.encode() in outcome[2], outcome


def make_text(num_lines, lengths=(0, 0, 1, 2, 3, 5, 9, 30)):
    return "".join("".join(random.choices("aabbc \t", k=random.choice(lengths))) + "\n"
                   for _ in range(num_lines))


random.seed(1)
save("short", make_text(40))
save("unended", "b\n\nab")
save("empty", "")
small = ["unended", "short", "empty", "unended"]

# A match lies within a line, and may be empty.
for pattern in "^$", "x*", r"a[^c]b|b\s+a$", r"\bb\b", "x":
    agrees(pattern, *small, flags=INTERPRETER)
agrees(r"\Aa(?s:.*)b\z", *small, flags=INTERPRETER, grep=["^a.*b$"])
agrees("AB", *small, op="substring", flags=[*INTERPRETER, "--param", "ignore_case=true"],
       grep=["-Fi", "AB"])
agrees("ab\nb\nc c", *small, op="aho_corasick", flags=INTERPRETER)
agrees("a*b\n{,c}", *small, op="glob", flags=INTERPRETER, grep=["-Ex", "a.*b|c?"])
# Each of these needs an automaton of its own, and both give most lines.
save("twice", "a" * 13 + "b" * 13 + "\n" + "ab" * 150 + "\nc\n" + ("ab" * 8 + "\n") * 3)
agrees("a.{11}\nb.{11}", "twice", flags=[*SMALL_PIECES, *INTERPRETER])

# Pieces end anywhere, and some lines take several.
PATTERN = "^a.*c$|b b b|^$"
files = [f"f{number:02}" for number in range(30)]
for path in files:
    text = make_text(random.randrange(20), (0, 1, 5, 9, 30, 30, 199, 200, 401))
    save(path, text[:-1] if random.randrange(2) else text)
for counts in False, True:
    agrees(PATTERN, *files, flags=SMALL_PIECES, counts=counts)
    agrees(PATTERN, "short", "absent", "-", *files, counts=counts, stdin=b"c\nabc")
    agrees(PATTERN, counts=counts, stdin=b"\n" * 10000)
agrees(PATTERN, "unended", "unended", flags=["--piece-size", "1"])
save("long", "c\na" + "b" * 3_000_000 + "c\n\n")
agrees(PATTERN, "long", flags=["--piece-size", "1500000"])
fails(search(PATTERN, "--lines", "long", "--piece-size", "1500000", TMPDIR="absent"),
      "line 2 is too long for memory")

# Output is written on a thread, which has 128 blocks of up to 4,096 lines.
save("dense", "".join(f"a{number:012}c\n" for number in range(600_000)))
agrees(PATTERN, "dense", "short")
with open("/dev/full", "wb") as output:
    done = subprocess.run([*get_command(PATTERN), "--lines", "dense"], stdout=output,
                          stderr=subprocess.PIPE)
fails((done.returncode, b"", done.stderr), "cannot write to standard output")

# The carriage return of a CRLF is printed but not matched, and the byte-order mark is neither.
save("windows", "\ufeffac\r\n\r\nac\r\r\na\rc\r\nb\r\na" + "b" * 197 + "c\r\nac\r")
for flags in [], SMALL_PIECES:
    assert search(PATTERN, "--lines", "windows", *flags) == (
        0, b"windows:1:ac\r\nwindows:2:\r\nwindows:4:a\rc\r\nwindows:6:a" + b"b" * 197
        + b"c\r\nwindows:7:ac\r\n", b"")

# Binary files.
save("binary", "ac\nb\0ac\0b\n")
save("late", "ac\n" + "b\n" * 100_000 + "\0ac\n")
save("missed", "b\0b")
assert agrees(PATTERN, "binary", "missed", "late")[2] == (
    b"vyre-run: binary: binary file matches\nvyre-run: late: binary file matches\n")
agrees(PATTERN, "binary", "missed", counts=True)

# Folders.
os.makedirs("tree/b/empty")
for path in "tree/c", "tree/b/z", "tree/.a", "tree/b.txt":
    save(path, "ac\n")
os.mkfifo("tree/fifo")
os.symlink("c", "tree/link")
os.symlink("..", "tree/b/up")
os.symlink("tree", "named")
for path, name in ("tree/", "tree"), ("named", "named"):
    wanted = "".join(f"{name}/{file}:1\n" for file in (".a", "b/z", "b.txt", "c"))
    assert search(PATTERN, "--count", path) == (0, wanted.encode(), b"")
with open("tree/out", "wb") as output:
    done = subprocess.run([*get_command(PATTERN), "--lines", "tree"], stdout=output,
                          stderr=subprocess.PIPE)
fails((done.returncode, b"", done.stderr), "'tree/out': it is also the output")

# A line comes out while its pipe is still open, and so does an earlier file's.
with subprocess.Popen([*get_command(PATTERN), "--lines", "tree/c", "-"], bufsize=0,
                      stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
    assert process.stdin and process.stdout
    assert process.stdout.readline() == b"tree/c:1:ac\n"
    for sent, wanted_line in (b"abc\na", b"1:abc\n"), (b"c\n", b"2:ac\n"):
        process.stdin.write(sent)
        assert process.stdout.readline() == b"(standard input):" + wanted_line
assert process.returncode == 0

# Compressed files, and those whose text cannot be searched.
packed = gzip.compress(b"\xef\xbb\xbfac\nb") + gzip.compress(b"\nabc")
save("gz", packed)
save("lz4", bytes.fromhex("04224d1860408205000080") + b"b\nac\n" + bytes(4))
assert search(PATTERN, "--lines", "tree/c", "gz", "lz4", "-", *INTERPRETER, stdin=packed) == (
    0, b"tree/c:1:ac\ngz:1:ac\ngz:3:abc\nlz4:2:ac\n(standard input):1:ac\n(standard input):3:abc\n",
    b"")
for path, contents in {"zstd": make_zstd(b"b\nac"), "legacy": make_legacy_lz4(b"b\nac"),
                       "snappy": make_framed_snappy(b"b\nac")}.items():
    save(path, contents)
    assert search(PATTERN, "--lines", path, *INTERPRETER) == (0, path.encode() + b":2:ac\n", b"")
# Inflated text is searched on the device, but for the lines that cross from piece to piece.
joined = b"".join(Path(path).read_bytes() for path in files)
for pattern, text, flags in [
        (PATTERN, joined + b"a" * 3000 + b"c\n" + joined, SMALL_PIECES),
        ("^$", b"\n" * 300_000, []),
        (PATTERN, b"b\n" * 40 + b"ac\n" + b"b\n" * 100_000 + b"ac\nb\0ac\0b\n", []),
        ("a.{11}\nb.{11}", Path("twice").read_bytes() * 3, INTERPRETER)]:
    save("plain", text)
    for mode in "--lines", "--count":
        theirs = run("grep", "-E", "-Hn" if mode == "--lines" else "-c", pattern, "plain")
        ours = search(pattern, mode, *flags, stdin=gzip.compress(text))
        assert ours[0] == 0 and bool(ours[2]) == bool(theirs[2]), (pattern, mode, ours[2])
        assert ours[1].replace(b"(standard input)", b"plain") == theirs[1], (pattern, mode)
# One run may give more lines than the device has room for results.
save("zeros", make_zstd(b"ac\n" + bytes(110_000_000) + b"ac\n", has_sum=0))
assert search("ac", "--count", "zeros", op="substring") == (0, b"2\n", b"")
# Small compressed files are inflated together. One that inflates far leaves its batch.
texts = [Path(path).read_bytes() for path in [*files, "empty", "binary", "unended"]]
texts[7] = b"b\n" * 100_000 + b"ac\n"
for number, text in enumerate(texts):
    compress = [gzip.compress, make_zstd, make_legacy_lz4, make_framed_snappy][
        max(number // 4 - 4, 0) % 4]
    for folder, contents in ("loose", text), ("packed", text if number == 12 else compress(text)):
        os.makedirs(folder, exist_ok=True)
        save(f"{folder}/{number:02}", contents)
for mode, option in ("--lines", "-Hn"), ("--count", "-c"):
    theirs = run("grep", "-E", option, PATTERN, *sorted(Path("loose").iterdir()))
    assert search(PATTERN, mode, "packed")[:2] == (0, theirs[1].replace(b"loose/", b"packed/"))
# The device searches its own copy of their text, which here fills several batches. A file's last
# line ends with it, and its byte-order mark and a text that cannot be searched are left out.
os.makedirs("kept")
kinds = [(b"a", 0), (b"c", 0), (b"", 0), (b"\xef\xbb\xbfac", 1), (b"b\0ac\0b", 1),
         ("ac\n".encode("utf-16"), None), *[(b"b\nac\n" * 3000 + b"ac", 3001)] * 4] * 4
for number, (text, _) in enumerate(kinds):
    save(f"kept/{number:02}", gzip.compress(text))
wanted = "".join(f"kept/{number:02}:{count}\n" for number, (_, count) in enumerate(kinds)
                 if count is not None)
status, printed, errors = search(PATTERN, "--count", "kept", "--piece-size", "120000", "--profile")
assert (status, printed.decode()) == (2, wanted), printed
assert errors.count(b" ranges_copy\n") > errors.count(b" decompress_survey\n") > 0, errors
for paths, status, printed in [(["00", "01"], 1, b""), (["02", "12"], 1, b""),
                               (["00", "03"], 0, b"kept/03:1:ac\n")]:
    assert search(PATTERN, "--lines", *(f"kept/{path}" for path in paths)) == (status, printed, b"")
hidden = {"cut": (packed[:-3], "decompress.gzip: the stream is cut short"),
          "nested": (gzip.compress(packed), "it is compressed twice"),
          "wide": (gzip.compress("ac\n".encode("utf-16")), "UTF-16"),
          "xz": (lzma.compress(b"ac"), "'xz -dc'"), "bz2": (bz2.compress(b"ac"), "'bzip2 -dc'"),
          "marked": ("ac\n".encode("utf-16"), "UTF-16"),
          "unmarked": ("ac\n".encode("utf-16-be"), "UTF-16")}
for path, (contents, _) in hidden.items():
    save(path, contents)
status, printed, errors = search(PATTERN, "--lines", *hidden, "tree/c", *INTERPRETER)
assert (status, printed, len(errors.splitlines())) == (2, b"tree/c:1:ac\n", len(hidden)), errors
for message, (path, (_, cause)) in zip(errors.decode().splitlines(), hidden.items()):
    assert f"'{path}': " in message and cause in message, message

# No error may look like a search that found nothing.
for arguments, phrase in [(["--bogus"], "--bogus"), (["--param", "capacity=9"], "'capacity'"),
                          (["--output", "ends=@x"], "--output cannot go with --lines"),
                          (["--input", "text=1"], "--input cannot go with --lines")]:
    fails(search("a", "--lines", *arguments, *INTERPRETER), phrase)
fails(search("a(", "--count", *INTERPRETER), "this '(' is not closed")
fails(search("a\nb", "--lines", *INTERPRETER, op="substring"), "has a line feed")
fails(run("vyre-run", "--op", "hash.md5", "--lines"), "hash.md5 cannot select lines")
fails(run("vyre-run", "--count", "x.mlir"), "--count needs a search")
assert Path("tree/out").read_bytes().count(b"\n") == 4
