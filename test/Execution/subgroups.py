# RUN: %python %s
"""Subgroup ops with some lanes inactive, at whatever size the device has."""
import functools
import math
import operator
import random

import harness
from elementwise import signed
from formats import FORMATS, as_integer

SIZE = 128
LANES = {"reduce": lambda lane, me: True, "inclusive_scan": operator.le,
         "exclusive_scan": operator.lt}
rng = random.Random(1)


def make_combiners(type):
    """Each with its identity."""
    if type in FORMATS:
        to_bits, to_float = FORMATS[type].to_bits, FORMATS[type].to_float

        def on_floats(function):
            return lambda x, y: to_bits(function(to_float(x), to_float(y)))
        return {"add": (on_floats(operator.add), 0), "mul": (on_floats(operator.mul), to_bits(1)),
                "minf": (on_floats(min), to_bits(math.inf)),
                "maxf": (on_floats(max), to_bits(-math.inf))}
    width = int(type[1:])
    top = 1 << (width - 1)
    by_sign = {"key": lambda x: signed(x, width)}
    return {"add": (operator.add, 0), "mul": (operator.mul, 1), "and": (operator.and_, -1),
            "or": (operator.or_, 0), "xor": (operator.xor, 0),
            "minu": (min, 2 * top - 1), "maxu": (max, 0),
            "mins": (functools.partial(min, **by_sign), top - 1),
            "maxs": (functools.partial(max, **by_sign), top)}


def run(type, result_type, lines, values, active, others):
    """Gives each active invocation's results, and the lanes of its subgroup by their ids."""
    out = f"!vyre.buffer<{result_type}, read_write>"
    results = ", ".join(f"%r{k}" for k in range(len(lines)))
    source = f"""
    vyre.kernel @test(%values: !vyre.buffer<{type}>, %active: !vyre.buffer<i1>,
                      %others: !vyre.buffer<i32>, %ids: !vyre.buffer<vector<4xi32>, read_write>,
                      %out: {out}) workgroup_size({SIZE}) full_subgroups {{
      %i = vyre.local_index
      %subgroup = vyre.subgroup_id
      %lane = vyre.lane_id
      %size = vyre.subgroup_size
      %subgroups = vyre.num_subgroups
      %id = vector.from_elements %subgroup, %lane, %size, %subgroups : vector<4xi32>
      vyre.store %id, %ids[%i] : !vyre.buffer<vector<4xi32>, read_write>
      %on = vyre.load %active[%i] : !vyre.buffer<i1>
      vyre.if %on {{
        %x = vyre.load %values[%i] : !vyre.buffer<{type}>
        %other = vyre.load %others[%i] : !vyre.buffer<i32>
        {chr(10).join(line.replace("%r", f"%r{k}") for k, line in enumerate(lines))}
        %count = arith.constant {len(lines)} : i32
        %at = arith.muli %i, %count : i32
        vyre.store {results}, %out[%at] : {out}
      }}
    }}"""
    got = harness.run(source, ["ids", "out"],
                      {"values": harness.pack(as_integer(type), values),
                       "active": bytes(active), "others": harness.pack("i32", others)},
                      {"ids": SIZE, "out": SIZE * len(lines)}, flags=["--grid", 1])
    ids = list(zip(*[iter(harness.unpack("i32", got["ids"]))] * 4))
    size = ids[0][2]
    harness.expect("ids", sorted(ids), [(i // size, i % size, size, SIZE // size)
                                        for i in range(SIZE)])
    out = harness.unpack(as_integer(result_type), got["out"])
    for i in filter(active.__getitem__, range(SIZE)):
        peers = {ids[j][1]: values[j] for j in range(SIZE) if active[j] and ids[j][0] == ids[i][0]}
        yield i, ids[i][1], peers, out[i * len(lines):(i + 1) * len(lines)]


def check_arithmetic(type, values, names=None):
    active = [i >= SIZE // 2 or rng.random() < 0.6 for i in range(SIZE)]
    others = [rng.choice([rng.randrange(4), rng.randrange(140), 128, -1]) for _ in range(SIZE)]
    combiners = make_combiners(type)
    work = [(lanes, name) for lanes in LANES for name in names or combiners]
    lines = [f"%r = vyre.subgroup {lanes} {name} %x : {type}" for lanes, name in work]
    lines.append(f"%r = vyre.shuffle %x from %other : {type}")
    for i, me, peers, got in run(type, type, lines, values, active, others):
        wanted = [functools.reduce(combiners[name][0],
                                   [x for lane, x in peers.items() if LANES[lanes](lane, me)],
                                   combiners[name][1]) % 2**int(as_integer(type)[1:])
                  for lanes, name in work]
        harness.expect(f"invocation {i}", got, wanted + [peers.get(others[i], 0)],
                       lines.__getitem__)


def check_polls():
    values = [rng.random() < (0, 0.5, 1, 0.5)[i * 4 // SIZE] for i in range(SIZE)]
    active = [rng.random() < 0.7 for _ in range(SIZE)]
    lines = [f"%r.b = vyre.ballot %x\n%r = vector.extract %r.b[{word}] : i32 from vector<4xi32>"
             for word in range(4)]
    lines += [f"%r.b = vyre.vote_{name} %x\n%r = arith.extui %r.b : i1 to i32"
              for name in ("all", "any")]
    for i, _, peers, got in run("i1", "i32", lines, values, active, [0] * SIZE):
        mask = sum(x << lane for lane, x in peers.items())
        harness.expect(f"invocation {i}", got, [mask >> 32 * word & 0xffffffff for word in range(4)]
                       + [all(peers.values()), any(peers.values())], lines.__getitem__)


for width in 1, 8, 16, 32, 64:
    check_arithmetic(f"i{width}", [rng.getrandbits(width) for _ in range(SIZE)])
for type, format in FORMATS.items():
    # These sums and products are exact in any order.
    terms = [0.5, 1, 2, -1] if format.width > 16 else [1, 1, -1]
    check_arithmetic(type, [format.to_bits(rng.choice(terms)) for _ in range(SIZE)])
    check_arithmetic(type, [format.to_bits(rng.choice([math.nan, rng.uniform(-9, 9)]))
                            for _ in range(SIZE)], ["minf", "maxf"])
check_polls()
