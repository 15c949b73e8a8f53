# RUN: %python %s
# REQUIRES: whole-library
"""The scans of a tree in brackets, against a pass with a stack."""
import itertools
import math
import random
import struct

import harness
from harness import NONE, expect, pack, unpack

OPEN, CLOSE, LEAF = 0, 1, 2
TILE = 256
rng = random.Random(1)

# Affine maps do not commute.
MONOID = """%maps, %kinds : !maps identity {
    %one = arith.constant dense<[1, 0]> : !map
    vyre.yield %one : !map
  } combine {
  ^bb0(%f: !map, %g: !map):
    %a, %b = vector.to_elements %g : !map
    %scale = vector.broadcast %a : i32 to !map
    %shift = vector.from_elements %zero, %b : !map
    %scaled = arith.muli %f, %scale : !map
    %both = arith.addi %scaled, %shift : !map
    vyre.yield %both : !map
  }"""
PROGRAM = f"""
!map = vector<2xi32>
!maps = !vyre.buffer<!map>
!words = !vyre.buffer<i32>
!boxes = !vyre.buffer<vector<4xf32>>
vyre.program @test(%maps: !maps, %all: !words, %length: !words, %zero: i32,
                   %nodes: !vyre.buffer<!vyre.struct<kind: i32, box: vector<4xf32>>>)
    -> (up: !maps, down: !maps, unions: !boxes, clips: !boxes, partners: !words, parents: !words,
        s0: !words, s1: !words, s2: !words, s3: !words, s4: !words) {{
  %kinds = vyre.set_length %all, %length : !words
  %up, %s0 = vyre.tree.scan_up {MONOID}
  %down, %s1 = vyre.tree.scan_down {MONOID}
  %unions, %s2 = vyre.tree.bbox_union %nodes
  %clips, %s3 = vyre.tree.bbox_intersection %nodes
  %partners, %parents, %s4 = vyre.tree.match_brackets %kinds
  vyre.return %up, %down, %unions, %clips, %partners, %parents, %s0, %s1, %s2, %s3, %s4
      : !maps, !maps, !boxes, !boxes, !words, !words, !words, !words, !words, !words, !words
}}"""
STATUSES = [f"s{i}" for i in range(5)]


def compose(f, g):
    return f[0] * g[0] & NONE, f[1] * g[0] + g[1] & NONE


def choose_edges(*choices):
    return lambda p, q: tuple(b if math.isnan(a) else a if math.isnan(b) else choose(a, b)
                              for choose, a, b in zip(choices, p, q))


def scan_up(kinds, values, combine):
    stack = []
    for kind, value in zip(kinds, values):
        if kind == CLOSE:
            value = combine(stack.pop(), value)
        yield value
        if kind == OPEN:
            stack.append(value)
        elif stack:
            stack[-1] = combine(stack[-1], value)


def scan_down(kinds, values, combine):
    stack = []
    for kind, value in zip(kinds, values):
        if kind == CLOSE:
            value = stack.pop()
        elif stack:
            value = combine(stack[-1], value)
        yield value
        if kind == OPEN:
            stack.append(value)


def match(kinds):
    stack, partners, parents = [NONE], [NONE] * len(kinds), []
    for index, kind in enumerate(kinds):
        if kind == CLOSE:
            partners[index] = stack.pop()
            partners[partners[index]] = index
        parents.append(stack[-1])
        if kind == OPEN:
            stack.append(index)
    return partners, parents


def make_coordinate():
    if rng.random() < 0.2:
        return rng.choice([math.nan, math.inf, -math.inf, 2.0**100, -2.0**100])
    return rng.randrange(-9999, 9999) + 0.5


def check(label, kinds, spare=0):
    """`spare` closes lie past the length that the device sets."""
    maps = [(rng.getrandbits(32) | 1, rng.getrandbits(32)) for _ in range(len(kinds) + spare)]
    boxes = [[make_coordinate() for _ in range(4)] for _ in kinds]
    depths = itertools.accumulate((kind == OPEN) - (kind == CLOSE) for kind in kinds)
    bad = next((index for index, depth in enumerate(depths) if depth < 0), None)
    wanted = {} if bad is not None else {
        "up": pack("i32", itertools.chain(*scan_up(kinds, maps, compose))),
        "down": pack("i32", itertools.chain(*scan_down(kinds, maps, compose))),
        "unions": pack("f32", itertools.chain(
            *scan_up(kinds, boxes, choose_edges(min, min, max, max)))),
        "clips": pack("f32", itertools.chain(
            *scan_down(kinds, boxes, choose_edges(max, max, min, min)))),
        **{name: pack("i32", got) for name, got in zip(["partners", "parents"], match(kinds))}}
    wanted |= dict.fromkeys(STATUSES, pack("i32", [0, 0] if bad is None else [1, bad]))
    got = harness.run(PROGRAM, wanted, {
        "maps": pack("i32", itertools.chain(*maps)), "all": pack("i32", kinds + [CLOSE] * spare),
        "length": pack("i32", [len(kinds)]),
        "nodes": b"".join(struct.pack("<I12x4f", kind, *box) for kind, box in zip(kinds, boxes))},
        params={"zero": 0}, exits=[0 if bad is None else 3])
    for name in wanted:
        expect(f"{label}: {name}", unpack("i32", got[name]), unpack("i32", wanted[name]))


def make_random(count):
    kinds, depth = [], 0
    for _ in range(count):
        kinds.append(rng.choice([OPEN, CLOSE, OPEN, CLOSE, LEAF, NONE]) if depth else OPEN)
        depth += (kinds[-1] == OPEN) - (kinds[-1] == CLOSE)
    return kinds


check("no nodes", [])
check("one leaf", [LEAF], spare=600)
check("under a tile", make_random(TILE - 1))
check("over a tile", make_random(TILE + 1))
check("ten tiles deep", [OPEN, LEAF] * 4 * TILE + [CLOSE] * 2 * TILE)
check("over a tile of tiles", [OPEN] * 700 + make_random(TILE * TILE) + [CLOSE] * 699)
check("closes with no open", [OPEN, LEAF, CLOSE] * 300 + [CLOSE, OPEN] + [CLOSE] * 700)
