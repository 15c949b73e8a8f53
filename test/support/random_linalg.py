"""Seeded random functions on tensors. Every value is a whole number that its type holds
exactly, so the order of a sum does not matter.

Usage: random_linalg.py SEED
"""
import math
import random
import sys
from typing import NamedTuple

from tensors import Tensor, spell

SIZES = [1, 1, 2, 3, 3, 4, 5, 7, 8, 9, 16, 17, 31, 33, 63, 64, 65, 130, 257, 1025, 5000]
MAX_ELEMENTS = 12000


class Value(NamedTuple):
    name: str
    shape: tuple
    bound: int


def affine_map(rank, loops):
    names = ", ".join(f"d{loop}" for loop in range(rank))
    return f"affine_map<({names}) -> ({', '.join(f'd{loop}' for loop in loops)})>"


class Function:
    def __init__(self, seed, may_be_dynamic=True):
        self.random = random.Random(seed)
        self.element = self.random.choice(["f32", "f32", "i32", "i32", "i64", "f64"])
        self.is_dynamic = self.random.random() < 0.4 and may_be_dynamic
        self.has_empties = self.random.random() < 0.15
        self.arguments, self.argument_types, self.lines, self.values = [], [], [], []
        self.sizes = {}
        self.count = 0
        steps = [self.combine] * 4 + [self.reduce] * 3 + [
            self.normalize, self.find_largest, self.multiply, self.multiply, self.convolve,
            self.pool, self.transpose, self.pad, self.slice, self.insert, self.concatenate,
            self.reshape, self.gather, self.loop, self.branch]
        self.values.append(self.argument(self.shape(self.random.randint(1, 3))))
        for _ in range(self.random.randint(3, 10)):
            value = self.random.choice(steps)(self.random.choice(self.values[-3:]))
            if value:
                self.values.append(value)
        results = [self.values[-1], *self.random.sample(self.values, len(self.values) // 4)]
        self.result_types = [self.type(result.shape) for result in results]
        parameters = [f"%arg{place}: {type}" for place, type in enumerate(self.argument_types)]
        self.source = "\n  ".join([
            f"func.func @f({', '.join(parameters)}) -> ({', '.join(self.result_types)}) {{",
            *self.lines,
            f"return {', '.join(result.name for result in results)}"
            f" : {', '.join(self.result_types)}"]) + "\n}\n"

    # Pieces

    def emit(self, text, results=1):
        self.count += 1
        self.lines.append(f"%v{self.count}{f':{results}' * (results > 1)} = {text}")
        return f"%v{self.count}"

    def type(self, shape):
        return spell(self.element, ["?" if self.is_dynamic else size for size in shape])

    def extent(self, most):
        if self.has_empties and self.random.random() < 0.2:
            return 0
        return self.random.choice([size for size in SIZES if size <= max(most, 1)])

    def shape(self, rank, room=MAX_ELEMENTS):
        sizes = []
        for _ in range(rank):
            sizes.append(self.extent(room // max(math.prod(sizes), 1)))
        self.random.shuffle(sizes)
        return tuple(sizes)

    def add_argument(self, argument, type):
        self.arguments.append(argument)
        self.argument_types.append(type)
        return f"%arg{len(self.arguments) - 1}"

    def argument(self, shape):
        values = [self.random.randint(-9, 9) for _ in range(math.prod(shape))]
        return Value(self.add_argument(Tensor(self.element, shape, values), self.type(shape)),
                     shape, 9)

    def find(self, shape):
        known = [value for value in self.values if value.shape == shape]
        return self.limit(self.random.choice(known), 1000) if known else self.argument(shape)

    def size(self, number):
        if not self.is_dynamic:
            return str(number)
        if number not in self.sizes:
            self.sizes[number] = self.add_argument(number, "index")
        return self.sizes[number]

    def list(self, numbers):
        return "[" + ", ".join(map(self.size, numbers)) + "]"

    def constant(self, number):
        return self.emit(f"arith.constant {number}{'.0' * (self.element[0] == 'f')}"
                         f" : {self.element}")

    def op(self, name):
        is_float = self.element[0] == "f"
        if name in ("max", "min"):
            return f"arith.{name}{'imumf' if is_float else 'si'}"
        return f"arith.{name}{'f' if is_float else 'i'}"

    def from_index(self, result, index):
        if self.element[0] == "i":
            return f"{result} = arith.index_cast {index} : index to {self.element}"
        return (f"{result}_int = arith.index_cast {index} : index to i32 "
                f"{result} = arith.sitofp {result}_int : i32 to {self.element}")

    def filled(self, shape, number=0):
        sizes = ", ".join(map(self.size, shape)) if self.is_dynamic else ""
        empty = self.emit(f"tensor.empty({sizes}) : {self.type(shape)}")
        return Value(self.emit(f"linalg.fill ins({self.constant(number)} : {self.element})"
                               f" outs({empty} : {self.type(shape)}) -> {self.type(shape)}"),
                     shape, abs(number))

    def operands(self, values):
        return (", ".join(value.name for value in values) + " : "
                + ", ".join(self.type(value.shape) for value in values))

    def generic(self, rank, inputs, outputs, body):
        """Each operand is a value and its loops. The body's arguments are %x0, %x1 and so on."""
        maps = ", ".join(affine_map(rank, loops) for _, loops in inputs + outputs)
        kinds = ", ".join('"parallel"' if loop in outputs[0][1] else '"reduction"'
                          for loop in range(rank))
        block = ", ".join(f"%x{place}: {self.element}" for place in range(len(inputs + outputs)))
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            f" ins({self.operands([value for value, _ in inputs])})"
            f" outs({self.operands([value for value, _ in outputs])}) {{ ^bb0({block}): {body} }}"
            f" -> ({', '.join(self.type(value.shape) for value, _ in outputs)})", len(outputs))

    def named(self, op, inputs, shape, bound):
        initial = self.random.choice([self.filled, self.find])(shape)
        return Value(self.emit(f"linalg.{op} ins({self.operands(inputs)})"
                               f" outs({self.operands([initial])}) -> {self.type(shape)}"),
                     shape, bound + initial.bound)

    def binary(self, name, x, y, loops):
        """`loops` are the axes of `x` that `y` has."""
        every = range(len(x.shape))
        body = f"%y = {self.op(name)} %x0, %x1 : {self.element} linalg.yield %y : {self.element}"
        return Value(self.generic(len(every), [(x, every), (y, loops)],
                                  [(self.filled(x.shape), every)], body),
                     x.shape, x.bound * y.bound if name == "mul" else x.bound + y.bound)

    def limit(self, x, bound):
        if x.bound <= bound:
            return x
        low = self.binary("min", x, self.filled((), bound), [])
        return self.binary("max", low, self.filled((), -bound), [])._replace(bound=bound)

    def some_axes(self, x, least=0):
        rank = len(x.shape)
        if self.random.random() < 0.5:
            return list(range(self.random.randint(min(least, rank), rank)))
        return self.random.sample(range(rank), self.random.randint(min(least, rank), rank))

    def view(self, x, shape):
        """`x` in another shape of as many elements."""
        for op, rank, source, target in [("collapse", len(x.shape), x.shape, None),
                                         ("expand", len(shape), None, shape)]:
            flat = (math.prod(shape),)
            if rank > 1:
                sizes = f" output_shape {self.list(shape)}" if target else ""
                x = Value(self.emit(f"tensor.{op}_shape {x.name} [{list(range(rank))}]{sizes} :"
                                    f" {self.type(source or flat)} into"
                                    f" {self.type(target or flat)}"), target or flat, x.bound)
        return x

    # Steps, each of which gives a new value from `x`, or nothing

    def combine(self, x):
        loops = self.some_axes(x)
        return self.binary(self.random.choice(["add", "sub", "mul", "max"]), self.limit(x, 1000),
                           self.find(tuple(x.shape[loop] for loop in loops)), loops)

    def reduce(self, x, kept=None):
        kept = self.some_axes(x)[:-1] if kept is None else kept
        x, shape = self.limit(x, 500), tuple(x.shape[loop] for loop in kept)
        name = self.random.choice(["add", "add", "max", "min"])
        initial = self.random.choice([self.filled, self.find])(shape)
        body = f"%y = {self.op(name)} %x0, %x1 : {self.element} linalg.yield %y : {self.element}"
        terms = math.prod(size for loop, size in enumerate(x.shape) if loop not in kept)
        return Value(self.generic(len(x.shape), [(x, range(len(x.shape)))], [(initial, kept)],
                                  body), shape, x.bound * max(terms, 1) + initial.bound)

    def normalize(self, x):
        rows = list(range(len(x.shape) - 1))
        for _ in range(self.random.randint(1, 2)):
            x = self.limit(x, 500)
            x = self.binary("sub", x, self.reduce(x, rows), rows)
        return x

    def find_largest(self, x):
        if not x.shape:
            return None
        axis = self.random.randrange(len(x.shape))
        kept = [loop for loop in range(len(x.shape)) if loop != axis]
        shape, element = tuple(x.shape[loop] for loop in kept), self.element
        compare = "arith.cmpf ogt" if element[0] == "f" else "arith.cmpi sgt"
        body = (f"%i = linalg.index {axis} : index {self.from_index('%place', '%i')}"
                f" %wins = {compare}, %x0, %x1 : {element}"
                f" %best = {self.op('max')} %x0, %x1 : {element}"
                f" %at = arith.select %wins, %place, %x2 : {element}"
                f" linalg.yield %best, %at : {element}, {element}")
        outputs = [(self.filled(shape, -5), kept), (self.filled(shape), kept)]
        both = self.generic(len(x.shape), [(x, range(len(x.shape)))], outputs, body)
        return Value(f"{both}#1", shape, x.shape[axis])

    def multiply(self, x):
        if len(x.shape) not in (1, 2, 3):
            return None
        x, depth = self.limit(x, 50), x.shape[-1]
        width = self.extent(min(MAX_ELEMENTS // max(math.prod(x.shape[:-1]), 1),
                                MAX_ELEMENTS // max(depth * math.prod(x.shape[:-2]), 1)))
        op, other, shape = self.random.choice({
            1: [("dot", (depth,), ()), ("vecmat", (depth, width), (width,))],
            2: [("matmul", (depth, width), (x.shape[0], width)),
                ("matvec", (depth,), x.shape[:1]),
                (f"matmul indexing_maps = [{affine_map(3, [0, 2])}, {affine_map(3, [1, 2])},"
                 f" {affine_map(3, [0, 1])}]", (width, depth), (x.shape[0], width))],
            3: [("batch_matmul", (x.shape[0], depth, width), (*x.shape[:2], width))],
        }[len(x.shape)])
        return self.named(op, [x, self.limit(self.find(other), 9)], shape, 9 * x.bound * depth)

    def slide(self, x):
        """Gives `x` as a batch of one image, a window, its attributes, and the output's sides."""
        if len(x.shape) != 3 or 0 in x.shape:
            return None
        stride, dilation = self.random.randint(1, 2), self.random.randint(1, 2)
        window = tuple(self.random.randint(1, min((size - 1) // dilation + 1, 3))
                       for size in x.shape[1:])
        sides = tuple((size - (taps - 1) * dilation - 1) // stride + 1
                      for size, taps in zip(x.shape[1:], window))
        return (self.view(self.limit(x, 50), (1, *x.shape)), window,
                f"{{dilations = dense<{dilation}> : tensor<2xi64>,"
                f" strides = dense<{stride}> : tensor<2xi64>}}", sides)

    def convolve(self, x):
        if not (sliding := self.slide(x)):
            return None
        image, window, attributes, sides = sliding
        depth = x.shape[0] * math.prod(window)
        filters = self.extent(MAX_ELEMENTS // max(math.prod(sides), depth))
        return self.view(self.named(f"conv_2d_nchw_fchw {attributes}",
                                    [image, self.argument((filters, x.shape[0], *window))],
                                    (1, filters, *sides), 9 * image.bound * depth),
                         (filters, *sides))

    def pool(self, x):
        if not (sliding := self.slide(x)):
            return None
        image, window, attributes, sides = sliding
        return self.named(f"pooling_nchw_{self.random.choice(['sum', 'max'])} {attributes}",
                          [image, self.filled(window)], (1, x.shape[0], *sides), 9 * image.bound)

    def transpose(self, x):
        order = self.random.sample(range(len(x.shape)), len(x.shape))
        shape = tuple(x.shape[axis] for axis in order)
        return shape and Value(self.emit(
            f"linalg.transpose ins({self.operands([x])})"
            f" outs({self.operands([self.filled(shape)])}) permutation = {order}"), shape, x.bound)

    def pad(self, x):
        low, high = ([self.random.randint(0, 2) for _ in x.shape] for _ in range(2))
        # Upstream refuses an empty slice at the very end of a tensor.
        high = [after or int(size == 0) for after, size in zip(high, x.shape)]
        shape = tuple(map(sum, zip(low, x.shape, high)))
        if not shape or math.prod(shape) > MAX_ELEMENTS:
            return None
        block = ", ".join(f"%i{axis}: index" for axis in range(len(shape)))
        return Value(self.emit(
            f"tensor.pad {x.name} low{self.list(low)} high{self.list(high)} {{ ^bb0({block}):"
            f" tensor.yield {self.constant(7)} : {self.element} }}"
            f" : {self.type(x.shape)} to {self.type(shape)}"), shape, max(x.bound, 7))

    def window(self, x):
        offsets = [self.random.randrange(size) for size in x.shape]
        strides = [self.random.choice([1, 1, 2, 3]) for _ in x.shape]
        shape = tuple(self.random.randint(1, (size - offset - 1) // stride + 1)
                      for size, offset, stride in zip(x.shape, offsets, strides))
        return shape, f"{self.list(offsets)} {self.list(shape)} {self.list(strides)}"

    def slice(self, x):
        if not x.shape or 0 in x.shape:
            return None
        shape, place = self.window(x)
        return Value(self.emit(f"tensor.extract_slice {x.name}{place} :"
                               f" {self.type(x.shape)} to {self.type(shape)}"), shape, x.bound)

    def insert(self, x):
        if not x.shape or 0 in x.shape:
            return None
        shape, place = self.window(x)
        part = self.find(shape)
        return Value(self.emit(f"tensor.insert_slice {part.name} into {x.name}{place} :"
                               f" {self.type(shape)} into {self.type(x.shape)}"),
                     x.shape, max(x.bound, part.bound))

    def concatenate(self, x):
        if not x.shape or 0 in x.shape or 2 * math.prod(x.shape) > MAX_ELEMENTS:
            return None
        axis = self.random.randrange(len(x.shape))

        def resize(size):
            return (*x.shape[:axis], size, *x.shape[axis + 1:])

        other = self.find(resize(self.extent(x.shape[axis]) or 1))
        shape = resize(x.shape[axis] + other.shape[axis])
        return Value(self.emit(f"tensor.concat dim({axis}) {x.name}, {other.name} :"
                               f" ({self.type(x.shape)}, {self.type(other.shape)})"
                               f" -> {self.type(shape)}"), shape, max(x.bound, other.bound))

    def reshape(self, x):
        if not x.shape or 0 in x.shape:
            return None
        rest, shape = math.prod(x.shape), []
        for _ in range(self.random.randint(0, 2)):
            shape.append(self.random.choice([size for size in range(1, 70) if rest % size == 0]))
            rest //= shape[-1]
        return self.view(x, (*shape, rest))

    def gather(self, x):
        if not x.shape or 0 in x.shape:
            return None
        shape, axes = self.shape(1), range(len(x.shape))
        body = "%j = arith.muli %i, %i : index " + " ".join(
            f"%n{axis} = arith.constant {x.shape[axis]} : index"
            f" %i{axis} = arith.remui %j, %n{axis} : index" for axis in axes)
        indices = ", ".join(f"%i{axis}" for axis in axes)
        return Value(self.emit(
            f"tensor.generate {self.size(shape[0]) * self.is_dynamic} {{ ^bb0(%i: index): {body}"
            f" %x = tensor.extract {x.name}[{indices}] : {self.type(x.shape)}"
            f" tensor.yield %x : {self.element} }} : {self.type(shape)}"), shape, x.bound)

    def region(self, x):
        """Gives the text of a region that changes `x`."""
        outer, self.lines = self.lines, []
        y = self.limit(self.random.choice([self.combine, self.normalize, self.insert])(x) or x, 99)
        inner, self.lines = self.lines, outer
        return "{\n    " + "\n    ".join([*inner, f"scf.yield {self.operands([y])} }}"])

    def loop(self, x):
        x = self.limit(x, 99)
        first, end, step = (self.emit(f"arith.constant {number} : index")
                            for number in (1, self.random.randint(0, 7), 2))
        carried = f"%carried{self.count}"
        body = self.region(Value(carried, x.shape, 99))
        return Value(self.emit(f"scf.for %trip = {first} to {end} step {step} iter_args("
                               f"{carried} = {x.name}) -> {self.type(x.shape)} {body}"),
                     x.shape, 99)

    def branch(self, x):
        if self.random.random() < 0.5:
            condition = self.add_argument(self.random.randint(0, 1), "i1")
        else:
            scalar = self.emit(f"tensor.extract {self.reduce(x, []).name}[] : {self.type(())}")
            compare = "arith.cmpf ogt" if self.element[0] == "f" else "arith.cmpi sgt"
            condition = self.emit(f"{compare}, {scalar}, {self.constant(0)} : {self.element}")
        return Value(self.emit(f"scf.if {condition} -> {self.type(x.shape)} {self.region(x)}"
                               f" else {self.region(x)}"), x.shape, 99)


if __name__ == "__main__":
    print(Function(int(sys.argv[1])).source)
