# RUN: %python %s arrays
# RUN: %python %s buffers
# REQUIRES: whole-library
"""The containers against sequential models.

A script is a list of phases with a barrier after each. In a phase, some invocations make one call.
"""
import collections
import random
import sys

from harness import NONE, bound, expect, pack, run, unpack

LANES, CAPACITY = 64, 37
IN_BUFFERS = sys.argv[1] == "buffers"
rng = random.Random(1)

KERNEL = """
!words = !vyre.buffer<i32>
vyre.kernel @test(%script: !words, %text: !vyre.buffer<i8>, %table: !words, {buffers}
    %log: !vyre.buffer<i32, read_write>) workgroup_size(64) {{
  {arrays}
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %step = arith.constant 192 : i32
  %me = vyre.local_index
  %mine = arith.muli %me, %c3 : i32
  %end = vyre.length %script : !words
  scf.for %phase = %c0 to %end step %step : i32 {{
    %at = arith.addi %phase, %mine : i32
    %call, %x, %y = vyre.load %script[%at] : !words
    {calls}
    vyre.barrier
  }}
}}"""
CALL = """
    %n{index} = arith.constant {index} : i32
    %is{index} = arith.cmpi eq, %call, %n{index} : i32
    vyre.if %is{index} {{
      {results} = vyre.workgroup.{call} : {types}
      %flag = {flag}
      vyre.store {logged}, %log[%at] : !vyre.buffer<i32, read_write>
    }}"""


def declare(memory, element="i32"):
    """Gives each memory's type, the text that declares them, and the sizes of the buffers."""
    if IN_BUFFERS:
        types = dict.fromkeys(memory, f"!vyre.buffer<{element}, read_write>")
        return types, "".join(f"%{name}: {type}, " for name, type in types.items()), "", memory
    types = {name: f"!vyre.array<{size} x {element}, workgroup>" for name, size in memory.items()}
    return types, "", "".join(f"%{name} = vyre.array : {types[name]}\n" for name in types), {}


def play(memory, calls, phases, text=b"", table=(), inspect=lambda words: None):
    """A phase is a call's index and its invocations' operands. Yields their results.

    Then `inspect` sees what is left in each buffer.
    """
    types, buffers, arrays, sizes = declare(memory)
    types |= {"text": "!vyre.buffer<i8>", "table": "!words"}
    bodies = []
    for index, (results, call) in enumerate(calls, 1):
        words = [name for name in results.split(", ") if name != "%ok"] + ["%c0"] * 2
        bodies.append(CALL.format(
            index=index, results=results, call=call, logged=", ".join(["%flag"] + words[:2]),
            types=", ".join(types[name] for word in call.split()[1:]
                            if (name := word.strip("%,")) in types),
            flag="arith.extui %ok : i1 to i32" if "%ok" in results else "arith.constant 0 : i32"))
    script = [word for call, operands in phases for lane in range(LANES)
              for word in ((call + 1, *operands[lane]) if lane < len(operands) else (0, 0, 0))]
    got = run(KERNEL.format(buffers=buffers, arrays=arrays, calls="".join(bodies)), ["log", *sizes],
              {"script": pack("i32", script), "text": text, "table": pack("i32", table)},
              {"log": len(script)} | sizes, flags=["--grid", "1"])
    rows = list(zip(*[iter(unpack("i32", got["log"]))] * 3))
    for phase, (call, operands) in enumerate(phases):
        yield call, list(zip(operands, rows[phase * LANES:]))
    for name in sizes:
        inspect(unpack("i32", got[name]))


def make_phases(calls, operand, sizes=(1, 1, 5, 20, LANES), count=60):
    return [(rng.randrange(calls), [operand() for _ in range(rng.choice(sizes))])
            for _ in range(count)]


def count_successes(label, results, possible):
    expect(label, [sum(ok for _, (ok, _, _) in results)], [min(len(results), possible)])


# Items pushed at once have any order among themselves, so the model keeps their phase.
for name, words, end in ("stack", 1, -1), ("queue_fifo", 2, 0):
    held, phase_of, numbers = [], {}, iter(range(1, NONE))
    for phase, (is_pop, results) in enumerate(play(
            {"items": CAPACITY, "state": words},
            [("%ok", f"{name}.push %items, %state, %x"), ("%a, %ok", f"{name}.pop %items, %state")],
            make_phases(2, lambda: (next(numbers), 0)))):
        count_successes(name, results, len(held) if is_pop else CAPACITY - len(held))
        if is_pop:
            popped = sorted(phase_of.pop(item) for _, (ok, item, _) in results if ok or item)
            expect(name, popped, sorted(held.pop(end) for _ in popped))
        else:
            phase_of |= {item: phase for (item, _), (ok, _, _) in results if ok}
            held += [phase] * (len(phase_of) - len(held))

# Items of other sizes than a word's. Every invocation pushes its own, and then pops one.
for name, words, element, size in (("stack", 1, "i8", 1), ("queue_fifo", 2, "i16", 2),
                                   ("stack", 1, "vector<2xi64>", 16)):
    items, state = declare({"items": LANES}, element), declare({"state": words})
    types, buffers, arrays, sizes = (a | b if isinstance(a, dict) else a + b
                                     for a, b in zip(items, state))
    given = [rng.randbytes(size) for _ in range(LANES)]
    got = run(f"""
      vyre.kernel @test({buffers} %data: !vyre.buffer<{element}, read_write>) workgroup_size(64) {{
        {arrays}
        %me = vyre.local_index
        %x = vyre.load %data[%me] : !vyre.buffer<{element}, read_write>
        %pushed = vyre.workgroup.{name}.push %items, %state, %x : {", ".join(types.values())}
        vyre.barrier
        %y, %found = vyre.workgroup.{name}.pop %items, %state : {", ".join(types.values())}
        vyre.store %y, %data[%me] : !vyre.buffer<{element}, read_write>
      }}""", ["data"], {"data": b"".join(given)}, sizes, flags=["--grid", "1"])["data"]
    expect(element, sorted(got[at:at + size] for at in range(0, len(got), size)), sorted(given))

held, numbers = {}, iter(range(1, NONE))
phases = []
for size in 1, 30, 20, 5, LANES:
    phases += [(0, [(next(numbers), rng.choice([0, 7, NONE, rng.getrandbits(32)]))
                    for _ in range(size)])] + [(1, [(0, 0)])] * (40 if size == LANES else 6)
for is_pop, results in play({"items": CAPACITY, "state": 2 * CAPACITY},
                            [("%ok", "queue_priority.push %items, %state, %x, %y"),
                             ("%a, %b, %ok", "queue_priority.pop %items, %state")], phases):
    count_successes("priority", results, len(held) if is_pop else CAPACITY - len(held))
    for (pushed, priority), (ok, item, least) in results:
        if is_pop:
            expect("priority", [least] * 2, [min(held.values(), default=0),
                                             held.pop(item) if ok else item])
        elif ok:
            held[pushed] = priority

used = []
for _, results in play({"items": 200, "state": 1},
                       [("%a", "typed_arena.allocate %items, %state, %x")],
                       make_phases(1, lambda: (rng.choice([1, 2, 9, 201, NONE]), 0), count=12)):
    used += [first + i for (size, _), (_, first, _) in results if first != NONE
             for i in range(size)]
    expect("arena", sorted(used), range(len(used)))
    assert len(used) <= 200
    assert all(size > 200 - len(used) for (size, _), (_, first, _) in results if first == NONE)

slots, present = {}, set()
keys = [0, NONE, 1 << 31] + [rng.getrandbits(32) for _ in range(50)]
for call, results in play({"keys": CAPACITY, "present": 2},
                          [("%a, %ok", "hashmap.insert %keys, %present, %x"),
                           ("%a", "hashmap.find %keys, %present, %x"),
                           ("%ok", "hashmap.erase %keys, %present, %x")],
                          make_phases(3, lambda: (rng.choice(keys), 0))):
    given = {key for (key, _), _ in results}
    if call == 0:
        slots = {key: slot for (key, _), (_, slot, _) in results if slot != NONE} | slots
        assert given <= slots.keys() or len(slots.keys() - {0}) == CAPACITY - 1
    before, present = present, [present | given & slots.keys(), present, present - given][call]
    expect("changes", sorted(key for (key, _), (ok, _, _) in results if ok),
           sorted(before ^ present))
    if call != 2:
        expect("slots", [slot for _, (_, slot, _) in results],
               [slots[key] if key in present else NONE for (key, _), _ in results])
assert len(set(slots.values())) == len(slots) == CAPACITY and max(slots.values()) < CAPACITY

strings = [bytes(rng.choices(b"ab", k=rng.randrange(6))) for _ in range(200)]
slots, added, least = {}, [], [NONE] * CAPACITY
for _, results in play({"slots": CAPACITY},
                       [("%a, %ok", "string_interner.intern %slots, %text, %table, %x")],
                       make_phases(1, lambda: (rng.randrange(202), 0), count=20),
                       b"".join(strings), bound(strings),
                       lambda words: expect("owners", words, [index + 1 for index in least])):
    for (index, _), (is_new, slot, _) in results:
        string = strings[index] if index < len(strings) else None
        assert slots.setdefault(string, slot) == slot
        added += [slot] * is_new
        if slot != NONE:
            least[slot] = min(least[slot], index)
expect("interned", sorted(added), range(CAPACITY))
expect("interned", sorted(slot for slot in slots.values() if slot != NONE), range(CAPACITY))
assert slots[None] == NONE

state, table = 0, [1, 2, 9, 2, 3, 0, 3, NONE, 1, 0, 1, 2]
for _, results in play({"state": 1},
                       [("%a, %b, %ok", "state_machine.step %state, %table, %c3, %x")],
                       make_phases(1, lambda: (rng.randrange(4), 0), count=20), table=table):
    # The steps form one path from the last state.
    balance = collections.Counter([state])
    for (event, _), (is_taken, start, end) in results:
        target = table[3 * start + event] if event < 3 else NONE
        expect("a step", [is_taken, end], [1, target] if target < 4 else [0, start])
        balance.update({end: 1})
        balance.subtract({start: 1})
    (state, times), = (+balance).items()
    assert times == 1 and not -balance

labels = list(range(150))
for is_find, results in play({"sets": len(labels)},
                             [("%ok", "union_find.unite %sets, %x, %y"),
                              ("%a", "union_find.find %sets, %x")],
                             make_phases(2, lambda: (rng.randrange(152), rng.randrange(152)),
                                         count=24)):
    if is_find:
        roots = {}
        for (a, _), (_, root, _) in results:
            assert (labels[root] == labels[a] and roots.setdefault(labels[a], root) == root
                    if a < len(labels) else root == NONE)
        continue
    count = len(set(labels))
    for (a, b), _ in results:
        if max(a, b) < len(labels):
            labels = [labels[a] if label == labels[b] else label for label in labels]
    count_successes("unions", results, count - len(set(labels)))
