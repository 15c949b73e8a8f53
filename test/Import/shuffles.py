# RUN: %python %s
"""Subgroup ops give CUDA's results at widths that the device may not have."""
import random

from harness import expect, pack, run, unpack

rng = random.Random(1)


def launch(shape, steps, width=0):
    """Each step computes %r, an i64, from %x. Gives the inputs, and each step's results."""
    count = shape[0] * shape[1]
    out = f"memref<{len(steps)}x{count}xi64>"
    body = "".join(f"""scf.execute_region {{
          {step}
          %row = arith.constant {row} : index
          memref.store %r, %out[%row, %i] : {out}
          scf.yield
        }}""" for row, step in enumerate(steps))
    source = f"""gpu.module @kernels {{
      gpu.func @test(%in: memref<{count}xi64>, %out: {out}, %width: i32)
          kernel attributes {{known_block_size = array<i32: {shape[0]}, {shape[1]}, 1>}} {{
        %tx = gpu.thread_id x
        %ty = gpu.thread_id y
        %i = affine.apply affine_map<(x, y) -> (y * {shape[0]} + x)>(%tx, %ty)
        %x = memref.load %in[%i] : memref<{count}xi64>
        {body}
        gpu.return
      }}
    }}"""
    data = [rng.getrandbits(56) for _ in range(count)]
    got = unpack("i64", run(source, ["arg1"], {"arg0": pack("i64", data)},
                            {"arg1": len(steps) * count}, {"arg2": width}, ["--grid", 1])["arg1"])
    return data, [got[row * count:(row + 1) * count] for row in range(len(steps))]


def shuffle(mode, offset, width, result="%value"):
    """A width of None is the argument."""
    return f"""%offset = arith.constant {offset} : i32
        %constant = arith.constant {width or 0} : i32
        %value, %valid = gpu.shuffle {mode} %x, %offset, {"%constant" if width else "%width"} : i64
        %flag = arith.extui %valid : i1 to i64
        %r = arith.ori {result}, {result} : i64"""


def find_source(mode, offset, width, thread):
    lane = thread % width
    source = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset,
              "idx": offset % width}[mode]
    return thread - lane + source if 0 <= source < width else None


def check_shuffles(shape, width, is_constant):
    moves = [("xor", width // 2), ("xor", 5), ("up", 3), ("down", 7), ("idx", width + 2)]
    steps = [shuffle(*move, width if is_constant else None) for move in moves]
    steps.append(shuffle("down", 7, width if is_constant else None, "%flag"))
    data, results = launch(shape, steps, width)
    for move, got in zip(moves, results):
        sources = [find_source(*move, width, i) for i in range(len(data))]
        expect(f"{move} of {width} in {shape}", got,
               [data[i if source is None else source] for i, source in enumerate(sources)])
    expect(f"valid of {width} in {shape}", results[-1][:width],
           [int(lane + 7 < width) for lane in range(width)])


for shape, width, is_constant in (((64, 1), 32, True), ((8, 8), 32, True), ((128, 1), 64, True),
                                  ((64, 1), 16, False), ((64, 1), 64, False)):
    check_shuffles(shape, width, is_constant)

# With a shuffle of 64, every op sees subgroups of 64, of which the last is partial.
queries = ["lane_id", "subgroup_id : index", "subgroup_size : index", "num_subgroups : index"]
data, results = launch((80, 1), [
    shuffle("xor", 1, 64),
    "%r, %valid = gpu.rotate %x, 5, 16 : i64",
    "%r = gpu.subgroup_reduce add %x : (i64) -> i64",
    "%r = gpu.subgroup_reduce maxui %x cluster(size = 16, stride = 2) : (i64) -> i64",
    "%r = gpu.subgroup_broadcast %x, first_active_lane : i64",
    "%lane = arith.constant 9 : i32\n%r = gpu.subgroup_broadcast %x, specific_lane %lane : i64",
    *(f"%n = gpu.{query}\n%r = arith.index_cast %n : index to i64" for query in queries)])
models = [lambda i: data[i ^ 1], lambda i: data[i & ~15 | (i + 5) % 16],
          lambda i: sum(data[i & ~63:][:64]), lambda i: max(data[i & ~30:][:31:2]),
          lambda i: data[i & ~63], lambda i: data[i & ~63 | 9],
          lambda i: i % 64, lambda i: i // 64, lambda i: 64, lambda i: 2]
for step, (got, model) in enumerate(zip(results, models, strict=True)):
    expect(f"step {step} in subgroups of 64", got, [model(i) for i in range(len(data))])
