"""Writes random ops that have no effect, and whose results are the same on every device."""
import itertools
from dataclasses import dataclass

from datatypes import (F32, FLOATS, I1, I32, I64, INTEGERS, Type, choose_bits, choose_integer,
                       choose_scalar, choose_type, vector)
from formats import FORMATS

BINARY = [f"arith.{name}" for name in """addi subi muli andi ori xori minui minsi maxui maxsi divui
    divsi remui remsi ceildivui ceildivsi floordivsi shli shrui shrsi""".split()]
BINARY += [f"vyre.{name}" for name in "divu divs remu rems shl shru shrs rotl rotr".split()]
BINARY += ["math.ipowi"]
INTEGER_TESTS = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_TESTS = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
FLOAT_CHOICES = "minnumf maxnumf minimumf maximumf".split()


@dataclass(frozen=True)
class Value:
    name: str
    type: Type
    # The same in the whole workgroup, in a way that the compiler must see.
    is_uniform: bool = False

    def __str__(self):
        return self.name


class Expressions:
    """`values` are those in scope that later ops may take."""

    def __init__(self, rng):
        self.rng, self.lines, self.indent, self.values = rng, [], 1, []
        self.names = (f"%v{number}" for number in itertools.count())

    def add(self, line):
        self.lines.append("  " * self.indent + line)

    def define_all(self, types, text, is_uniform=False):
        values = [Value(next(self.names), type, is_uniform) for type in types]
        self.add(f"{', '.join(map(str, values))} = {text}")
        return values

    def define(self, type, text, *operands):
        """The result is uniform if there are operands, and all of them are."""
        return self.define_all([type], text, bool(operands) and all(
            operand.is_uniform for operand in operands))[0]

    def number(self, bits, type=I32):
        text = ("false", "true")[bits] if type == I1 else f"{bits:#x} : {type}"
        return self.define_all([type], f"arith.constant {text}", True)[0]

    def apply(self, op, x, *others, to=None):
        """`op` is a name and whatever precedes the operands. An integer becomes a constant."""
        operands = [x] + [self.number(y, x.type) if isinstance(y, int) else y for y in others]
        result = to or (x.type.with_scalar(I1) if "arith.cmp" in op or "math.is" in op else x.type)
        return self.define(result, f"{op} {', '.join(map(str, operands))} : {x.type}"
                           + (f" to {to}" if to else ""), *operands)

    def select(self, condition, x, y):
        return self.define(x.type, f"arith.select {condition}, {x}, {y} : "
                           + f"{condition.type}, " * condition.type.is_vector + str(x.type),
                           condition, x, y)

    def assemble(self, type, parts):
        op = "vector.from_elements" if type.is_vector else "vyre.pack"
        return self.define(type, f"{op} {', '.join(map(str, parts))} : {type}", *parts)

    def extract(self, whole, position):
        part = whole.type.parts[position]
        return self.define(part, f"vector.extract {whole}[{position}] : {part} from {whole.type}"
                           if whole.type.is_vector else
                           f'vyre.extract {whole}["f{position}"] : {whole.type}', whole)

    def constant(self, type):
        if not type.parts:
            return self.number(choose_bits(self.rng, type), type)
        if not type.is_vector or type.parts[0] == I1:
            return self.assemble(type, [self.constant(part) for part in type.parts])
        lanes = [hex(choose_bits(self.rng, part)) for part in type.parts]
        listed = self.rng.choice([lanes[0], f"[{', '.join(lanes)}]"])
        return self.define_all([type], f"arith.constant dense<{listed}> : {type}", True)[0]

    def settle(self, x):
        """Takes from a float what devices may differ on: a NaN's bits, and the sign of a zero."""
        nan = self.number(FORMATS[x.type.text].nan, x.type)
        x = self.select(self.apply("math.isnan", x), nan, x)
        return self.select(self.apply("arith.cmpf oeq,", x, 0), self.number(0, x.type), x)

    def convert(self, x, scalar):
        """Some scalar of `x`, as another type."""
        while x.type.parts:
            x = self.extract(x, self.rng.randrange(len(x.type.parts)))
        if x.type == scalar:
            return x
        if x.type.is_float and scalar.is_float:
            if x.type.width == scalar.width:
                x = self.convert(x, F32)
            return self.settle(self.apply(
                "arith.truncf" if scalar.width < x.type.width else "arith.extf", x, to=scalar))
        if x.type.is_float or scalar.is_float:
            names = ["arith.uitofp", "arith.sitofp"] if scalar.is_float else [
                "vyre.fptoui", "vyre.fptosi", "arith.fptoui", "arith.fptosi"]
        else:
            names = ["arith.trunci"] if scalar.width < x.type.width else [
                "arith.extui", "arith.extsi"]
        return self.apply(self.rng.choice(names), x, to=scalar)

    def get(self, type, uniform=False, constant=0.15):
        """A value of any type that is asked for, most often a recent one."""
        if self.rng.random() < constant:
            return self.constant(type)
        pool = [value for value in self.values if value.is_uniform or not uniform]
        fitting = [value for value in pool if value.type == type]
        if fitting and self.rng.random() < 0.8:
            return self.rng.choice(fitting[-6:])
        if type.parts:
            return self.assemble(type, [self.get(part, uniform) for part in type.parts])
        return self.convert(self.rng.choice(pool), type)

    def below(self, bound, uniform=False):
        return self.apply("vyre.remu", self.get(I32, uniform), bound)

    def condition(self, uniform=False):
        if self.rng.random() < 0.2:
            return self.get(I1, uniform)
        x = self.get(choose_integer(self.rng), uniform, constant=0)
        return self.apply(f"arith.cmpi {self.rng.choice(INTEGER_TESTS)},", x,
                          self.get(x.type, uniform))

    def choose_shape(self, scalar):
        return vector(self.rng.randint(2, 4), scalar) if self.rng.random() < 0.12 else scalar

    def get_some(self, predicate, make):
        fitting = [value for value in self.values if predicate(value.type)]
        return self.rng.choice(fitting) if fitting and self.rng.random() < 0.7 else self.get(make())

    def compute(self):
        makers = {self.make_binary: 12, self.make_unary: 2, self.make_extended: 1.5,
                  self.make_comparison: 2, self.make_selection: 2, self.make_cast: 2,
                  self.make_float_test: 1.5, self.make_float: 1, self.make_vector: 3,
                  self.make_field: 2, self.make_odd_integer: 1.5, self.make_wide_vector: 1,
                  self.make_complex: 0.5}
        return self.rng.choices(list(makers), makers.values())[0]()

    def make_binary(self):
        x = self.get(self.choose_shape(choose_integer(self.rng)))
        return self.apply(self.rng.choice(BINARY), x, self.get(x.type, constant=0.3))

    def make_unary(self):
        return self.apply("math." + self.rng.choice(["absi", "ctlz", "cttz", "ctpop"]),
                          self.get(self.choose_shape(choose_integer(self.rng))))

    def make_extended(self):
        type, name = choose_integer(self.rng), self.rng.choice(["addui", "mului", "mulsi"])
        text = f"arith.{name}_extended {self.get(type)}, {self.get(type)} : {type}"
        return self.rng.choice(self.define_all([type, I1], text + ", i1") if name == "addui" else
                               self.define_all([type, type], text))

    def make_comparison(self):
        x = self.get(self.choose_shape(choose_integer(self.rng)))
        return self.apply(f"arith.cmpi {self.rng.choice(INTEGER_TESTS)},", x, self.get(x.type))

    def make_selection(self):
        type = choose_type(self.rng)
        by_lane = type.is_vector and self.rng.random() < 0.5
        return self.select(self.get(type.with_scalar(I1)) if by_lane else self.condition(),
                           self.get(type), self.get(type))

    def make_index(self, x):
        cast = self.rng.choice(["arith.index_cast", "arith.index_castui"])
        return self.apply(cast, x, to=Type("index"))

    def make_cast(self):
        x = self.get(choose_scalar(self.rng))
        if x.type.is_float or self.rng.random() < 0.7:
            return self.convert(x, choose_scalar(self.rng))
        # An index has 32 bits, whatever upstream's folders think.
        index = self.apply(self.rng.choice(BINARY[:20]), self.make_index(x),
                           self.make_index(self.get(I32)))
        return self.apply(self.rng.choice(["arith.index_cast", "arith.index_castui"]), index,
                          to=choose_integer(self.rng))

    def make_float_test(self):
        x = self.get(self.choose_shape(self.rng.choice(FLOATS)))
        return self.rng.choice([
            lambda: self.apply(f"arith.cmpf {self.rng.choice(FLOAT_TESTS)},", x, self.get(x.type)),
            lambda: self.apply("arith." + self.rng.choice(FLOAT_CHOICES), x, self.get(x.type)),
            lambda: self.apply("math.is" + self.rng.choice(["nan", "inf", "finite", "normal"]), x),
            lambda: self.apply("vyre.fpto" + self.rng.choice(["ui", "si"]), x,
                               to=x.type.with_scalar(choose_integer(self.rng)))])()

    def make_float(self):
        """Arithmetic that stays among normal numbers, where it is exact on every device."""
        type = self.rng.choice(FLOATS)

        def make_operand():
            return self.convert(self.get(self.rng.choice(INTEGERS[1:4])), type)

        binary = "arith.addf arith.subf arith.mulf arith.divf arith.remf".split()
        x = self.apply("arith.mulf", make_operand(),
                       FORMATS[type.text].to_bits(self.rng.choice([0.5, 0.1])))
        for _ in range(self.rng.randint(1, 2)):
            name = self.rng.choice(binary + """arith.negf math.absf math.sqrt
                math.floor math.ceil math.trunc math.round math.roundeven""".split())
            x = self.apply(name, x, *[make_operand() for _ in range(name in binary)])
        return self.settle(x)

    def make_vector(self):
        x = self.get_some(lambda type: type.is_vector,
                          lambda: vector(self.rng.randint(2, 4), choose_scalar(self.rng)))
        type, scalar, count = x.type, x.type.parts[0], len(x.type.parts)
        kind = self.rng.choice("extract insert shuffle reduce bitcast broadcast split".split())
        if kind in ("extract", "insert"):
            at = self.rng.randrange(count) if self.rng.random() < 0.4 else self.make_index(
                self.rng.choice([lambda: self.below(6), lambda: self.get(I32)])())
            if kind == "extract":
                return self.define(scalar, f"vector.extract {x}[{at}] : {scalar} from {type}")
            return self.define(
                type, f"vector.insert {self.get(scalar)}, {x}[{at}] : {scalar} into {type}")
        if kind == "shuffle":
            mask = [self.rng.randrange(2 * count) for _ in range(self.rng.randint(2, 4))]
            return self.define(vector(len(mask), scalar),
                               f"vector.shuffle {x}, {self.get(type)} {mask} : {type}, {type}")
        if kind == "reduce":
            name = self.rng.choice(FLOAT_CHOICES if scalar.is_float else
                                   "add mul and or xor minui minsi maxui maxsi".split())
            start = f", {self.get(scalar)}" if self.rng.random() < 0.3 else ""
            return self.define(scalar,
                               f"vector.reduction <{name}>, {x}{start} : {type} into {scalar}")
        shapes = [vector(lanes, other) for other in INTEGERS[1:] for lanes in (2, 3, 4)
                  if lanes * other.width == count * scalar.width and scalar != I1]
        if kind == "bitcast" and shapes:
            return self.apply("vector.bitcast", x, to=self.rng.choice(shapes))
        if kind == "broadcast":
            return self.apply("vector.broadcast", self.get(scalar), to=type)
        return self.rng.choice(self.define_all(type.parts, f"vector.to_elements {x} : {type}"))

    def make_odd_integer(self):
        type = Type(f"i{self.rng.choice([2, 3, 4, 7, 12, 24, 33, 48])}")
        x, y = (self.convert(self.get(choose_integer(self.rng)), type) for _ in "xy")
        return self.convert(self.rng.choice([
            lambda: self.apply(self.rng.choice(BINARY[:20]), x, y),
            lambda: self.apply("math." + self.rng.choice(["absi", "ctlz", "cttz", "ctpop"]), x),
            lambda: self.apply(f"arith.cmpi {self.rng.choice(INTEGER_TESTS)},", x, y)])(),
            choose_integer(self.rng))

    def make_wide_vector(self):
        """A matrix of integers, reduced to a row in one of several ways."""
        scalar = self.rng.choice(INTEGERS[1:])
        height, width = self.rng.randint(1, 5), self.rng.randint(2, 4)
        row, matrix = vector(width, scalar), Type(f"vector<{height}x{width}x{scalar}>")

        def make(type, count):
            lanes = ", ".join(str(self.get(scalar)) for _ in range(count))
            return self.define(type, f"vector.from_elements {lanes} : {type}")

        x = self.apply(self.rng.choice(BINARY[:10]),
                       *(make(matrix, height * width) for _ in "xy"))
        start, kind = self.get(row), self.rng.choice(["contract", "reduce", "extract"])
        if kind == "contract":
            column = make(Type(f"vector<{height}x{scalar}>"), height)
            maps = ", ".join(f"affine_map<(i, j) -> ({axes})>" for axes in ("i, j", "i", "j"))
            return self.define(row, f"vector.contract {{indexing_maps = [{maps}], iterator_types = "
                                    f'["reduction", "parallel"]}} {x}, {column}, {start} '
                                    f": {matrix}, {column.type} into {row}")
        if kind == "extract":
            return self.define(
                row, f"vector.extract {x}[{self.rng.randrange(height)}] : {row} from {matrix}")
        turned = Type(f"vector<{width}x{height}x{scalar}>")
        x = self.define(turned, f"vector.transpose {x}, [1, 0] : {matrix} to {turned}")
        name = self.rng.choice("add mul and or xor minui minsi maxui maxsi".split())
        return self.define(
            row, f"vector.multi_reduction <{name}>, {x}, {start} [1] : {turned} to {row}")

    def make_complex(self):
        part = self.rng.choice(FLOATS)
        type = Type(f"complex<{part}>")

        def make():
            real, imaginary = (self.convert(self.get(INTEGERS[1]), part) for _ in "ri")
            return self.define(type, f"complex.create {real}, {imaginary} : {type}")

        z = self.apply("complex." + self.rng.choice(["add", "sub", "mul"]), make(), make())
        if self.rng.random() < 0.5:
            z = self.apply("complex." + self.rng.choice(["neg", "conj"]), z)
        name = self.rng.choice(["re", "im"])
        return self.settle(self.define(part, f"complex.{name} {z} : {type}"))

    def make_field(self):
        x = self.get_some(lambda type: type.parts and not type.is_vector,
                          lambda: choose_type(self.rng, composite=1))
        position = self.rng.randrange(len(x.type.parts))
        if x.type.is_vector or self.rng.random() < 0.5:
            return self.extract(x, position)
        part = self.get(x.type.parts[position])
        return self.define(
            x.type, f'vyre.insert {part}, {x}["f{position}"] : {part.type} into {x.type}', part, x)

    def get_words(self, x):
        """All the bits of a value."""
        if x.type.parts:
            return [word for position in range(len(x.type.parts))
                    for word in self.get_words(self.extract(x, position))]
        if x.type.is_float:
            x = self.apply("arith.bitcast", x, to=Type(f"i{x.type.width}"))
        high = [self.apply("vyre.shru", x, 32)] if x.type == I64 else []
        return [self.convert(part, I32) for part in [x, *high]]
