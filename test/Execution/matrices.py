# RUN: %python %s
"""Cooperative matrices against plain loops, in vyre's ops and in the gpu dialect's."""
import itertools
import random

from harness import expect, pack, run, unpack

random.seed(0)


def draw(count, least=-3, most=3):
    return [random.randint(least, most) for _ in range(count)]


def read(memory, start, stride, rows, columns, is_column_major=False):
    down, across = (1, stride) if is_column_major else (stride, 1)
    if start + (rows - 1) * down + (columns - 1) * across >= len(memory):
        return [[0] * columns for _ in range(rows)]
    return [[memory[start + i * down + j * across] for j in range(columns)] for i in range(rows)]


def multiply(left, right):
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*right)] for row in left]


def check_product(factor, total, m, n, k, is_column_major=False, unsigned=""):
    """Each of three warps has its own left factor, and the last one's is cut short."""
    left, right, sums = (f"!vyre.matrix<{m}x{k}x{factor}, left>",
                         f"!vyre.matrix<{k}x{n}x{factor}, right>",
                         f"!vyre.matrix<{m}x{n}x{total}, sum>")
    given, result = f"!vyre.buffer<{factor}>", f"!vyre.buffer<{total}, read_write>"
    layout = "column_major" * is_column_major
    source = f"""vyre.kernel @f(%a: {given}, %b: {given}, %c: {result}) workgroup_size(96) {{
      %me = vyre.local_index
      %lanes = arith.constant 32 : i32
      %size = arith.constant 1280 : i32
      %zero = arith.constant 0 : i32
      %warp = arith.divui %me, %lanes : i32
      %first = arith.muli %warp, %size : i32
      %left = vyre.matrix.load %a[%first] stride 40 {layout} : {given} -> {left}
      %right = vyre.matrix.load %b[%zero] stride 32 {layout} : {given} -> {right}
      %start = vyre.matrix.load %c[%first] stride 40 : {result} -> {sums}
      %sum = vyre.matrix.multiply_add {unsigned} %left, %right, %start : {left}, {right}, {sums}
      vyre.matrix.store %sum, %c[%first] stride 40 : {sums} -> {result}
    }}"""
    bounds = (0, 255) if unsigned else (-3, 3)
    a, b, c = draw(2 * 1280 + 100, *bounds), draw(1024, *bounds), draw(3 * 1280)
    inputs = {"a": pack(factor, a), "b": pack(factor, b), "c": pack(total, c)}
    got = run(source, ["c"], inputs, flags=["--grid", 1])["c"]
    for first in 0, 1280, 2560:
        product = multiply(read(a, first, 40, m, k, is_column_major),
                           read(b, 0, 32, k, n, is_column_major))
        for i, j in itertools.product(range(m), range(n)):
            c[first + 40 * i + j] += product[i][j]
    expect(f"{left} by {right}", unpack(total, got), unpack(total, pack(total, c)))


check_product("f16", "f32", 16, 16, 16)
check_product("f16", "f16", 16, 16, 16, is_column_major=True)
check_product("f32", "f32", 32, 8, 16)
check_product("i8", "i32", 8, 32, 8, is_column_major=True)
check_product("i8", "i32", 16, 8, 8, unsigned="unsigned")

IMPORTED = """
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">
!wide = !gpu.mma_matrix<16x16xf32, "COp">
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @f(%a: memref<16x32xf16>, %b: memref<16x32xf16>, %out: memref<16x16xf32>) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c16 = arith.constant 16 : index
      %c32 = arith.constant 32 : index
      %zero = arith.constant 0.0 : f16
      %zeros = gpu.subgroup_mma_constant_matrix %zero : !c
      %sum = scf.for %k = %c0 to %c32 step %c16 iter_args(%earlier = %zeros) -> !c {
        %left = gpu.subgroup_mma_load_matrix %a[%c0, %k] {leadDimension = 32 : index}
            : memref<16x32xf16> -> !a
        %right = gpu.subgroup_mma_load_matrix %b[%c0, %k] {leadDimension = 32 : index, transpose}
            : memref<16x32xf16> -> !b
        %later = gpu.subgroup_mma_compute %left, %right, %earlier : !a, !b -> !c
        scf.yield %later : !c
      }
      %positive = gpu.subgroup_mma_elementwise maxf %sum, %zeros : (!c, !c) -> !c
      %wide = gpu.subgroup_mma_elementwise extf %positive : (!c) -> !wide
      %square = gpu.subgroup_mma_elementwise mulf %wide, %wide : (!wide, !wide) -> !wide
      gpu.subgroup_mma_store_matrix %square, %out[%c0, %c0] {leadDimension = 16 : index}
          : !wide, memref<16x16xf32>
      gpu.return
    }
  }
}"""
a, b = draw(512), draw(512)
got = run(IMPORTED, ["arg2"], {"arg0": pack("f16", a), "arg1": pack("f16", b)}, {"arg2": 256},
          flags=["--grid", 1])["arg2"]
expect("gpu.subgroup_mma", unpack("f32", got),
       [max(x, 0)**2 for row in multiply(read(a, 0, 32, 16, 32), read(b, 0, 32, 32, 16, True))
        for x in row])

IN_PLACE = """
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @f(%x: memref<32x16xf16>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c16 = arith.constant 16 : index
      %warp = gpu.subgroup_id : index
      %row = arith.muli %warp, %c16 : index
      %a = gpu.subgroup_mma_load_matrix %x[%row, %c0] {leadDimension = 16 : index}
          : memref<32x16xf16> -> !a
      %b = gpu.subgroup_mma_load_matrix %x[%row, %c0] {leadDimension = 16 : index}
          : memref<32x16xf16> -> !b
      %zero = arith.constant 0.0 : f16
      %zeros = gpu.subgroup_mma_constant_matrix %zero : !c
      %square = gpu.subgroup_mma_compute %a, %b, %zeros : !a, !b -> !c
      gpu.subgroup_mma_store_matrix %square, %x[%row, %c0] {leadDimension = 16 : index}
          : !c, memref<32x16xf16>
      gpu.return
    }
  }
}"""
a = draw(512)
got = run(IN_PLACE, ["arg0"], {"arg0": pack("f16", a)}, flags=["--grid", 1])["arg0"]
expect("each warp's product, over its factors", unpack("f16", got),
       [x for start in (0, 256) for row in multiply(*[read(a, start, 16, 16, 16)] * 2)
        for x in row])
