# RUN: python3 %s
"""Numbers, patterns and MLIR as people save them."""
import gzip
import hmac
import io
import struct
import zipfile

import npy
from shell import prints, refuses, save


def resave(text):
    """The same text from other editors."""
    yield from (text.replace("\n", end).encode() for end in ("\n", "\r\n", "\r"))
    yield text.encode("utf-8-sig")


SUM = "--op reduce.sum"
for text in (*resave("1\n2\n\n3\n4\n"), "1\n2\n3\n4".encode("utf-16"), b"1,2,3,4", b"1;2\n;\n3;4\n",
             b"# counts, by day\n 1\t2\n+3  4\n", b'"1","2"\n"3","4"\n', b"1,\n2, 3, 4,\n",
             b"1\t2\t\n\t\t\n3\t4\t\n", b"[\n\t1,\t2,\n\t3,\t4\n]"):
    save("n.CSV", text)
    prints(f"{SUM} n.CSV", "sum = [10]")
    prints(f"{SUM} --format text", "sum = [10]", stdin=text)
    refuses(SUM, "--format text", "--format raw", stdin=text)
prints(f"{SUM} --format raw", "sum = [{}]".format(*struct.unpack("<I", b"1\n2\n")), stdin=b"1\n2\n")
prints(SUM, "sum = [{}]".format(*struct.unpack("<I", b"text")), stdin=b"text")
refuses(SUM, "--format text", stdin=b"name,count\nalice,3\nbob,4\n")
save("matrix.txt", "1.5 2 3\n4 5 6e0\n")
prints("--op data.transpose matrix.txt", "transposed = [[1.5, 4], [2, 5], [3, 6]]")

for text, message in (
        ("count\n1\n", "line 1: 'count' is not a number"), ("1\r\n2\r\nx", "line 3: 'x'"),
        ("Title,,\n1,2,3\n", "'Title' is not"),
        ("1,,3\n", "a value is missing"), ("1,2,3\n4,5,\n", "line 2: a value is missing"),
        ("1\t\t3\n4\t\t6\n", "line 1: a value is missing"), ("\t2\n3\t4\n", "a value is missing"),
        ("1\t2\n3\t\n", "line 2: a value is missing"),
        ("1,5;2,5\n", "decimal commas"), ("1,5\n2\n", "decimal commas"),
        ("1,234\n56\n7,890,123\n", "thousands"), ("1,000\n", "thousands"),
        ('"1,234"\n', "'1,234' is not a number"), ("1\n2\n".encode("utf-16-le"), "UTF-16")):
    save("bad.txt", text)
    refuses(f"{SUM} bad.txt", "'values'", message)

archive = io.BytesIO()
with zipfile.ZipFile(archive, "w") as files:
    files.writestr("arr_0.npy", npy.of("<i4", [1]))
refuses(SUM, ".npz", "--format raw", stdin=archive.getvalue())
save("n.csv.gz", gzip.compress(b"1,2"))
refuses(f"{SUM} n.csv.gz", "gunzip")

# Each of several files has its own format.
save("mask.npy", npy.of("|b1", [False, True]))
save("mask", "False\nTrue\n")
save("raw.txt", struct.pack("<2I", 5, 6))
prints("--op data.compact raw.txt --input flags=@mask.npy --format raw", "kept = [6]")
refuses("--op data.compact raw.txt --input flags=@mask --format values=raw", "--format flags=text")
prints("--op data.compact raw.txt --input flags=@mask --format raw --format flags=text",
       "kept = [6]")
refuses(f"{SUM} raw.txt --format valeus=raw", "did you mean 'values'")
refuses(f"{SUM} raw.txt --format csv", "text, npy, raw")

# Bytes are never numbers.
prints("--op buffer.count_byte matrix.txt --param byte=10", "count = [2]")
refuses("--op stats.entropy matrix.txt --format text", "'data' takes bytes")
refuses("--op hash.hmac mask --input key=secret", "key=text:TEXT")
for key in "text:a,b", "hex:612C62", "97,44,98":
    prints(f"--op hash.hmac --input key={key}", hmac.digest(b"a,b", b"", "sha256").hex() + "  -")

save("haystack", b"a beta, alpha\0\n")
for text in (*resave("alpha\n"), b"alpha\n \n"):
    save("one", text)
    prints("--op match.substring haystack --param pattern=@one", "offsets = [8]")
for text in resave("\nalpha\n \nbeta\n\n"):
    save("list", text)
    prints("--op match.aho_corasick haystack --param patterns=@list", "ends = [6, 13]")
for encoding in "utf-16", "utf-16-be":
    save("list", "alpha\n".encode(encoding))
    refuses("--op match.regex haystack --param patterns=@list", "UTF-16")
save("binary", b"a\0\n")
refuses("--op match.substring haystack --param pattern=@binary", "--format pattern=raw")
prints("--op match.substring haystack --param pattern=@binary --format pattern=raw",
       "offsets = [12]")
prints("--op match.aho_corasick haystack --param patterns=@binary --format raw", "ends = [15]")
prints("--op match.substring haystack --param 'pattern=00 0A' --format pattern=hex",
       "offsets = [13]")
save("delimiters", ",\n")
prints("--op string.tokenize --param delimiters=@delimiters", "starts = [0, 2, 4]", stdin=b"a,b\nc")

KERNEL = "// é\nvyre.kernel @k(%x: !vyre.buffer<i32, read_write>) workgroup_size(1) {}\n"
for text in *resave(KERNEL), KERNEL.encode("utf-16"):
    prints("- --grid 1 --input x=1", "x = [1]", stdin=text)
refuses("- --grid 1 --input x=1", "UTF-16", stdin=KERNEL.encode("utf-16-le"))
