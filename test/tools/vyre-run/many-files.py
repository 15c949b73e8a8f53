# RUN: env VK_DRIVER_FILES=%caching-driver python3 %s
"""A hash takes many files, and --check, as sha256sum does."""
import hashlib
import hmac
import os
import random
import subprocess
import zlib
from pathlib import Path

from shell import refuses, save

# With these pieces, a file of more than 256 bytes is hashed alone.
PIECES = ["--piece-size", "4096"]


def run(*command, stdin=b""):
    done = subprocess.run(command, input=stdin, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def get_gist(errors):
    """The counts are in sha256sum's words. The reason for an unreadable file ends a line."""
    return sorted(line.split(b": ", 1)[1] if b"WARNING" in line or b"checksum line" in line
                  else line.rsplit(b": ", 1)[1] for line in errors.splitlines() if b": " in line)


def agrees(*arguments, stdin=b"", flags=PIECES, name="sha256"):
    ours = run("vyre-run", "--op", f"hash.{name}", *flags, *arguments, stdin=stdin)
    theirs = run("b2sum" if name == "blake2b" else f"{name}sum", *arguments, stdin=stdin)
    assert ours[:2] == theirs[:2] and get_gist(ours[2]) == get_gist(theirs[2]), (ours, theirs)
    return ours[1]


def gives(name, digest, paths, *flags):
    wanted = "".join(f"{digest(Path(path).read_bytes())}  {path}\n" for path in paths).encode()
    command = "vyre-run", "--op", f"hash.{name}", *PIECES, *flags
    assert run(*command, *paths) == (0, wanted, b""), name
    verdicts = "".join(f"{path}: OK\n" for path in paths).encode()
    assert run(*command, "--check", stdin=wanted) == (0, verdicts, b""), name


random.seed(1)
sizes = [0, 1, 256, 257, 4096, 4097, 10000, 0] + [random.randrange(300) for _ in range(80)]
files = [f"f{number}" for number in range(len(sizes))]
for path, size in zip(files, sizes):
    save(path, random.randbytes(size))
odd = ["a\\b", "a\nb", "a\rb", "a\\\nb", " lead", "*star", "(a) = b", "x.npy", "@f1", "-h", "é"]
for path in odd:
    save(path, path)
os.mkdir("folder")

listed = agrees("--", *files, *odd)
agrees("f1", "absent", "-", "folder", "f6", "", "-", "f2", stdin=bytes(9000))
agrees(*files, flags=[])
gives("crc32", lambda data: f"{zlib.crc32(data):08x}", files)
gives("hmac", lambda data: hmac.new(b"key", data, hashlib.md5).hexdigest(), files[:8],
      "--input", "key=text:key", "--param", "algorithm=md5", "--device", "interpreter")

# Each of the formats.
tagged = run("sha256sum", "--tag", "--", *files[:8], *odd)[1]
binary = run("sha256sum", "--binary", "--", *files[:8], *odd)[1]
save("all", b"# comment\n\n" + listed + tagged + binary.replace(b"\n", b"\r\n"))
verdicts = agrees("--check", "all")
one = hashlib.sha256(Path("f1").read_bytes()).hexdigest()
agrees("-c", stdin=f"{one} f1\n{one}\tf1\n{one}  f1".encode())
agrees("-c", stdin=run("b2sum", "--tag", "f1")[1], name="blake2b", flags=["--device=interpreter"])
for encoding in "utf-8-sig", "utf-16":
    marked = Path("all").read_bytes().decode().encode(encoding)
    assert run("vyre-run", "--op=hash.sha256", "--check", stdin=marked) == (0, verdicts, b"")

# Each of the faults, and the options that bear on them.
save("improper", "\n".join([
    f"{one}  f1", f" \t{one.upper()} *f1", f"SHA256(f1)= {one}", f"{one} f1", f"{one}0  f1",
    f"{one[1:]}  f1", f"g{one[1:]}  f1", one, f"{one} ", f"\\{one}  f\\1", f"\\{one}  f1\\", " ",
    f"MD5 (f1) = {one}", f"SHA256 (f1) = {one} ", f"SHA256 (f1 = {one}", f"SHA256 (f1) {one}",
    f"sha256 (f1) = {one}", " # late"]))
save("failing", "".join(f"{one}  {path}\n" for path in ("f2", "absent", "f1", "folder", "f6")))
save("missing", f"{one}  absent\n")
agrees("-c", "--warn", "improper")
agrees("-c", "--strict", "improper")
agrees("-c", "failing", "absent", "f0", "missing", "-", stdin=f"{one}  -\n".encode())
agrees("-c", "--quiet", "--ignore-missing", "failing")
agrees("-c", "--ignore-missing", "missing")
agrees("-c", "--status", "failing")

refuses("--op decode.hex f1 f2", "decode.hex gives no digest")
refuses("--op hash.md5 f1 f2 --output hash=@out", "--output cannot go with several files")
refuses("--op hash.md5 f1 f2 --input offsets=0,1", "'offsets' cannot be given")
refuses("--op hash.md5 --check --param partial=true", "'partial' cannot be given")
refuses("--op hash.hmac --check --input key=@-", "standard input can be read only once")
refuses("--op hash.md5 f1 --quiet", "--quiet needs --check")
refuses("f1 f2", "give one file to run")
