# RUN: python3 %s
"""Data picks an op's type, and its sign and shape carry over to the results."""
import hashlib
import itertools
import struct

import npy
from shell import prints, refuses, save, writes


def saves(command, output, *wanted):
    got = npy.decode(writes(command, output))
    assert got == wanted, (command, got, wanted)


for dtype in "|i1", "|u1", "<i2", ">u2", "<i4", "<u4", ">i8", "<u8":
    width, is_signed = 8 * int(dtype[2]), dtype[1] == "i"
    values = [3, -2**(width - 1), -1, 7] if is_signed else [3, 2**width - 12, 1, 7]
    values[1] += 2 * is_signed
    save("in.npy", npy.of(dtype, values))
    native = dtype.replace(">", "<")
    saves("--op sort.radix in.npy", "sorted_keys", native, (4,), sorted(values))
    saves("--op scan.prefix_sum in.npy", "sums", f"<{dtype[1]}8", (4,),
          list(itertools.accumulate(values)))
    prints("--op reduce.max", f"max = [{max(values)}]", stdin=npy.of(dtype, values))
    save("at.npy", npy.of(dtype, [2, 0]))
    prints("--op data.gather --input values=5,6,-7 --input indices=@at.npy", "gathered = [-7, 5]")

for literal, wanted in (
        ("3,-1,2", "-1, 2, 3"), ("'3 1 2'", "1, 2, 3"), ("2,0.5", "0.5, 2"),
        ("4294967296,1", "1, 4294967296"), ("3000000000,-1", "-1, 3000000000"),
        ("0xffffffff,1", "1, 4294967295"), ("1,-nan,nan,-inf", "-nan, -inf, 1, nan"),
        ("2,1 --param is_signed=true", "1, 2"), ("0xff,1 --param type=i8", "-1, 1")):
    prints(f"--op sort.radix --input keys={literal}", f"sorted_keys = [{wanted}]")
prints("--op buffer.fill --param value=-2 --param count=2", "values = [-2, -2]")
prints("--op stats.variance --input values=16777217,16777219", "variance = [1]")
prints("--op stats.mean --input values=0x3fc00000", "mean = [1.5]")
prints("--op stats.mean --param is_signed=true", "mean = [-2]", stdin=b"\xfe\xff\xff\xff")
prints("--op string.brace_depth --input 'text=text:)a'", "depths = [-1, -1]")
refuses("--op sort.radix --input keys=-1 --param type=u32", "-1 does not fit in u32")
refuses("--op sort.radix --input keys=-1,18446744073709551615", "does not fit in i64")
for op in "min", "max", "argmin", "argmax":
    refuses(f"--op reduce.{op} --input values=", f"it is empty, so reduce.{op} has no result")

# A sort only moves its values, so they may be of any type.
for dtype, values in ("<f4", [0.5, -1]), ("<i8", [-5, 6]), ("|b1", [True, False]):
    save("values.npy", npy.of(dtype, values))
    saves("--op sort.radix --input keys=2,1 --input values=@values.npy", "sorted_values",
          dtype, (2,), values[::-1])

for indices, message in ([0, -1], "element 1: -1 does not fit in u32"), ([2**32], "4294967296"):
    save("at.npy", npy.of("<i8", indices))
    refuses("--op data.gather --input values=1 --input indices=@at.npy", "'indices'", message)

# Floats keep their width, and are printed with the fewest digits that read back the same.
for dtype, values, text in (("<f2", [0.1, 65504, -2**-24], "-6e-08, 0.1, 65500"),
                            (">f8", [0.1, 1e300, 1 + 2**-52], "0.1, 1.0000000000000002, 1e+300")):
    save("in.npy", npy.of(dtype, values))
    native = dtype.replace(">", "<")
    saves("--op buffer.copy in.npy", "copy", *npy.decode(npy.of(native, values)))
    prints("--op sort.radix in.npy", f"sorted_keys = [{text}]")
    prints(f"--op sort.radix --param type=f{8 * int(dtype[2])} --input 'keys={text}'",
           f"sorted_keys = [{text}]")
    refuses("--op reduce.sum --param type=f32 in.npy", dtype, "astype(numpy.float32)")
brains = npy.encode("<V2", (2,), struct.pack("<2H", 0x4049, 0xbf80))
prints("--op sort.radix", "sorted_keys = [-1, 3.14]", stdin=brains)
assert writes("--op buffer.copy --param type=bf16 --input values=3.14,-1", "copy") == brains
for type, number in ("f16", "65520"), ("f16", "1e-08"), ("bf16", "1e39"), ("f64", "1e309"):
    refuses(f"--op buffer.copy --param type={type} --input values={number}",
            f"{number} is outside the range of {type}")
save("complex.npy", npy.encode("<c8", (1,), bytes(8)))
refuses("--op reduce.sum complex.npy", "the array is complex")
save("long.npy", npy.encode("<f16", (1,), bytes(16)))
refuses("--op reduce.sum long.npy", "<f16", "floats of up to 64 bits")
saves("--op stats.mean --input values=16777217,16777218", "mean", "<f8", (1,), [16777217.5])

save("mask.npy", npy.of("|b1", [True, False, True]))
prints("--op data.compact --input values=-1,2,3 --input flags=@mask.npy", "kept = [-1, 3]")
saves("--op reduce.sum mask.npy", "sum", "<i8", (1,), [2])
saves("--op sort.unique mask.npy", "unique", "|b1", (2,), [False, True])

# Sums.
LARGE = "--op reduce.sum --input values=4000000000,4000000000,1"
prints(LARGE, "sum = [8000000001]")
prints(LARGE + " --param wrap=true", "sum = [3705032705]")
refuses(LARGE + " --output sum=@raw", "does not fit in u32", "'widen'", "'wrap'")
refuses(LARGE + " --param widen=false", "does not fit in u32")
assert writes(LARGE + " --param widen=true", "sum", "raw") == struct.pack("<Q", 8000000001)
assert writes("--op reduce.sum --input values=-5,2", "sum", "raw") == struct.pack("<i", -3)
refuses("--op reduce.sum --input values=18446744073709551615,1", "does not fit in u64")

# Shapes.
for file in (npy.encode("<i4", (2, 3), [1, 2, 3, 4, 5, -6]),
             npy.encode("<i4", (2, 3), [1, 4, 2, 5, 3, -6], fortran=True)):
    save("matrix.npy", file)
    saves("--op data.transpose matrix.npy", "transposed", "<i4", (3, 2), [1, 4, 2, 5, 3, -6])
prints("--op buffer.copy matrix.npy", "copy = [[1, 2, 3], [4, 5, -6]]")
prints("--op data.transpose --input 'values=[[1, 2], [3, 4]]'", "transposed = [[1, 3], [2, 4]]")
save("at.npy", npy.encode("<i8", (1, 2, 1), [5, 0]))
saves("--op data.gather matrix.npy --input indices=@at.npy", "gathered", "<i4", (1, 2, 1), [-6, 1])
save("none.npy", npy.encode("<f4", (4, 0), []))
saves("--op data.transpose none.npy", "transposed", "<f4", (0, 4), [])
refuses("--op graph.adjacency matrix.npy --param node_count=9", "have 3 numbers, and must have 2")

# A statistic of bytes reads the array, and a hash the file.
file = npy.of("|u1", [1, 1, 2, 2])
save("bytes.npy", file)
prints("--op stats.entropy bytes.npy", "entropy = [1]")
prints("--op stats.entropy", "entropy = [1]", stdin=file)
refuses("--op stats.entropy matrix.npy", "<i4", "--format raw")
counts = npy.decode(writes("--op stats.byte_histogram bytes.npy --format raw", "counts"))[2]
assert sum(counts) == len(file)
for flags, message in ("", file), ("--format npy", file[-4:]):
    prints(f"--op hash.md5 bytes.npy {flags}", hashlib.md5(message).hexdigest() + "  bytes.npy")
