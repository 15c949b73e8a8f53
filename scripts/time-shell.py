#!/usr/bin/env python3
"""Times whole runs of vyre-run beside the usual tools, and compares their outputs."""
import argparse
import base64
import filecmp
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("vyre_run", type=Path)
parser.add_argument("text", type=Path, help="a file of text, which is repeated")
parser.add_argument("--size", type=int, default=1 << 30, help="of each input, in bytes")
parser.add_argument("--only", default="", metavar="REGEX", help="of digits, files, words and gzip")
options = parser.parse_args()
folder = tempfile.TemporaryDirectory()
root = Path(folder.name)
ours, theirs = root / "ours", root / "theirs"


def measure(command: list[str], output: Path) -> float:
    """One run keeps the output and fills the caches. The timed ones write to a pipe."""
    with output.open("wb") as file:
        subprocess.run(command, cwd=root, stdout=file, check=True)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as sink:
            subprocess.run(command, cwd=root, stdout=sink.stdin, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(name: str, arguments: list[str], peer: list[str], agrees: bool = True) -> None:
    seconds = measure([str(options.vyre_run.absolute()), *arguments], ours)
    peer_seconds = measure(peer, theirs)
    print(f"{name:12} {seconds:7.3f} s  {peer[0]:10} {peer_seconds:7.3f} s", flush=True)
    if agrees and not filecmp.cmp(ours, theirs, shallow=False):
        raise SystemExit(f"{name}: the outputs differ")


def repeat(name: str, sample: bytes) -> None:
    (root / name).write_bytes(sample * max(1, options.size // len(sample)))


def time_digits() -> None:
    (root / "four").write_bytes(b"vyre")
    # cksum has another polynomial.
    compare("4 bytes", ["--op", "hash.crc32", "four"], ["cksum", "four"], agrees=False)
    repeat("digits", base64.urlsafe_b64encode(random.randbytes(3 << 18)))
    compare("crc32", ["--op", "hash.crc32", "digits"], ["cksum", "digits"], agrees=False)
    compare("base64url", ["--op", "decode.base64url", "digits"],
            ["basenc", "-d", "--base64url", "digits"])


def time_files() -> None:
    names = [f"file{number}" for number in range(2000)]
    content = random.randbytes(options.size // 2147)
    for name in names:
        (root / name).write_bytes(name.encode() + content)
    compare("sha256", ["--op", "hash.sha256", *names], ["sha256sum", *names])


def time_words() -> None:
    text = options.text.read_bytes()
    repeat("text", text)
    rare = sorted({word for word in text.split() if word.isalpha() and len(word) > 11})[:300]
    (root / "words").write_bytes(b"\n".join(rare))
    compare("300 words",
            ["--op", "match.aho_corasick", "--param", "patterns=@words", "--lines", "text"],
            ["rg", "-HnFf", "words", "text"])


def time_gzip() -> None:
    repeat("packed", options.text.read_bytes())
    subprocess.run(["gzip", "-1", "packed"], cwd=root, check=True)
    compare("gzip", ["--op", "decompress.gzip", "packed.gz"], ["gzip", "-dc", "packed.gz"])


random.seed(0)
for group in time_digits, time_files, time_words, time_gzip:
    if re.search(options.only, group.__name__):
        group()
