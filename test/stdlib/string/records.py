# RUN: %python %s
# REQUIRES: whole-library
"""The ops on records against plain loops."""
import itertools
import random
import re

from harness import check_op

rng = random.Random(1)
text = bytes(rng.choices(b'ab ,\n\0(){}[]"\\', k=17_000))
offsets = list(itertools.accumulate([3, 0, 1, 2, 26, 32, 511, 512, 513, 448, 1024, 8300, 5600]))
records = [text[start:end] for start, end in itertools.pairwise(offsets)]
batch = {"text": text, "offsets": offsets}

spans = [(first + match.start(), first + match.end()) for first, record in zip(offsets, records)
         for match in re.finditer(rb"[^,{]+", record)]
for inputs, params, spans in ((batch, {"delimiters": ",{"}, spans), ({"text": b""}, {}, []),
                              ({"text": b"a\r\n" + b"b" * 29}, {}, [(0, 1), (3, 32)])):
    check_op("tokens", "string.tokenize", inputs, params, (0, len(spans)),
             starts=[start for start, _ in spans], ends=[end for _, end in spans])
check_op("a full output", "string.tokenize", {"text": b"a b c"}, {"capacity": 2}, (5, 3))


def find_depths(cuts, brackets, skips):
    depth, in_string, escaped = 0, False, False
    for offset, byte in enumerate(text):
        if offset in cuts:
            depth, in_string, escaped = 0, False, False
        depth -= not in_string and byte in brackets[1::2]
        yield depth
        depth += not in_string and byte in brackets[::2]
        in_string ^= skips and not escaped and byte == ord('"')
        escaped = in_string and not escaped and byte == ord("\\")


check_op("strings", "string.brace_depth", batch, {"skip_strings": 1}, (0, 0),
         depths=find_depths(offsets, b"()[]{}", True))
check_op("one kind", "string.brace_depth", {"text": text}, {"brackets": "ab"}, (0, 0),
         depths=find_depths([], b"ab", False))


def find_grams(record, size):
    return [int.from_bytes(record[at:at + size], "big") for at in range(len(record) - size + 1)]


def split_mix(x):
    x = (x + 0x9e3779b97f4a7c15) % 2**64
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 % 2**64
    x = (x ^ x >> 27) * 0x94d049bb133111eb % 2**64
    return x ^ x >> 31


def simhash(record, size):
    hashes = [split_mix(gram) for gram in find_grams(record, max(min(size, len(record)), 1))]
    value = sum((2 * sum(x >> bit & 1 for x in hashes) > len(hashes)) << bit for bit in range(64))
    return [value, value >> 32]


assert split_mix(0) == 0xe220a8397b1dcdaf
check_op("a batch", "string.simhash64", batch, {}, (0, 0),
         hashes=[word for record in records for word in simhash(record, 4)])
check_op("one gram throughout", "string.simhash64", {"text": b"a" * 512}, {"n": 1}, (0, 0),
         hashes=simhash(b"a", 1))
for params, size, bins in ({"n": 1}, 1, 256), ({"n": 8, "bins": 31}, 8, 31):
    grams = [[gram % bins for gram in find_grams(record, size)] for record in records]
    check_op(f"{params}", "string.ngram_histogram", batch, params, (0, 0),
             counts=[own.count(bin) for own in grams for bin in range(bins)])
check_op("pairs by default", "string.ngram_histogram", {"text": b"abab"}, {}, (0, 0),
         counts=[find_grams(b"abab", 2).count(bin) for bin in range(1 << 16)])

for op in "tokenize", "brace_depth", "simhash64", "ngram_histogram":
    check_op("bad offsets", "string." + op, {"text": b"abc", "offsets": [0, 2, 1, 9]}, {}, (1, 2))
