# RUN: %python %s
"""Runs and words, in each kind of memory: aligned, unaligned, across the end, and far past it."""
import random

import harness

# The size of each type, and the bytes of it that are not padding.
TYPES = {
    "i8": (1, [0]), "i16": (2, range(2)), "i32": (4, range(4)), "i64": (8, range(8)),
    "vector<3xi8>": (4, range(3)), "vector<4xi32>": (16, range(16)),
    "!vyre.struct<a: i8, b: i8, c: i8>": (3, range(3)),
    "!vyre.struct<a: i8, b: !vyre.struct<c: i16, d: i32>>": (12, [0, 4, 5, 8, 9, 10, 11]),
}
WORDS = {4: "i32", 8: "vector<2xi32>", 16: "vector<4xi32>"}
RUN = 4
rng = random.Random(1)


def make_element(type):
    size, used = TYPES[type]
    return bytes(rng.randrange(256) if at in used else 0 for at in range(size))


def copy_all(name, source, source_type, target, target_type, length):
    return f"""
    %{name}.end = arith.constant {length} : i32
    scf.for %k = %zero to %{name}.end step %one : i32 {{
      %v = vyre.load {source}[%k] : {source_type}
      vyre.store %v, {target}[%k] : {target_type}
    }}"""


def make_kernel(type, space, length, words, aligned):
    """At each index in turn, reads a run into `seen` and writes one from `fresh`."""
    count = words // TYPES[type][0] if words else RUN
    given, out = f"!vyre.buffer<{type}>", f"!vyre.buffer<{type}, read_write>"
    memory = {"storage": out, "uniform": f"!vyre.buffer<{type}, uniform>"}.get(
        space, f"!vyre.array<{length} x {type}, {space}>")

    def move(source, source_type, source_index, target, target_type, target_index, name):
        if words:
            return f"""
            %{name} = vyre.load_words {source}[{source_index}] : {source_type} -> {WORDS[words]}
            vyre.store_words %{name}, {target}[{target_index}] : {WORDS[words]} -> {target_type}"""
        values = ", ".join(f"%{name}#{k}" for k in range(count))
        return f"""
        %{name}:{count} = vyre.load {source}[{source_index}] : {source_type}
        vyre.store {values}, {target}[{target_index}] : {target_type}"""

    is_array = "array" in memory
    return count, f"""
    vyre.kernel @test({"%data: " + (out if is_array else memory)}, %fresh: {given},
                      %indices: !vyre.buffer<i32>, %seen: {out}) workgroup_size(1) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %count = arith.constant {count} : i32
      {f"%m = vyre.array : {memory}" + copy_all("in", "%data", out, "%m", memory, length)
       if is_array else ""}
      %n = vyre.length %indices : !vyre.buffer<i32>
      scf.for %i = %zero to %n step %one : i32 {{
        %index = vyre.load %indices[%i] : !vyre.buffer<i32>
        %mask = arith.constant {-count if aligned else -1} : i32
        %at = arith.andi %index, %mask : i32
        %slot = arith.muli %i, %count : i32
        {move("%m" if is_array else "%data", memory, "%at", "%seen", out, "%slot", "old")}
        {move("%fresh", given, "%slot", "%m" if is_array else "%data", memory, "%at", "new")
         if space != "uniform" else ""}
      }}
      {copy_all("out", "%m", memory, "%data", out, length) if is_array else ""}
    }}"""


def check(type, space, length, words, aligned=False):
    """With `aligned`, the compiler can see that the indices are."""
    count, source = make_kernel(type, space, length, words, aligned)
    indices = [*range(length + 2), 1 << 30, 1 << 31, *range(-count, 0)]
    if aligned:
        indices = [index & -count for index in indices]
    rng.shuffle(indices)
    data = [make_element(type) for _ in range(length)]
    fresh = [make_element(type) for _ in range(len(indices) * count)]
    inputs = {"data": b"".join(data), "fresh": b"".join(fresh),
              "indices": harness.pack("i32", indices)}
    outputs = ["seen"] if space == "uniform" else ["seen", "data"]
    got = harness.run(source, outputs, inputs, {"seen": len(fresh)}, flags=["--grid", 1])

    seen = []
    for index in indices:
        for at in range(index % 2**32, index % 2**32 + count):
            replacement = fresh[len(seen)]
            seen.append(data[at] if at < length else bytes(TYPES[type][0]))
            if at < length and space != "uniform":
                data[at] = replacement
    label = f"{length} x {type} in {space}, {words or 'no'} bytes of words"
    harness.expect(label, got["seen"], b"".join(seen))
    harness.expect(label, got.get("data", inputs["data"]), b"".join(data))


for space in "storage", "workgroup", "private", "uniform":
    for type in TYPES:
        check(type, space, rng.choice([16, 19]), None)
    for type, words in ("i8", 16), ("i8", 4), ("i16", 8), ("i64", 16):
        check(type, space, rng.choice([32, 37]), words)
    for type, length in ("i8", 23), ("i16", 11):
        check(type, space, length, 16, aligned=True)
check("i8", "storage", 0, 16, aligned=True)
check("i8", "storage", 0, 16)
check("i32", "uniform", 0, None)
