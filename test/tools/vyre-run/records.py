# RUN: python3 %s
"""Structs and vectors in .npy files."""
import struct

import npy
from shell import prints, refuses, save, writes

TYPES = {"pair": "!vyre.struct<a: i32, b: i32>", "triple": "vector<3xi32>", "bytes": "i8",
         "complex": "complex<f32>", "brain": "!vyre.struct<a: bf16, z: complex<f64>>",
         "node": "!vyre.struct<tag: i8, box: vector<2xf32>>",
         "nested": '!vyre.struct<"my id": i16, inner: !vyre.struct<x: f32, y: i64>>'}
save("echo.mlir", "\n".join(
    f"vyre.kernel @{name}(%x: !vyre.buffer<{type}, read_write>) workgroup_size(1) {{}}"
    for name, type in TYPES.items()))


def echo(entry, descr, data, shape=(1,)):
    save("in.npy", npy.encode(descr, shape, data))
    return f"echo.mlir --grid 1 --entry {entry} --input x=@in.npy"


two = struct.pack("<2i", -2, 1)
prints(echo("pair", [("b", "<i4"), ("a", "<u4")], two), "x = [(1, -2)]")
prints(echo("pair", [("f0", "<i4"), ("f1", "<i4")], two), "x = [(-2, 1)]")
prints(echo("pair", [(("title", "a"), ">i8"), ("b", "|b1")], struct.pack(">q?", -9, True)),
       "x = [(-9, 1)]")
refuses(echo("pair", [("b", "<i4"), ("c", "<i4")], two), "has (b, c) for (a, b)")
refuses(echo("pair", [("a", "<i8")], two), "has 1 scalars")
refuses(echo("pair", [("a", "<U1"), ("b", "<i4")], two), "the dtype is '<U1'")
refuses(echo("pair", [("a", "<i4", (10**9, 10**9))], b""), "a record has more than")

aligned = struct.pack("<B3s2f", 7, b"???", 0.5, 2)
for box in [("box", "<f4", (2,))], [("left", "<f4"), ("right", "<f4")]:
    command = echo("node", [("tag", "<u1"), ("", "|V3"), *box], aligned)
    assert writes(command, "x", "raw") == struct.pack("<B7x2f", 7, 0.5, 2)
    assert npy.decode(writes(command, "x")) == (
        [("tag", "|u1"), ("box", "<f4", (2,))], (1,), struct.pack("<B2f", 7, 0.5, 2))

command = echo("nested", [("inner", [("y", "<i8"), ("x", "<f4")]), ("my id", "<u2")],
               struct.pack("<qfH", -1, 0.5, 3))
assert npy.decode(writes(command, "x")) == (
    [("my id", "<u2"), ("inner", [("x", "<f4"), ("y", "<i8")])], (1,),
    struct.pack("<Hfq", 3, 0.5, -1))

# Two bytes of no type are a bf16 where one is wanted, and elsewhere padding.
prints(echo("brain", [("a", "<V2"), ("z", "<c16")], struct.pack("<H2d", 0x3fc0, 0.1, -2)),
       "x = [(1.5, 0.1, -2)]")
prints(echo("pair", [("a", "<i4"), ("gap", "|V2"), ("b", "<i2")], two), "x = [(-2, 0)]")

# A column-major array of big-endian complex numbers.
save("in.npy", npy.encode(">c8", (2, 2), struct.pack(">8f", *range(8)), fortran=True))
assert writes("echo.mlir --grid 1 --entry complex --input x=@in.npy", "x") == npy.encode(
    "<c8", (2, 2), struct.pack("<8f", 0, 1, 4, 5, 2, 3, 6, 7))
prints(echo("complex", "<f4", [1, 2], (1, 2)), "x = [(1, 2)]")
refuses(echo("complex", "<f4", [1, 2], (2,)), "the array is real")
refuses(echo("complex", "<c16", bytes(16)), "astype(numpy.complex64)")

six = [1, 2, 3, 4, 5, -6]
prints(echo("triple", "<i8", six, (2, 3)), "x = [(1, 2, 3), (4, 5, -6)]")
prints(echo("triple", [(name, "<i2") for name in "xyz"], struct.pack("<3h", 1, 2, 3)),
       "x = [(1, 2, 3)]")
assert npy.decode(writes(echo("triple", "<i4", six, (2, 1, 3)), "x")) == ("<i4", (2, 1, 3), six)
refuses(echo("triple", "<i4", six, (3, 2)), "the shape is (3, 2)", "needs rows of 3")
refuses(echo("triple", "<i8", [-1, 0, 0, 2**32 - 1, 0, 0], (2, 3)), "does not fit in 32 bits")
prints(echo("bytes", "<u1", [200]), "x = [200]")
