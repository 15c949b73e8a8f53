# RUN: %python %s
"""Random arithmetic on `index` gives what it does in 64 bits, however much of it is narrowed."""
import operator
import os
import random

from elementwise import edge_integers, signed
from harness import expect, pack, run, unpack

THREADS, BLOCKS, VALUES = 16, 3, 150


def wrap(value):
    return signed(value % 2**64, 64)


def unsigned(function):
    return lambda x, y: function(x % 2**64, y % 2**64)


def divide(x, y):
    return y and abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


BINARY = {
    "addi": operator.add, "subi": operator.sub, "muli": operator.mul, "andi": operator.and_,
    "ori": operator.or_, "xori": operator.xor, "minsi": min, "maxsi": max, "minui": unsigned(min),
    "maxui": unsigned(max), "divsi": divide, "divui": unsigned(divide),
    "remsi": lambda x, y: y and x - y * divide(x, y), "remui": unsigned(lambda x, y: y and x % y),
    "floordivsi": lambda x, y: y and x // y, "ceildivsi": lambda x, y: y and -(-x // y),
    "ceildivui": unsigned(lambda x, y: y and -(-x // y)),
}
SHIFTS = {"shli": operator.lshift, "shrsi": operator.rshift, "shrui": unsigned(operator.rshift)}
TESTS = {"eq": operator.eq, "slt": operator.lt, "sge": operator.ge, "ult": unsigned(operator.lt),
         "ugt": unsigned(operator.gt)}


class Kernel:
    """`columns` has what each value is in each thread."""

    def __init__(self, rng, data, argument):
        self.rng, self.lines, self.columns = rng, [], {}
        self.define("gpu.global_id x", range(len(data)))
        self.define("gpu.thread_id x", [i % THREADS for i in range(len(data))])
        self.define("gpu.block_id x", [i // THREADS for i in range(len(data))])
        self.define("memref.load %data[%v0] : memref<?xindex>", data)
        self.define("arith.subi %argument, %v1 : index",
                    [argument - i for i in self.columns["%v1"]])
        for width in 8, 16, 32:
            self.cast("%v3", width, True)
            self.cast("%v3", width, False)

    def define(self, text, column):
        name = f"%v{len(self.columns)}"
        self.lines.append(f"{name} = {text}")
        self.columns[name] = list(map(wrap, column))
        return name

    def emit(self, text):
        self.lines.append(f"%t{len(self.lines)} = {text}")
        return f"%t{len(self.lines) - 1}"

    def constant(self, value):
        return self.emit(f"arith.constant {value} : index")

    def cast(self, x, width, is_signed):
        op = "arith.index_cast" if is_signed else "arith.index_castui"
        lows = [value % 2**width for value in self.columns[x]]
        narrow = self.emit(f"{op} {x} : index to i{width}")
        self.define(f"{op} {narrow} : i{width} to index",
                    [signed(low, width) if is_signed else low for low in lows])

    def pick(self):
        return self.rng.choice(list(self.columns)[:self.rng.choice([11, None])])

    def add_value(self):
        rng, x, y = self.rng, self.pick(), self.pick()
        xs, ys, kind = self.columns[x], self.columns[y], rng.random()
        if kind < 0.25:
            value = rng.choice([1, 3, 256, -7, 2**31 - 1, -2**31, 2**31, 2**32 - 1, 2**40])
            y, ys = self.constant(value), [value] * len(xs)
        if kind < 0.65:
            name = rng.choice([name for name in BINARY if x != y or name == "addi"])
            self.define(f"arith.{name} {x}, {y} : index", map(BINARY[name], xs, ys))
        elif kind < 0.75:
            name, mask = rng.choice(list(SHIFTS)), rng.choice([3, 31, 63])
            count = self.emit(f"arith.andi {y}, {self.constant(mask)} : index")
            self.define(f"arith.{name} {x}, {count} : index",
                        [SHIFTS[name](a, b & mask) for a, b in zip(xs, ys)])
        elif kind < 0.9:
            name = rng.choice(list(TESTS))
            test = self.emit(f"arith.cmpi {name}, {x}, {y} : index")
            self.define(rng.choice([f"arith.select {test}, {x}, {y} : index",
                                    f"scf.if {test} -> index {{ scf.yield {x} : index }} "
                                    f"else {{ scf.yield {y} : index }}"]),
                        [a if TESTS[name](a, b) else b for a, b in zip(xs, ys)])
        elif kind < 0.95:
            self.cast(x, 32, rng.random() < 0.5)
        else:
            self.add_loop(x, xs)

    def add_loop(self, x, xs):
        """Sums the halves of a counter that runs close to where 32 bits end."""
        base = self.rng.choice([-5, 2**31 - 20, 2**31 - 5, 2**32 - 20, 2**32 - 5])
        offset = self.emit(f"arith.andi {x}, {self.constant(7)} : index")
        begin = self.emit(f"arith.addi {offset}, {self.constant(base)} : index")
        end, step, two = map(self.constant, (base + 12, 3, 2))
        self.define(f"""scf.for %i = {begin} to {end} step {step} iter_args(%sum = {x}) -> index {{
              %half = arith.divsi %i, {two} : index
              %next = arith.addi %sum, %half : index
              scf.yield %next : index
            }}""", [a + sum(divide(i, 2) for i in range(base + (a & 7), base + 12, 3)) for a in xs])


def check(seed):
    rng = random.Random(seed)
    data = [signed(value, 64) for value in rng.choices(edge_integers(64), k=THREADS * BLOCKS)]
    argument = rng.choice([5, -2**31, 2**31 + 3, 2**32 + 7, -2**50])
    kernel = Kernel(rng, data, argument)
    while len(kernel.columns) < VALUES:
        kernel.add_value()
    out = f"memref<{VALUES}x{len(data)}xindex>"
    for row, name in enumerate(kernel.columns):
        kernel.lines.append(f"memref.store {name}, %out[{kernel.constant(row)}, %v0] : {out}")
    body = "\n".join(kernel.lines)
    source = f"""gpu.module @kernels {{
      gpu.func @test(%data: memref<?xindex>, %argument: index, %out: {out})
          kernel attributes {{known_block_size = array<i32: {THREADS}, 1, 1>}} {{
        {body}
        gpu.return
      }}
    }}"""
    got = run(source, ["arg2"], {"arg0": pack("i64", data)}, {"arg2": VALUES * len(data)},
              {"arg1": argument}, ["--grid", BLOCKS])["arg2"]
    expect(f"seed {seed}", [signed(value, 64) for value in unpack("i64", got)],
           [value for column in kernel.columns.values() for value in column],
           lambda i: next(line for line in kernel.lines if line.startswith(f"%v{i // len(data)} ")))


for seed in range(int(os.environ.get("VYRE_TEST_PROGRAMS", 2))):
    check(seed)
