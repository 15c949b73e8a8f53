# RUN: %python %s
"""Random nests of branches, loops, exits and calls, against the same program in Python.

The arguments, if any, are the first seed and the number of modules.
"""
import itertools
import random
import sys

import harness

KERNELS, INVOCATIONS, MASK = 6, 32, 2**32 - 1


class Writer:
    """Writes one function in both languages."""

    def __init__(self, rng, helpers):
        self.rng, self.helpers = rng, helpers
        self.mlir, self.python = [], []
        self.names = (f"v{n}" for n in itertools.count())

    def add(self, depth, mlir, python=None):
        self.mlir.append(mlir)
        if python:
            self.python.append("    " * depth + python)

    def define(self, depth, mlir, python):
        name = next(self.names)
        self.add(depth, f"%{name} = {mlir}", f"{name} = {python}")
        return name

    def constant(self, depth, value):
        return self.define(depth, f"arith.constant {value} : i32", value)

    def value(self, depth, values, variables):
        """Mixes a variable with a value from any enclosing block."""
        variable, other = self.rng.choice(variables), self.rng.choice(values)
        now = self.define(depth, f"vyre.get %{variable} : i32", variable)
        if self.rng.random() < 0.2:
            return now
        factor = self.constant(depth, self.rng.getrandbits(31) | 1)
        product = self.define(depth, f"arith.muli %{now}, %{factor} : i32",
                              f"{now} * {factor} & MASK")
        return self.define(depth, f"arith.addi %{product}, %{other} : i32",
                           f"{product} + {other} & MASK")

    def condition(self, depth, values, variables):
        value = self.value(depth, values, variables)
        bound = self.constant(depth, self.rng.getrandbits(31))
        return self.define(depth, f"arith.cmpi ult, %{value}, %{bound} : i32", f"{value} < {bound}")

    def block(self, depth, values, variables, exits):
        values, variables = list(values), list(variables)
        self.add(depth, "", "pass")
        for _ in range(self.rng.randint(1, 4)):
            kinds = ["set", "set", "value", "var"] + ["call"] * bool(self.helpers)
            kinds += ["if", "if", "exit", "loop", "for"] if depth < 5 else []
            getattr(self, "write_" + self.rng.choice(kinds))(depth, values, variables, exits)
        return values, variables

    def write_set(self, depth, values, variables, exits):
        value, variable = self.value(depth, values, variables), self.rng.choice(variables)
        self.add(depth, f"vyre.set %{variable}, %{value} : i32", f"{variable} = {value}")

    def write_value(self, depth, values, variables, exits):
        values.append(self.value(depth, values, variables))

    def write_var(self, depth, values, variables, exits):
        initial = self.rng.choice(values)
        variables.append(self.define(depth, f"vyre.var %{initial} : i32", initial))

    def write_call(self, depth, values, variables, exits):
        helper, argument = self.rng.choice(self.helpers), self.value(depth, values, variables)
        values.append(self.define(depth, f"vyre.call @{helper}(%{argument}) : (i32) -> i32",
                                  f"{helper}({argument})"))

    def leave(self, depth, values, variables, exits):
        kind = self.rng.choice(exits) if exits else None
        if kind == "return":
            value = self.value(depth, values, variables)
            self.add(depth, f"vyre.return %{value} : i32", f"return {value}")
        else:
            self.add(depth, f"vyre.{kind or 'yield'}", kind or "pass")

    def write_exit(self, depth, values, variables, exits):
        condition = self.condition(depth, values, variables)
        self.add(depth, f"vyre.if %{condition} {{", f"if {condition}:")
        self.leave(depth + 1, values, variables, exits)
        self.add(depth, "}")

    def write_body(self, depth, values, variables, exits):
        inner = self.block(depth + 1, values, variables, exits)
        if self.rng.random() < 0.3:
            self.leave(depth + 1, *inner, exits)

    def write_if(self, depth, values, variables, exits):
        condition = self.condition(depth, values, variables)
        self.add(depth, f"vyre.if %{condition} {{", f"if {condition}:")
        self.write_body(depth, values, variables, exits)
        if self.rng.random() < 0.5:
            self.add(depth, "} else {", "else:")
            self.write_body(depth, values, variables, exits)
        self.add(depth, "}")

    def trips(self, depth, values):
        value, mask = self.rng.choice(values), self.constant(depth, 3)
        return self.define(depth, f"arith.andi %{value}, %{mask} : i32", f"{value} & 3")

    def write_loop(self, depth, values, variables, exits):
        trips, one = self.trips(depth, values), self.constant(depth, 1)
        fuel = self.define(depth, f"vyre.var %{trips} : i32", trips)
        self.add(depth, "vyre.loop {", "while True:")
        if self.rng.random() < 0.3:
            self.write_set(depth + 1, values, variables, exits)
        left = self.define(depth + 1, f"vyre.get %{fuel} : i32", fuel)
        self.add(depth + 1, f"%{left}.out = arith.cmpi ult, %{left}, %{one} : i32\n"
                            f"vyre.if %{left}.out {{ vyre.break }}", f"if {left} == 0: break")
        self.add(depth + 1, f"%{left}.next = arith.subi %{left}, %{one} : i32\n"
                            f"vyre.set %{fuel}, %{left}.next : i32", f"{fuel} -= 1")
        self.write_body(depth, values + [left], variables,
                        ["break", "continue"] + ["return"] * ("return" in exits))
        self.add(depth, "}")

    def write_for(self, depth, values, variables, exits):
        begin, end, step = (self.trips(depth, values) for _ in range(3))
        counter = next(self.names)
        self.add(depth, f"scf.for %{counter} = %{begin} to %{end} step %{step} : i32 {{",
                 f"for {counter} in range({begin}, {end}, {step}) if {step} else ():")
        self.block(depth + 1, values + [counter], variables, [])
        self.add(depth, "}")

    def function(self, name):
        self.add(0, f"vyre.func @{name}(%x: i32) -> i32 {{", f"def {name}(x):")
        variables = [self.define(1, "vyre.var %x : i32", "x") for _ in range(2)]
        values = ["x"]
        for _ in range(2):
            values, variables = self.block(1, values, variables, ["return"])
        for variable in variables:
            values = [self.value(1, values, [variable])]
        self.add(1, f"vyre.return %{values[0]} : i32\n}}", f"return {values[0]}")
        return "\n".join(self.mlir) + "\n", "\n".join(self.python) + "\n"


def check(seed):
    rng = random.Random(seed)
    functions = [Writer(rng, []).function("helper")]
    functions += [Writer(rng, ["helper"] * (k == 0)).function(f"f{k}") for k in range(KERNELS)]
    mlir, python = map("".join, zip(*functions))
    calls = "".join(f"%r{k} = vyre.call @f{k}(%x) : (i32) -> i32\n" for k in range(KERNELS))
    source = mlir + f"""
    vyre.kernel @test(%in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>)
        workgroup_size({INVOCATIONS}) {{
      %i = vyre.global_id x
      %x = vyre.load %in[%i] : !vyre.buffer<i32>
      {calls}
      %count = arith.constant {KERNELS} : i32
      %at = arith.muli %i, %count : i32
      vyre.store {", ".join(f"%r{k}" for k in range(KERNELS))}, %out[%at]
          : !vyre.buffer<i32, read_write>
    }}"""
    inputs = [rng.getrandbits(32) for _ in range(INVOCATIONS)]
    got = harness.run(source, ["out"], {"in": harness.pack("i32", inputs)},
                      {"out": INVOCATIONS * KERNELS}, flags=["--grid", 1])
    model = {"MASK": MASK}
    exec(python, model)
    harness.expect(f"seed {seed}", harness.unpack("i32", got["out"]),
                   [model[f"f{k}"](x) for x in inputs for k in range(KERNELS)],
                   lambda index: f"@f{index % KERNELS}({inputs[index // KERNELS]})")


first, count = map(int, sys.argv[1:] or (0, 4))
for seed in range(first, first + count):
    check(seed)
