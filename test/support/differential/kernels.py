"""Writes a random kernel that has no race, and whose result does not depend on the schedule.

Each invocation mixes what it computes into a hash. It writes only to a slice of memory that is its
own until a barrier passes the slices round, and it updates shared counters only in ways that
commute. Barriers stand where the workgroup is together, which the writer keeps track of.
"""
import math
import random
from contextlib import contextmanager
from dataclasses import dataclass

from case import Case
from datatypes import (F32, I1, I32, choose_bits, choose_integer, choose_literal, choose_scalar,
                       choose_type, vector)
from expressions import Expressions, Value

COMMUTING = "add and or xor minu mins maxu maxs".split()
MAX_DEPTH = 4


@dataclass
class Memory:
    name: str
    element: object
    type: str
    # The elements that an index may name, from `base` on if that variable is given.
    length: int
    base: str = None
    is_writable: bool = False
    is_uniform: bool = False
    space: str = "storage"

    def at(self, index):
        return f"{self.name}[{index}]"


def make_buffer(name, element, length, access="", **more):
    return Memory(name, element, f"!vyre.buffer<{element}{access and ', ' + access}>", length,
                  is_writable=access == "read_write", is_uniform=access != "read_write", **more)


@dataclass
class Helper:
    name: str
    parameters: list
    result: object
    memory: Memory
    has_barriers: bool


class Function(Expressions):
    """`exits` may stand here. Each says whether the workgroup must take it as one."""

    def __init__(self, rng, budget, helpers, is_together, has_subgroups):
        super().__init__(rng)
        self.budget, self.helpers, self.has_subgroups = budget, helpers, has_subgroups
        self.is_together, self.exits = is_together, {"return": is_together}
        self.variables, self.memories, self.counters = [], [], []
        # What moves each memory's slices on, by the kind of barrier that allows it.
        self.rotations = {}
        self.leave = None

    def read(self, variable, type=I32):
        return self.define(type, f"vyre.get {variable} : {type}")

    def write(self, variable, value):
        self.add(f"vyre.set {variable}, {value} : {value.type}")

    def declare(self, initial):
        return self.define(initial.type, f"vyre.var {initial} : {initial.type}")

    def keep(self, *values):
        """Makes values available, and most often visible in the result."""
        self.values += values
        if self.rng.random() < 0.75:
            hash = self.read("%hash")
            for word in (word for value in values for word in self.get_words(value)):
                hash = self.apply("arith.addi", self.apply("arith.muli", hash, 0x9e3779b1), word)
            self.write("%hash", hash)

    @contextmanager
    def region(self, opening, is_together, exits=None, closing="}"):
        saved = self.values, self.variables, self.memories, self.is_together, self.exits
        self.values, self.variables, self.memories = map(list, saved[:3])
        self.is_together &= is_together
        exits = self.exits if exits is None else exits
        self.exits = {exit: as_one for exit, as_one in exits.items()
                      if self.is_together or not as_one}
        self.add(opening)
        self.indent += 1
        yield
        self.indent -= 1
        if closing:
            self.add(closing)
        self.values, self.variables, self.memories, self.is_together, self.exits = saved

    def write_statement(self):
        nests = self.indent <= MAX_DEPTH and self.budget > 0
        writers = {
            lambda: self.keep(self.compute()): 12, self.write_variable: 3, self.write_load: 3,
            self.write_store: 3, self.write_array: 0.7, self.write_atomic: 1.5,
            self.write_call: 2 * bool(self.helpers), self.write_barrier: 2.5 * self.is_together,
            self.write_subgroup_op: 2.5 * (self.is_together and self.has_subgroups),
            self.write_exit: (1 + 1.5 * ("break" in self.exits)) * bool(self.exits),
            self.write_if: 2 * nests, self.write_loop: 2 * nests, self.write_scf_if: nests,
            self.write_for: nests, self.write_while: nests}
        self.budget -= 1
        self.rng.choices(list(writers), writers.values())[0]()

    def write_block(self):
        for _ in range(self.rng.randint(1, 3)):
            self.write_statement()

    def write_body(self):
        while self.budget > 0:
            self.write_statement()
        self.keep(*(self.read(variable, variable.type) for variable in self.variables))
        self.leave()

    # Control flow

    def choose_together(self):
        return self.is_together and self.rng.random() < 0.6

    def take_exit(self):
        exit = self.rng.choice(list(self.exits))
        self.leave() if exit == "return" else self.add(f"vyre.{exit}")

    def write_exit(self):
        uniform = all(self.exits.values()) or self.choose_together()
        condition = self.condition(uniform)
        if list(self.exits) == ["return"]:
            # Most invocations should get to the rest of the function.
            condition = self.apply("arith.andi", condition, self.condition(uniform))
        with self.region(f"vyre.if {condition} {{", uniform):
            self.take_exit()

    def write_branch(self):
        self.write_block()
        if self.exits and self.rng.random() < (0.3 if "break" in self.exits else 0.1):
            self.take_exit()

    def write_if(self):
        uniform, has_else = self.choose_together(), self.rng.random() < 0.5
        opening = f"vyre.if {self.condition(uniform)} {{"
        with self.region(opening, uniform, closing="" if has_else else "}"):
            self.write_branch()
        if has_else:
            with self.region("} else {", uniform):
                self.write_branch()

    def write_loop(self):
        uniform = self.choose_together()
        fuel = self.declare(self.below(5, uniform))
        exits = {**self.exits, "break": uniform, "continue": uniform}
        with self.region("vyre.loop {", uniform, exits):
            if self.rng.random() < 0.3:
                self.keep(self.compute())
            left, = self.define_all([I32], f"vyre.get {fuel} : i32", uniform)
            self.add(f"vyre.if {self.apply('arith.cmpi eq,', left, 0)} {{ vyre.break }}")
            self.write(fuel, self.apply("arith.subi", left, 1))
            self.values.append(left)
            self.write_branch()

    def make_values(self, types):
        return [Value(next(self.names), type) for type in types]

    def write_yield(self, types, op="scf.yield", first=()):
        values = [*first, *map(self.get, types)]
        self.add(f"{op} {join(values)} : {join(value.type for value in values)}")

    def choose_types(self):
        """Often the same twice, so that values can be swapped or forwarded twice."""
        pair = [choose_type(self.rng, 0.15) for _ in range(2)]
        return self.rng.choices(pair, k=self.rng.randint(1, 3))

    def write_scf_if(self):
        uniform, types = self.choose_together(), self.choose_types()
        results = self.make_values(types)
        opening = f"{join(results)} = scf.if {self.condition(uniform)} -> ({join(types)}) {{"
        for opening, closing in (opening, ""), ("} else {", "}"):
            with self.region(opening, uniform, {}, closing):
                if self.rng.random() < 0.7:
                    self.write_block()
                self.write_yield(types)
        self.keep(*results)

    def write_for(self):
        """It starts anywhere, so its bound or its counter may wrap, and its step may be 0."""
        uniform, types = self.choose_together(), self.choose_types()
        counter = Value(next(self.names), choose_integer(self.rng), uniform)
        sign = self.rng.choice(["", "unsigned "])
        begin = self.get(counter.type, uniform)
        span, step = (self.convert(self.below(bound, uniform), counter.type) for bound in (5, 4))
        if self.rng.random() < 0.3:
            step = self.get(counter.type, uniform, constant=0)
        end = self.apply("arith.addi", begin, span)
        carried, results = self.make_values(types), self.make_values(types)
        initial = join(f"{value} = {self.get(value.type)}" for value in carried)
        opening = (f"{join(results)} = scf.for {sign}{counter} = {begin} to {end} step {step} "
                   f"iter_args({initial}) -> ({join(types)}) : {counter.type} {{")
        with self.region(opening, uniform, {}):
            self.values += [counter, *carried]
            self.write_block()
            self.write_yield(types)
        self.keep(*results)

    def write_while(self):
        uniform, before, after = self.choose_together(), self.choose_types(), self.choose_types()
        after = self.rng.choice([before, after])
        fuel, left = (Value(next(self.names), I32, uniform) for _ in "ab")
        carried, forwarded = self.make_values(before), self.make_values(after)
        results = self.make_values([I32, *after])
        initial = join([f"{fuel} = {self.below(4, uniform)}",
                        *(f"{value} = {self.get(value.type)}" for value in carried)])
        with self.region(f"{join(results)} = scf.while ({initial}) : ({join([I32, *before])}) "
                         f"-> ({join([I32, *after])}) {{", uniform, {}, ""):
            self.values += carried
            if self.rng.random() < 0.5:
                self.write_block()
            goes_on = self.apply("arith.cmpi ne,", fuel, 0)
            self.write_yield(after, f"scf.condition({goes_on})", [fuel])
        arguments = join(f"{value}: {value.type}" for value in [left, *forwarded])
        with self.region(f"}} do {{ ^bb0({arguments}):", uniform, {}):
            self.values += forwarded
            self.write_block()
            self.write_yield(before, first=[self.apply("arith.subi", left, 1)])
        self.keep(*results)

    def write_call(self):
        helper = self.rng.choice(self.helpers)
        if helper.has_barriers and not self.is_together:
            return
        memory = next(memory for memory in self.memories if memory.name == helper.memory.name)
        arguments = [self.read("%hash"), self.read(memory.base) if memory.base else self.number(0),
                     self.get(I32, uniform=True), *map(self.get, helper.parameters)]
        types = join([memory.type, *(value.type for value in arguments)])
        hash, result = self.define_all(
            [I32, helper.result], f"vyre.call @{helper.name}({join([memory.name, *arguments])}) "
            f": ({types}) -> (i32, {helper.result})")
        self.write("%hash", hash)
        self.keep(result)

    # Memory

    def write_variable(self):
        if not self.variables or self.rng.random() < 0.25:
            self.variables.append(self.declare(self.get(choose_type(self.rng, 0.2))))
        variable = self.rng.choice(self.variables)
        if self.rng.random() < 0.6:
            self.write(variable, self.get(variable.type))
        else:
            self.keep(self.read(variable, variable.type))

    def write_array(self):
        name, length = next(self.names), self.rng.randint(1, 9)
        if self.rng.random() < 0.6:
            element, space = choose_type(self.rng, 0.2), "private"
            self.add(f"{name} = vyre.array : !vyre.array<{length} x {element}, private>")
        else:
            element, space = choose_scalar(self.rng), "constant"
            entries = [choose_bits(self.rng, element) for _ in range(length)]
            listed = join(("false", "true")[bits] if element == I1 else hex(bits)
                          for bits in entries)
            self.add(f"{name} = vyre.table dense<[{listed}]> : tensor<{length}x{element}>")
        self.memories.append(Memory(name, element, f"!vyre.array<{length} x {element}, {space}>",
                                    length, None, space == "private", space == "constant", space))
        (self.write_store if space == "private" else self.write_load)(self.memories[-1])

    def choose_index(self, memory, count):
        """Where a run of `count` may start: in this invocation's slice, or out of bounds."""
        chance = self.rng.random()
        if chance < 0.12 or (memory.base and count > memory.length):
            length = self.define(I32, f"vyre.length {memory.name} : {memory.type}")
            return self.rng.choice([lambda: self.apply("arith.addi", length, self.below(3)),
                                    lambda: self.apply("arith.ori", self.get(I32), 1 << 30),
                                    lambda: self.apply("arith.xori", self.below(4), 2**32 - 1)])()
        room = memory.length - count + 1 if memory.base else memory.length + 2
        if chance < 0.4:
            index = self.apply("arith.muli", self.below(-(-room // count)), count)
        else:
            index = self.below(room) if memory.base or chance < 0.9 else self.get(I32)
        return self.apply("arith.addi", self.read(memory.base), index) if memory.base else index

    def choose_run(self, memory, may_be_words):
        """The number of elements, and the type of the words that they are accessed as, if any."""
        size = memory.element.size
        words = [type for type in (I32, vector(2, I32), vector(4, I32)) if type.size % size == 0]
        if words and may_be_words and self.rng.random() < 0.25:
            type = self.rng.choice(words)
            return type.size // size, type
        return self.rng.choice([1, 1, 1] + [2, 3, 4] * (len(memory.element.leaves) == 1)), None

    def write_load(self, memory=None):
        memory = memory or self.rng.choice(self.memories)
        count, words = self.choose_run(memory, True)
        index = self.choose_index(memory, count)
        place = f"{memory.at(index)} : {memory.type}"
        types, text = ([words], f"vyre.load_words {place} -> {words}") if words else (
            [memory.element] * count, f"vyre.load {place}")
        self.keep(*self.define_all(types, text, memory.is_uniform and index.is_uniform))

    def write_store(self, memory=None):
        writable = [memory for memory in self.memories if memory.is_writable]
        if not writable:
            return
        memory = memory or self.rng.choice(writable)
        count, words = self.choose_run(
            memory, not any(leaf.is_float for leaf in memory.element.leaves))
        place = memory.at(self.choose_index(memory, count))
        if words:
            self.add(f"vyre.store_words {self.get(words)}, {place} : {words} -> {memory.type}")
        else:
            values = [self.get(memory.element) for _ in range(count)]
            self.add(f"vyre.store {join(values)}, {place} : {memory.type}")

    def write_float_atomic(self, memory):
        """Whole numbers that are not 0, so that no NaN and no -0 can come of it."""
        x, y = (self.convert(self.apply("arith.ori", self.get(I32), 1), F32) for _ in "xy")
        place = memory.at(self.choose_index(memory, 1))
        self.add(f"vyre.store {x}, {place} : {memory.type}")
        kind = self.rng.choice(["add", "add", "minf", "maxf", "exchange"])
        self.keep(self.define(F32, f"vyre.atomic {kind} {place}, {y} : {memory.type}"))

    def write_atomic(self):
        own = [memory for memory in self.memories if memory.base and memory.element == I32]
        floats = [memory for memory in self.memories if memory.base and memory.element == F32]
        if floats and self.rng.random() < 0.7:
            self.write_float_atomic(self.rng.choice(floats))
        elif own and self.rng.random() < 0.7:
            memory = self.rng.choice(own)
            place, x, y = memory.at(self.choose_index(memory, 1)), self.get(I32), self.get(I32)
            if self.rng.random() < 0.3:
                store = self.rng.choice(["vyre.atomic_store", "vyre.store"])
                self.add(f"{store} {y}, {place} : {memory.type}")
                if store == "vyre.store":
                    self.keep(self.define(I32, f"vyre.load_stale {place} : {memory.type}"))
            text = self.rng.choice([
                f"vyre.atomic {self.rng.choice(COMMUTING + ['exchange'])} {place}, {x}",
                f"vyre.compare_exchange {place}, {self.rng.choice([y, self.number(0)])}, {x}",
                f"vyre.atomic_load {place}"])
            self.keep(self.define(I32, f"{text} : {memory.type}"))
        elif self.counters:
            # Each counter only ever sees one kind of update.
            memory, kind = self.rng.choice(self.counters), self.rng.randrange(len(COMMUTING))
            row = self.apply("arith.muli", self.below(3), len(COMMUTING))
            index = self.apply("arith.addi", row, kind)
            self.define(I32, f"vyre.atomic {COMMUTING[kind]} {memory.at(index)}, {self.get(I32)} "
                             f": {memory.type}")

    # The workgroup

    def write_barrier(self):
        kind = self.rng.choice(["", "workgroup", "storage"])
        self.add(f"vyre.barrier {kind}")
        for space, rotate in self.rotations.items():
            if kind in ("", space):
                rotate()
        if kind != "storage" and self.counters and self.rng.random() < 0.5:
            counters = self.counters[-1]
            index = self.below(counters.length, uniform=True)
            count = self.define(I32, f"vyre.load {counters.at(index)} : {counters.type}")
            self.keep(*self.define_all([I32], f"vyre.assume_uniform {count} : i32", True))
            self.add("vyre.barrier workgroup")
        elif self.rng.random() < 0.1:
            self.add(f"vyre.fence {self.rng.choice(['workgroup', 'device'])}")

    def make_subgroup_op(self):
        kind = self.rng.choice(["combine", "combine", "combine", "shuffle", "shuffle", "poll"])
        if kind == "combine":
            x = self.get(choose_integer(self.rng))
            lanes = self.rng.choice(["reduce", "inclusive_scan", "exclusive_scan"])
            combiner = self.rng.choice(COMMUTING + ["mul"])
            return x.type, f"vyre.subgroup {lanes} {combiner} {x} : {x.type}"
        if kind == "shuffle":
            x = self.get(choose_type(self.rng))
            lane = self.below(self.rng.choice([4, 9, 70, 2**31]))
            return x.type, f"vyre.shuffle {x} from {lane} : {x.type}"
        name = self.rng.choice(["ballot", "vote_all", "vote_any"])
        return vector(4, I32) if name == "ballot" else I1, f"vyre.{name} {self.condition()}"

    def write_subgroup_op(self):
        """Deeper in branches, Vulkan does not say which lanes are active together."""
        if self.rng.random() < 0.5:
            return self.keep(self.define(*self.make_subgroup_op()))
        op = self.make_subgroup_op()
        with self.region(f"vyre.if {self.condition()} {{", False):
            self.keep(self.define(*op))


def join(items):
    return ", ".join(map(str, items))


def write_helper(case, rng, helpers, memory, has_barriers):
    """It takes a memory, the hash, its caller's slice, a uniform word and a few more values."""
    helper = Helper(case.name(f"helper{len(helpers)}"),
                    [choose_type(rng) for _ in range(rng.randint(1, 2))], choose_type(rng, 0.2),
                    memory, has_barriers)
    f = Function(rng, rng.randint(1, 4), list(helpers), has_barriers, False)
    f.values = [Value("%same", I32, True), *f.make_values(helper.parameters)]
    parameters = join(f"{value}: {value.type}" for value in f.values)
    f.memories = [memory]
    f.add("%hash = vyre.var %seed : i32")
    if memory.base:
        f.add(f"{memory.base} = vyre.var %first : i32")
    f.leave = lambda: f.add(
        f"vyre.return {f.read('%hash')}, {f.get(helper.result)} : i32, {helper.result}")
    f.write_body()
    case.symbols.append("\n".join([
        f"vyre.func private @{helper.name}({memory.name}: {memory.type}, %seed: i32, %first: i32, "
        f"{parameters}) -> (i32, {helper.result}) {{", *f.lines, "}"]))
    return helper


def add_slices(f, memory, first, size):
    """Each invocation's slice follows the workgroup's `first`, and moves on at a barrier."""
    turn = f.declare(Value("%me", I32))

    def get_base():
        return f.apply("arith.muli", f.apply("arith.addi", first, f.read(turn)), memory.length)

    def rotate():
        f.write(turn, f.apply("vyre.remu", f.apply("arith.addi", f.read(turn), 5), size))
        f.write(memory.base, get_base())

    f.add(f"{memory.base} = vyre.var {get_base()} : i32")
    f.rotations[memory.space] = rotate
    f.memories.append(memory)


def write_prologue(f, has_subgroups):
    """Gives the invocation's number in the grid, and that of its workgroup's first."""
    def query(text, is_uniform):
        return f.define_all([I32], f"vyre.{text}", is_uniform)[0]

    f.add("%me = vyre.local_index")
    group = f.apply("arith.addi", query("workgroup_id x", True), f.apply(
        "arith.muli", query("workgroup_id y", True), query("num_workgroups x", True)))
    first = group
    for axis in "xyz":
        first = f.apply("arith.muli", first, query(f"workgroup_size {axis}", True))
    rank = f.apply("arith.addi", first, Value("%me", I32))
    ids = [f"{name} {axis}" for name in ("global_id", "local_id") for axis in "xyz"]
    ids += ["lane_id", "subgroup_id"] * 2 * has_subgroups
    f.values += [group, query(f.rng.choice(ids), False),
                 f.apply("arith.muli", rank, f.rng.getrandbits(32) | 1)]
    f.add(f"%hash = vyre.var {rank} : i32")
    return rank, first


def write_dispatch(case, rng, grid, size, inputs, scalars, own, counts):
    """The kernel may see fewer of its own elements than there are, so a stray store shows."""
    def add_buffer(memory, length):
        return case.add_input(memory.name[1:], f"!vyre.buffer<{memory.element}>",
                              choose_literal(rng, memory.element, length))

    def define(stem, text):
        case.body.append(f"%{case.name(stem)} = {text}")
        return "%" + case.name(stem)

    words, total = "!vyre.buffer<i32>", math.prod(grid) * size
    length = max(total * own.length - rng.randrange(2 * own.length), 0)
    is_cut, owned = rng.random() < 0.5, f"!vyre.buffer<{own.element}>"
    mine = add_buffer(own, length + 4 * is_cut)
    if is_cut:
        word = case.add_input("length", words, length)
        mine = define("cut", f"vyre.set_length {mine}, {word} : {owned}")
    x, y, count = (define(stem, f"arith.constant {number} : i64")
                   for stem, number in zip(("x", "y", "count"), (*grid, total)))
    arguments = [*(add_buffer(memory, memory.length) for memory in inputs),
                 *(case.add_input(value.name[1:], str(value.type),
                                  choose_literal(rng, value.type, 1))
                   for value in scalars),
                 f"inout {mine}", f"inout {add_buffer(counts, counts.length)}",
                 f"inout {define('blank', f'vyre.alloc {count} : {words}')}"]
    types = [*(f"!vyre.buffer<{memory.element}>" for memory in inputs),
             *(value.type for value in scalars), owned, words, words]
    names = [case.name(stem) for stem in ("stored", "counted", "hashes")]
    case.body.append(f"%{', %'.join(names)} = vyre.dispatch @{case.name('kernel')}[{x}, {y}]"
                     f"({join(arguments)}) : {join(types)}")
    if is_cut:
        whole = case.add_input("all", words, -1)
        names[0] = define("whole", f"vyre.set_length %{names[0]}, {whole} : {owned}")[1:]
    case.outputs.update(zip(names, types[-3:]))


def generate(seed):
    rng, case = random.Random(seed), Case(seed)
    is_together = rng.random() < 0.5
    has_subgroups = is_together and rng.random() < 0.5
    shape = (64,) if has_subgroups else rng.choice([(1,), (13,), (16,), (40,), (8, 3), (3, 2, 2)])
    grid, size = rng.choice([(1, 1), (2, 1), (1, 2)][:1 if has_subgroups else 3]), math.prod(shape)

    def choose_element():
        return rng.choice([I32, I32, F32]) if rng.random() < 0.3 else choose_type(rng)

    lengths = [0, 1, 7, 16, 33, 40, 50]
    inputs = [make_buffer(f"%in{n}", choose_type(rng), rng.choice(lengths), access)
              for n, access in enumerate(["", rng.choice(["", "uniform"])])]
    scalars = [Value(f"%scalar{n}", choose_scalar(rng), True) for n in range(2)]
    own = make_buffer("%own", choose_element(), rng.randint(1, 5), "read_write", base="%own_base")
    counts = make_buffer("%counts", I32, 20, "read_write")
    hashes = make_buffer("%hashes", I32, 0, "read_write")
    element = choose_element()
    each = max(min(rng.randint(1, 5), 8000 // (size * element.size)), 1)
    shared = Memory("%shared", element,
                    f"!vyre.array<{max(size * each - rng.randrange(3), 1)} x {element}, workgroup>",
                    each, "%shared_base", True, space="workgroup")
    tallies = Memory("%tallies", I32, "!vyre.array<20 x i32, workgroup>", 20)

    helpers, lent = [], rng.choice([*inputs, own, own, shared])
    for _ in range(rng.choice([0, 1, 1, 2])):
        helpers.append(write_helper(case, rng, helpers, lent, is_together and rng.random() < 0.4))

    f = Function(rng, rng.randint(6, 16), helpers, is_together, has_subgroups)
    f.values, f.memories, f.counters = list(scalars), list(inputs), [counts, tallies]
    rank, first = write_prologue(f, has_subgroups)
    for array in shared, tallies:
        f.add(f"{array.name} = vyre.array : {array.type}")
    add_slices(f, own, first, size)
    add_slices(f, shared, f.number(0), size)
    for memory in inputs:
        index = f.apply("vyre.remu", rank, memory.length + 1)
        f.values.append(f.define(memory.element, f"vyre.load {memory.at(index)} : {memory.type}"))

    def leave():
        f.add(f"vyre.store {f.read('%hash')}, {hashes.at(rank)} : {hashes.type}")
        f.add("vyre.return")

    f.leave = leave
    f.write_body()
    parameters = join(f"{item.name}: {item.type}"
                      for item in [*inputs, *scalars, own, counts, hashes])
    case.symbols.append("\n".join([
        f"vyre.kernel private @{case.name('kernel')}({parameters})",
        f"    workgroup_size({join(shape)}){' full_subgroups' * has_subgroups} {{", *f.lines, "}"]))
    write_dispatch(case, rng, grid, size, inputs, scalars, own, counts)
    return case
