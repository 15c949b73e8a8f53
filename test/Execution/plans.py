# RUN: %python %s
"""Random programs against a model in which buffers really are values.

They find any update in place of a buffer that is still needed, and any length that is lost.
"""
import itertools
import random

import harness

SIZE = 4
KERNELS = """
!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>
vyre.kernel private @mix(%in: !words, %out: !out, %salt: i32) workgroup_size(1) {
  %three = arith.constant 3 : i32
  %i = vyre.global_id x
  %groups = vyre.num_workgroups x
  %mirror = arith.subi %three, %i : i32
  %x = vyre.load %in[%mirror] : !words
  %y = vyre.load %out[%i] : !out
  %0 = arith.muli %y, %three : i32
  %1 = arith.addi %0, %x : i32
  %2 = arith.addi %1, %salt : i32
  %3 = arith.addi %2, %groups : i32
  vyre.store %3, %out[%i] : !out
}
vyre.kernel private @choose(%in: !words, %out: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %six = arith.constant 6 : i32
  %x = vyre.load %in[%zero] : !words
  %n = vyre.length %in : !words
  %0 = arith.addi %x, %n : i32
  %1 = arith.remui %0, %six : i32
  vyre.store %1, %out[%zero] : !out
}
"""


# In the model, a buffer is its elements and its length.
def choose(buffer):
    elements, length = buffer
    return min(((elements[0] if length else 0) + length) % 6, SIZE)


def mix(source, target, salt, groups):
    visible = source[0][:source[1]] + [0] * SIZE
    return [(3 * y + visible[SIZE - 1 - i] + salt + groups) % 2**32
            if i < min(groups, target[1]) else y for i, y in enumerate(target[0])], target[1]


class Writer:
    """Each op adds its text, and gives its results and a step that updates the model's values."""

    def __init__(self, rng, sets_lengths):
        self.rng, self.lines, self.names = rng, [], (f"%v{n}" for n in itertools.count())
        self.ops = [self.dispatch] * 4 + [self.alloc_like] + [self.set_length] * 2 * sets_lengths

    def pick(self, buffers):
        return self.rng.choice(buffers[-4:] if self.rng.random() < 0.6 else buffers)

    def choose(self, buffer):
        name = next(self.names)
        self.lines.append(f"{name} = vyre.dispatch @choose[%one]({buffer}, inout %word) "
                          ": !words, !words")
        return name

    def dispatch(self, name, a, b, salt):
        counted = self.rng.random() < 0.2
        count = f"count {self.choose(a)}" if counted else ""
        self.lines.append(f"{name} = vyre.dispatch @mix[%size] {count} ({a}, inout {b}, {salt}) "
                          ": !words, !words, i32")
        return lambda v: mix(v[a], v[b], v[salt], choose(v[a]) if counted else SIZE)

    def set_length(self, name, a, b, salt):
        self.lines.append(f"{name} = vyre.set_length {b}, {self.choose(a)} : !words")
        return lambda v: (v[b][0], choose(v[a]))

    def alloc_like(self, name, a, b, salt):
        self.lines.append(f"{name} = vyre.alloc_like {a}, {b} : !words, !words -> !words")
        return lambda v: ([0] * SIZE, min(v[a][1], v[b][1]))

    def repeat(self, buffers, depth):
        name, trips = next(self.names), self.rng.randrange(4)
        initial = {next(self.names): self.pick(buffers) for _ in range(self.rng.randint(1, 3))}
        types = ", ".join(["!words"] * len(initial))
        self.lines.append(f"""{name}.n = arith.constant {trips} : i64
          {name}:{len(initial)} = vyre.repeat {name}.t to {name}.n
              carry({", ".join(map(" = ".join, initial.items()))})
              {self.rng.choice(["", "batch 2"])} : {types} {{
          {name}.salt = arith.trunci {name}.t : i64 to i32""")
        inner, body = self.block(buffers + list(initial), depth + 1, f"{name}.salt")
        yielded = [self.pick(inner) for _ in initial]
        self.lines.append(f"vyre.yield {', '.join(yielded)} : {types} }}")
        results = [f"{name}#{i}" for i in range(len(initial))]

        def step(values):
            carried = [values[buffer] for buffer in initial.values()]
            for values[f"{name}.salt"] in range(trips):
                values.update(zip(initial, carried))
                for inner_step in body:
                    inner_step(values)
                carried = [values[buffer] for buffer in yielded]
            values.update(zip(results, carried))
        return results, step

    def simple(self, buffers, salt):
        name = next(self.names)
        model = self.rng.choice(self.ops)(name, self.pick(buffers), self.pick(buffers), salt)
        return [name], lambda values: values.update({name: model(values)})

    def block(self, buffers, depth, salt):
        steps = []
        for _ in range(self.rng.randint(2, 6)):
            nests = depth < 2 and self.rng.random() < 0.3
            results, step = self.repeat(buffers, depth) if nests else self.simple(buffers, salt)
            buffers = buffers + results
            steps.append(step)
        return buffers, steps


def check(seed):
    writer = Writer(random.Random(seed), sets_lengths=seed % 2)
    given = {"in": [1, 2, 3, 4], "a": [5, 6, 7, 8], "b": [9, 10, 11, 12]}
    values = {f"%{name}": (elements, SIZE) for name, elements in given.items()}
    values["%zeros"] = [0] * SIZE, SIZE
    first = list(values)
    buffers, steps = writer.block(first, 0, "%salt")
    returned = {name: writer.pick(buffers) for name in ("x", "y", "z")}
    # A state cannot have a length from the device.
    returned |= {name: writer.pick(first if seed % 2 else buffers) for name in "ab"}
    values["%salt"] = 7
    for step in steps:
        step(values)

    got = harness.run(KERNELS + f"""
    vyre.program @test(%in: !words) state(%a: !words, %b: !words)
        -> (x: !words, y: !words, z: !words) {{
      %one = arith.constant 1 : i64
      %size = arith.constant {SIZE} : i64
      %salt = arith.constant 7 : i32
      %word = vyre.alloc %one : !words
      %zeros = vyre.alloc %size : !words
      {chr(10).join(writer.lines)}
      vyre.return {", ".join(returned.values())} : {", ".join(["!words"] * len(returned))}
    }}""", returned, {name: harness.pack("i32", elements) for name, elements in given.items()})
    for name, buffer in returned.items():
        elements, length = values[buffer]
        harness.expect(f"seed {seed}, {name}", harness.unpack("i32", got[name]), elements[:length])


for seed in range(16):
    check(seed)
