"""Writes random WGSL shaders whose results every implementation must agree on.

No invocation shares what it writes, every index is in bounds, and floats hold small integers.
"""
import random
import sys
from collections import namedtuple

INVOCATIONS = 8

Vector = namedtuple("Vector", "count element")
Matrix = namedtuple("Matrix", "count element")
Array = namedtuple("Array", "count element")
Struct = namedtuple("Struct", "name members alignment size")
# A way to a value: an expression, its type, and its address space if it can be assigned.
Named = namedtuple("Named", "text type space")
Function = namedtuple("Function", "name parameters result")

INTEGERS = ["u32", "i32", "u64", "i64"]
SUFFIXES = {"u32": "u", "i32": "i", "u64": "lu", "i64": "li"}


def spell(type):
    match type:
        case Vector(count, element):
            return f"vec{count}<{element}>"
        case Matrix(count, column):
            return f"mat{count}x{column.count}<f32>"
        case Array(count, element):
            return f"array<{spell(element)}, {count}>"
        case Struct(name):
            return name
    return type


def lay_out(type):
    """The alignment and the size, for a buffer to have a whole number of elements."""
    if isinstance(type, str):
        return (int(type[1:]) // 8,) * 2
    if isinstance(type, Struct):
        return type.alignment, type.size
    alignment, size = lay_out(type.element)
    if isinstance(type, Vector):
        return size * (type.count + type.count % 2), size * type.count
    return alignment, round_up(size, alignment) * type.count


def round_up(size, alignment):
    return size + -size % alignment


def count_scalars(type):
    if isinstance(type, Struct):
        return sum(map(count_scalars, type.members))
    return 1 if isinstance(type, str) else type.count * count_scalars(type.element)


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick, self.lines, self.count = self.random.choice, [], 0
        self.structs, self.functions, self.names = [], [], []

    def chance(self, share):
        return self.random.random() < share

    def fresh(self, stem):
        self.count += 1
        return f"{stem}_{self.count}"

    def same(self, first, second):
        return spell(first) == spell(second)

    # Types

    def make_type(self, depth=2, has_bools=True):
        scalar = self.pick(["u32", "i32", "f32"] * 3 + INTEGERS + ["bool"] * has_bools)
        kind = self.pick(["scalar"] * 3 + ["vector"] * 2 + ["matrix"]
                         + ["array", "struct"] * depth)
        if kind == "vector":
            return Vector(self.random.randint(2, 4), scalar)
        if kind == "matrix":
            return Matrix(self.random.randint(2, 4), Vector(self.random.randint(2, 4), "f32"))
        if kind == "array":
            element = self.make_type(depth - 1, has_bools)
            count = self.pick([1, 2, 3, 5, 70 // count_scalars(element) + 1])
            return Array(min(count, max(80 // count_scalars(element), 1)), element)
        return self.pick(self.structs) if kind == "struct" and self.structs else scalar

    def declare_struct(self, is_last):
        members = [self.make_type(1, has_bools=False) for _ in range(self.random.randint(1, 4))]
        while len(members) > 1 and sum(map(count_scalars, members)) > 90:
            members.pop()
        fields, end, widest = [], 0, 1
        for number, member in enumerate(members):
            (alignment, size), attributes = lay_out(member), ""
            # wgpu forgets a struct's own @align when another struct holds it.
            if is_last and self.chance(0.1):
                alignment, attributes = 64, "@align(64) "
            if self.chance(0.1):
                size += self.pick([4, 8, 20])
                attributes += f"@size({size}) "
            fields.append(f"{attributes}m{number}: {spell(member)}")
            end, widest = round_up(end, alignment) + size, max(widest, alignment)
        struct = Struct(self.fresh("S"), members, widest, round_up(end, widest))
        self.lines.append(f"struct {struct.name} {{ {', '.join(fields)} }}")
        self.structs.append(struct)

    # Expressions. None is constant, so none can be refused for its value.

    def step_into(self, named, depth):
        type = named.type
        if isinstance(type, Struct):
            number = self.random.randrange(len(type.members))
            return Named(f"{named.text}.m{number}", type.members[number], named.space)
        position = self.random.randrange(type.count)
        if depth > 0 and self.chance(0.5):
            step = f"[{self.make_value('u32', min(depth - 1, 1))} % {type.count}u]"
        else:
            step = f".{'xyzw'[position]}" if isinstance(type, Vector) else f"[{position}]"
        return Named(named.text + step, type.element, named.space)

    def find(self, wanted, depth, spaces=None):
        """Some part of something in scope, of the wanted type if that is given."""
        for _ in range(12):
            named = self.pick(self.names)
            if spaces and named.space not in spaces:
                continue
            while not (self.same(named.type, wanted) if wanted else self.chance(0.3)):
                if isinstance(named.type, str):
                    break
                named = self.step_into(named, depth)
            if not wanted or self.same(named.type, wanted):
                return named
        return None

    def make_leaf(self, type):
        if isinstance(type, str):
            word = f"data[(id + {self.random.randrange(64)}u) % 64u]"
            return {"f32": f"f32({word} % 9u)", "bool": f"({word} % 2u == 0u)",
                    "i64": f"i64(i32({word}))"}.get(type, f"{type}({word})")
        if isinstance(type, Vector):
            return f"{spell(type)}({self.make_leaf(type.element)})"
        return self.construct(type, 0)

    def construct(self, type, depth):
        parts = type.members if isinstance(type, Struct) else [type.element] * type.count
        lucky = self.random.randrange(len(parts))
        values = [self.make_value(part, depth if len(parts) < 6 else 0)
                  if number == lucky or self.chance(4 / count_scalars(type))
                  else self.make_constant(part) for number, part in enumerate(parts)]
        return f"{spell(type)}({', '.join(values)})"

    def make_constant(self, type):
        if type in INTEGERS:
            return f"{self.pick([0, 1, 2, 7, 31, 32, 255, 2**31 - 1])}{SUFFIXES[type]}"
        if isinstance(type, str):
            return self.pick(["true", "false"] if type == "bool" else ["0.0", "2.0", "-3.0"])
        parts = type.members if isinstance(type, Struct) else [type.element] * type.count
        values = [] if self.chance(0.3) else map(self.make_constant, parts)
        return f"{spell(type)}({', '.join(values)})"

    def make_lanewise(self, type, depth):
        scalar = type if isinstance(type, str) else type.element

        def shaped(element):
            return element if isinstance(type, str) else Vector(type.count, element)

        def value(element=scalar):
            return self.make_value(shaped(element), depth - 1)

        other = self.pick(["u32", "i32", "f32", "u64", "i64"])
        if self.chance(0.1):
            return f"select({value()}, {value()}, {value('bool')})"
        if scalar == "bool":
            logic = ["&", "|", "==", "!="] + ["&&", "||"] * 2 * (type == "bool")
            return self.pick([
                lambda: f"({value()} {self.pick(logic)} {value()})", lambda: f"(!{value()})",
                lambda: f"(({value(other)}) {self.pick('< <= > >= == !='.split())} "
                        f"{value(other)})"])()
        if scalar == "f32":
            # Going through an integer keeps the magnitude small, and drops the sign of a zero.
            exact = self.pick([
                lambda: f"{value()} {self.pick('+-*')} {value()}",
                lambda: f"{self.pick(['min', 'max', 'step'])}({value()}, {value()})",
                lambda: f"{self.pick(['floor', 'ceil', 'round', 'trunc'])}({value()} * 0.25)",
                lambda: f"{self.pick(['abs', 'sign', '-'])}({value()})",
                lambda: value("i32")])()
            return f"{spell(type)}({spell(shaped('i32'))}({exact}) % 17)"
        functions = ["abs", "~"] + ["-", "sign"] * (scalar[0] == "i") + [
            "countOneBits", "countLeadingZeros", "countTrailingZeros", "reverseBits",
            "firstLeadingBit", "firstTrailingBit"] * ("32" in scalar)
        if "64" in scalar and "32" in other and other != "f32":
            # wgpu widens by the sign of the result, which changes the value.
            other = scalar[0] + "32"
        return self.pick([
            lambda: f"({value()} {self.pick('+-*/%&|^')} {value()})",
            lambda: f"({value()} {self.pick('+-*/%')} {self.make_constant(scalar)})",
            lambda: f"({value()} {self.pick(['<<', '>>'])} "
                    f"({value('u32')} % {self.pick([5, int(scalar[1:])])}u))",
            lambda: f"({self.pick(functions)}({value()}))",
            lambda: f"{self.pick(['min', 'max'])}({value()}, {value()})",
            lambda: f"{spell(type)}({value(self.pick([other, 'bool']))})",
            lambda: f"extractBits({value()}, {self.make_leaf('u32')} % 40u, "
                    f"{self.make_leaf('u32')} % 40u)" if "32" in scalar else value()])()

    def make_product(self, type, depth):
        inner, rows = self.random.randint(2, 4), type.count
        if self.chance(0.5):
            return (f"{self.make_value(Matrix(inner, Vector(rows, 'f32')), depth - 1)} * "
                    f"{self.make_value(Vector(inner, 'f32'), depth - 1)}")
        return (f"{self.make_value(Vector(inner, 'f32'), depth - 1)} * "
                f"{self.make_value(Matrix(rows, Vector(inner, 'f32')), depth - 1)}")

    def make_value(self, type, depth=3):
        if self.chance(0.35 if depth else 0.8) and (named := self.find(type, depth)):
            return named.text
        if depth <= 0:
            return self.make_leaf(type)
        callable = [each for each in self.functions
                    if self.same(each.result, type) and not any(
                        isinstance(parameter, Named) for parameter in each.parameters)]
        if callable and self.chance(0.3):
            return self.make_call(self.pick(callable), depth)
        if isinstance(type, Matrix) and self.chance(0.3):
            turned = Matrix(type.element.count, Vector(type.count, "f32"))
            return f"transpose({self.make_value(turned, depth - 1)})"
        if isinstance(type, Vector) and self.chance(0.15):
            source = Vector(self.random.randint(2, 4), type.element)
            lanes = "".join(self.pick("xyzw"[:source.count]) for _ in range(type.count))
            return f"{self.make_value(source, depth - 1)}.{lanes}"
        if isinstance(type, Vector) and type.element == "f32" and self.chance(0.3):
            return f"{spell(type)}(vec{type.count}<i32>({self.make_product(type, depth)}) % 17)"
        if isinstance(type, str) or isinstance(type, Vector) and self.chance(0.7):
            return self.make_lanewise(type, depth)
        return self.construct(type, depth - 1)

    def make_call(self, function, depth):
        """A pointer parameter is a `Named` with no text, and gets a variable of its own."""
        arguments = []
        for parameter in function.parameters:
            if isinstance(parameter, Named):
                name = self.fresh("v")
                self.lines.append(f"var {name} = {self.make_value(parameter.type, 1)};")
                arguments.append(Named(name, parameter.type, "function"))
            else:
                arguments.append(self.make_value(parameter, depth - 1))
        self.names += [each for each in arguments if isinstance(each, Named)]
        texts = [f"&{each.text}" if isinstance(each, Named) else each for each in arguments]
        return f"{function.name}({', '.join(texts)})"

    # Statements

    def write_block(self, depth, exits, opener="{", closer="}"):
        """`exits` are the statements that may leave the block."""
        self.lines.append(opener)
        known = len(self.names)
        for _ in range(self.random.randint(1, 3)):
            self.write_statement(depth - 1, exits)
        if exits and self.chance(0.3):
            self.lines.append(self.pick(exits)())
        del self.names[known:]
        self.lines.append(closer)

    def write_loop(self, depth, exits):
        counter, trips = self.fresh("i"), self.random.randint(0, 4)
        inner = [each for each in exits if each.__name__ == "leave_function"] + [
            lambda: "break;", self.go_on]
        kind = self.pick(["for", "while", "loop"])
        self.lines.append("{" if kind == "for" else f"{{ var {counter} = 0u;")
        self.names.append(Named(counter, "u32", None))
        if kind == "for":
            self.write_block(depth, inner,
                             f"for (var {counter} = 0u; {counter} < {trips}u; {counter}++) {{")
        elif kind == "while":
            self.write_block(depth, inner, f"while {counter} < {trips}u {{ {counter} += 1u;")
        else:
            self.write_block(depth, inner, "loop { {")
            self.write_block(0, [], "continuing { {")
            self.lines.append(f"{counter}++; break if {counter} > {trips}u; }} }}")
        self.names.pop()
        self.lines.append("}")

    def go_on(self):
        return "continue;"

    def write_switch(self, depth, exits):
        self.lines.append(f"switch {self.make_value('u32', 2)} % 6u {{")
        labels = self.random.sample(range(6), self.random.randint(0, 5)) + ["default"]
        self.random.shuffle(labels)
        while labels:
            count = self.random.randint(1, 2)
            own, labels = labels[:count], labels[count:]
            self.write_block(depth, exits + [lambda: "break;"],
                             f"case {', '.join(map(str, own))} {{")
        self.lines.append("}")

    def write_assignment(self):
        target = self.find(None, 2, spaces=["function", "private", "storage", "workgroup"])
        if not target:
            return
        scalar = target.type.element if isinstance(target.type, Vector) else target.type
        symbol = self.pick(["", "+", "-", "*", "^", "/", "|"]) if scalar in INTEGERS else ""
        # With a call on the right, implementations differ on when they read the old value.
        value = self.fresh("x")
        self.lines.append(f"let {value} = {self.make_value(target.type)};")
        self.lines.append(f"{target.text} {symbol}= {value};")

    def write_statement(self, depth, exits):
        kind = self.pick(["declare", "assign", "assign", "record", "record", "call"]
                         + ["if", "loop", "switch"] * (depth > 0))
        if kind == "declare":
            type, name, keyword = self.make_type(), self.fresh("v"), self.pick(["let", "var"])
            self.lines.append(f"{keyword} {name}: {spell(type)} = {self.make_value(type)};")
            self.names.append(Named(name, type, "function" if keyword == "var" else None))
        elif kind == "assign":
            self.write_assignment()
        elif kind == "record":
            self.record(self.make_value(self.pick(INTEGERS[:2])))
        elif kind == "call" and self.functions:
            function, name = self.pick(self.functions), self.fresh("r")
            call = self.make_call(function, 2)
            self.lines.append(f"let {name} = {call};")
            self.names.append(Named(name, function.result, None))
        elif kind == "if":
            conditions = [self.make_value("bool", 2) for _ in range(self.random.randint(1, 3))]
            for number, condition in enumerate(conditions):
                self.write_block(depth, exits, f"{'else ' * (number > 0)}if {condition} {{")
            if self.chance(0.4):
                self.write_block(depth, exits, "else {")
        elif kind == "loop":
            self.write_loop(depth, exits)
        elif kind == "switch":
            self.write_switch(depth, exits)

    def record(self, value):
        self.lines.append(f"record(u32({value}));")

    def record_some(self, names):
        for named in names:
            while not isinstance(named.type, str):
                named = self.step_into(named, 0)
            self.record(f"i32({named.text})")

    # The module

    def write_function(self):
        known = len(self.names)
        result, parameters, texts = self.make_type(), [], []
        for _ in range(self.random.randint(0, 3)):
            type, name = self.make_type(), self.fresh("p")
            is_pointer = self.chance(0.3)
            parameters.append(Named("", type, "function") if is_pointer else type)
            texts.append(f"{name}: " + (f"ptr<function, {spell(type)}>" if is_pointer
                                        else spell(type)))
            self.names.append(Named(f"(*{name})", type, "function") if is_pointer
                              else Named(name, type, None))

        def leave_function():
            return f"return {self.make_value(result, 1)};"

        function = Function(self.fresh("f"), parameters, result)
        self.write_block(2, [leave_function],
                         f"fn {function.name}({', '.join(texts)}) -> {spell(result)} {{ {{")
        self.lines.append(leave_function() + " }")
        del self.names[known:]
        self.functions.append(function)

    def write(self):
        for left in range(self.random.randint(0, 3), 0, -1):
            self.declare_struct(is_last=left == 1)
        kept, own, shared = (self.make_type(has_bools=False), self.make_type(),
                             self.make_type(depth=1))
        table = Array(self.random.randint(1, 6), self.make_type(depth=1))
        self.lines.append(f"""
@group(0) @binding(0) var<storage> data: array<u32>;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read_write> kept: array<{spell(kept)}>;
var<workgroup> in_group: array<{spell(shared)}, {INVOCATIONS}>;
var<private> own: {spell(own)};
var<private> id: u32;
const table = {self.make_constant(table)};
fn record(value: u32) {{ sums[id] = sums[id] * 31u + value; }}""")
        self.names = [Named("own", own, "private"), Named("kept[id]", kept, "storage"),
                      Named("in_group[id]", shared, "workgroup"), Named("id", "u32", None),
                      Named(f"table[id % {table.count}u]", table.element, None)]
        for _ in range(self.random.randint(0, 3)):
            self.write_function()

        def leave_function():
            return "return;"

        self.lines.append(f"@compute @workgroup_size({INVOCATIONS}) "
                          "fn main(@builtin(local_invocation_index) index: u32) { id = index;")
        self.lines.append(f"kept[id] = {self.construct_afresh(kept)};")
        # Under wgpu, lavapipe leaves an earlier dispatch's values in workgroup memory.
        self.lines.append(f"in_group[id] = {self.construct_afresh(shared)};")
        self.record("data[id]")
        for _ in range(self.random.randint(4, 9)):
            self.write_statement(3, [leave_function])
        self.record_some(self.names)
        self.lines.append("}")
        return "\n".join(self.lines), lay_out(Array(INVOCATIONS, kept))[1]

    def construct_afresh(self, type):
        """A value that reads no buffer but `data`."""
        names, functions = self.names, self.functions
        self.names, self.functions = [Named("id", "u32", None)], []
        value = self.make_value(type, 1)
        self.names, self.functions = names, functions
        return value


def make_shader(seed):
    """The text, and the bytes in its buffer `kept`."""
    return Writer(seed).write()


if __name__ == "__main__":
    print(make_shader(int(sys.argv[1]))[0])
