# RUN: %python %s
"""What the WGSL specification, or docs/wgsl.md, says that a shader gives."""
import struct
import tempfile
from pathlib import Path

from harness import expect, pack, run, unpack

HEAD = """enable subgroups, f16;
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
var<private> count: u32;
fn put(x: u32) { out[count] = x; count++; }
// A value that the compiler cannot know: 0.
fn zero() -> u32 { return arrayLength(&out) / 100000; }
"""


def execute(text, outputs, flags=(), **arguments):
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "test.wgsl").write_text(text)
        return run(Path(scratch) / "test.wgsl", outputs,
                   flags=["--grid", 1, "--format", "raw", *flags], **arguments)


def check(label, declarations, cases, **arguments):
    """`cases` maps statements to what they `put`."""
    wanted = [(text, value % 2**32) for text, values in cases.items() for value in values]
    body = "\n".join(f"{{ {text} }}" for text in cases)
    got = execute(f"{HEAD}{declarations}\n@compute @workgroup_size(1) fn main() {{ {body} }}",
                  ["out"], sizes={"out": len(wanted)}, **arguments)
    expect(label, unpack("i32", got["out"]), [value for _, value in wanted],
           lambda index: wanted[index][0])


check("arithmetic", "", {
    "put(7 / zero()); put(7 % zero()); put((zero() + 9) / 0);": [7, 0, 9],
    "let low = i32(zero() + 0x80000000); put(u32(low / -1)); put(u32(low % -1));": [2**31, 0],
    "put(u32((i32(zero()) - 7) / 2)); put(u32((i32(zero()) - 7) % 2));": [-3, -1],
    "put(1u << (zero() + 33)); put(u32(-8 >> (zero() + 34)));": [2, -2],
    "let big = f32(zero()) + 1e20; put(u32(big)); put(u32(i32(big))); put(u32(-big));":
        [4294967040, 2147483520, 0],
    "put(u32(1e20f)); put(u32(i32(-1e20))); put(u32(1e20));": [4294967040, 2**31, 2**32 - 1],
    "put(u32((i64(zero() - 1) + 1) >> 32)); put(u32(u64(i32(zero()) - 1) >> 32));": [1, -1],
    "put(extractBits(zero() - 1, zero() + 30, 9)); put(insertBits(zero(), 7, zero() + 31, 9));":
        [3, 2**31],
    "put(bitcast<u32>(bitcast<f32>(0x7f800000u)));": [0x7f800000],
    "put(pack2x16float(vec2(65520.0, 0x1.8p-24) + f32(zero())));": [0x00027c00],
    "put(u32(frexp(0x1p-140f).exp)); put(bitcast<u32>(ldexp(0x1p-100f, i32(zero()) + 200)));":
        [-139, 0x71800000],
    "var a = 5; var b = 3; put(u32(a--b)); a--; put(u32(a));": [8, 4],
    "put(2147483647 * 4 / 8); put(u32(0x1.8p1 + .5e1 + 1.)); put(0xffffffffu + 2);":
        [1073741823, 9, 1],
    "const skipped = false && 1 / 0 == 0; put(u32(skipped));": [0],
    "let a = zero(); put(u32(a < 1 || a > 2)); put(array<u32, 4 / 2>(1, 2)[u32(a < 1)]);": [1, 2],
})

check("other floats", """
struct Mixed { half: f16, flag: bool, pair: vec3h, wide: f64, word: i32 }
var<workgroup> mixed: array<Mixed, 2>;
var<workgroup> total: atomic<f32>;
fn bits(x: f16) -> u32 { return bitcast<u32>(vec2(x, 0)); }""", {
    "put(bits(1 / f16(zero() + 3))); put(bits(f16(zero()) + 0x1p-24h)); put(bits(0.1));":
        [0x3555, 1, 0x2e66],
    "let v = bitcast<vec2h>(zero() + 0x40003c00); put(u32(dot(v, v))); put(u32(v.y * 30000));":
        [5, 60000],
    "let m = mat2x2h(1, 2, 3, 4) * vec2(f16(zero()) + 1, 2); put(u32(m.x)); put(u32(m.y));":
        [7, 10],
    "let h = frexp(f16(zero() + 12)); put(bits(h.fract)); put(u32(ldexp(h.fract, h.exp + 1)));":
        [0x3a00, 24],
    "let d = 1 / f64(zero() + 3); put(u32(bitcast<u64>(d))); put(u32(round(exp(log(d) * -9))));":
        [0x55555555, 19683],
    "put(u32(frexp(f64(zero()) + 0x1p900lf).exp)); put(u32(f64(zero()) + 1e10lf));":
        [901, 2**32 - 1],
    "mixed[zero() + 1] = Mixed(1.5, true, vec3(2, 3, 4), 1e9 + 1, -7); mixed[1].pair.y = 9;"
    "let m = mixed[zero() + 1]; put(bits(m.half)); put(u32(m.flag)); put(u32(m.pair.y + m.pair.z));"
    "put(u32(m.wide)); put(u32(m.word));": [0x3e00, 1, 13, 10**9 + 1, -7],
    "atomicStore(&total, 1.5); atomicAdd(&total, 4); put(u32(2 * atomicSub(&total, 0.5)));"
    "put(u32(atomicLoad(&total)));": [11, 5],
})

check("control flow", """
fn noted(x: u32) -> u32 { put(x); return x; }
fn search(limit: u32) -> u32 {
  for (var i = 0u; ; i++) {
    switch i { case 2 { continue; } default { if i > limit { return i; } } }
  }
}""", {
    "_ = noted(1) + noted(2); var a: array<u32, 9>; a[noted(3)] += noted(4);": [1, 2, 3, 4],
    "_ = noted(0) > 0 && noted(9) > 0; _ = noted(1) > 0 || noted(9) > 0;": [0, 1],
    "put(search(1));": [3],
    "for (var i = zero() + 7; i < 400; i *= 7) { "
    + "".join(f"if i <= {n} {{ put({n}); }} else " for n in range(300)) + "{ put(0); } }":
        [7, 49, 0],
    "for (var i = zero(); i < 4; i++) { " + "if i == 1 { continue; } " * 300
    + "let j = i; switch j { default { if j == 2 { break; } if j == 3 { continue; } put(8); } }"
    + "put(j); }": [8, 0, 2],
    """var i = 0u; loop { let next = i + 1; if i == 1 { continue; } put(i);
       continuing { i = next; break if i == 4; } }""": [0, 2, 3],
    """for (var i = 0u; i < 4; i++) { var fresh: array<u32, 2>; fresh[i % 2] += i;
       switch i { case 0, default { break; } case 1 { if fresh[1] > 0 { break; } put(9); }
                  case 2 { continue; } } put(fresh[0] + fresh[1]); }""": [0, 1, 3],
    "let put_ = 1u; { let put_ = put_ + 1; put(put_); } let max = 4u; put(max);": [2, 4],
})

check("memory", """
struct Inner { before: u32, items: array<u32, 2>, after: u32 }
struct Large { items: array<vec2u, 100>, last: u32 }
var<workgroup> in_group: Large;
var<private> größe = Inner(1, array(2, 3), 4);
const TABLE = array(vec2(1, 2), vec2(3, 4));
const HUGE = array<u32, 1500>(""" + ", ".join(map(str, range(1500))) + """);
fn bump(p: ptr<private, u32>) { *p += 10; }
fn swap(a: ptr<function, Large>, b: ptr<function, Large>) { let t = *a; *a = *b; *b = t; }
fn make(x: u32) -> Large { var l: Large; l.items[x].y = x; l.last = x + 1; return l; }
fn spoil(l: Large, p: ptr<function, Large>) -> u32 { p.last = 0; return l.last; }
fn scratch(x: u32) -> u32 { var a: array<u32, 1000>; a[x] += x; return a[x] + a[x + 1]; }
""", {
    "größe.items[zero() + 2] = 9; put(größe.items[zero() + 2]); put(größe.after);": [0, 4],
    "bump(&größe.items[1]); bump(&größe.items[zero() - 1]); put(größe.items[1]);": [13],
    "put(größe.before);": [1],
    "put(u32(TABLE[zero() + 1].x)); put(u32(TABLE[zero() + 0x80000000].x));": [3, 0],
    "put(HUGE[zero() + 1499]);": [1499],
    "var m = mat2x2f(1, 2, 3, 4); m[zero() + 1][zero()] = 7; m[zero() + 2].x = 9;"
    "put(u32(m[1].x + m[0].x));": [8],
    "var a = make(3); var b = make(5); swap(&a, &b); put(a.items[5].y); put(b.last);": [5, 4],
    "var a = make(6); put(spoil(a, &a)); put(a.last); put(make(2).items[zero() + 2].y);": [7, 0, 2],
    "put(in_group.last); in_group = make(8); let seen = workgroupUniformLoad(&in_group);"
    "in_group = Large(); put(seen.items[8].y); put(in_group.last);": [0, 8, 0],
    "".join(f"put(scratch(zero() + {5 - n}));" for n in range(5)): [5, 4, 3, 2, 1],
})

check("overrides", """
override plain = 3u;
@id(7) override numbered: i32;
override derived = plain * 2;
override flag = false;
override unused = 1 / (plain - 5);
override scale = 1.0 / f32(plain - 5);
var<workgroup> sized: array<u32, derived>;
""", {"sized[9] = derived; put(sized[9]); put(u32(numbered)); put(u32(flag)); put(u32(scale * 4));":
      [10, -2, 1, 2]}, params={"plain": 5, "7": -2, "flag": "true", "scale": 0.5})

# The offsets are worked out by hand from the specification's rules.
got = execute("""
struct Item { position: vec3f, mass: u32, @size(12) wide: u32, @align(32) turn: mat2x3f }
struct List { count: atomic<u32>, big: u64, items: array<Item> }
@group(0) @binding(0) var<storage, read_write> list: List;
@compute @workgroup_size(1) fn main() {
  list.items[1] = Item(vec3(1, 2, 3), 4, 5, mat2x3(6, 7, 8, 9, 10, 11));
  list.items[0].position.y = 12;
  list.items[2].mass = 13;
  list.big = 0x100000002;
  atomicStore(&list.count, arrayLength(&list.items));
}""", ["list"], inputs={"list": b"\xaa" * 160})
wanted = bytearray(b"\xaa" * 160)
for offset, form, *values in [(0, "I", 2), (8, "II", 2, 1), (36, "f", 12), (128, "3f", 6, 7, 8),
                              (96, "3fII", 1, 2, 3, 4, 5), (144, "3f", 9, 10, 11)]:
    struct.pack_into("<" + form, wanted, offset, *values)
expect("layout", got["list"], bytes(wanted))

got = execute("""
@group(0) @binding(0) var<storage, read_write> out: array<array<u32, 16>>;
struct Shared { sum: atomic<i32>, bits: atomic<u32>, winner: atomic<u32>, flag: bool }
var<workgroup> team: Shared;
var<workgroup> large: array<u32, 65>;
struct Ids { @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) size: u32 }
@compute @workgroup_size(64) fn main(@builtin(global_invocation_index) i: u32, ids: Ids) {
  atomicSub(&team.sum, i32(i));
  atomicMin(&team.sum, 0);
  atomicXor(&team.bits, 1u << (i % 31));
  let won = atomicCompareExchangeWeak(&team.winner, 0, 1).exchanged;
  if won { team.flag = true; }
  if workgroupUniformLoad(&team.flag) { workgroupBarrier(); }
  if workgroupUniformLoad(&large)[64] == 0 { workgroupBarrier(); }
  out[i] = array(ids.size, ids.lane, u32(atomicLoad(&team.sum)), atomicLoad(&team.bits),
                 subgroupAdd(i), subgroupExclusiveAdd(vec2(0, i)).y, u32(subgroupMax(-f32(i)) * -1),
                 subgroupBroadcastFirst(i), subgroupShuffleXor(i, 3), subgroupShuffleUp(i, 1),
                 u32(subgroupElect()), subgroupBallot(i % 2 == 0).x & 15, u32(subgroupAny(i == 0)),
                 quadBroadcast(i, 2), quadSwapY(i), u32(won));
}""", ["out"], sizes={"out": 64})
rows = list(struct.iter_unpack("<16I", got["out"]))
size = rows[0][0]
expect("one winner", [sum(row[15] for row in rows)], [1])
for i, row in enumerate(rows):
    first = i - i % size
    expect(f"invocation {i}", row[:15], [
        size, i % size, -2016 % 2**32, 3, sum(range(first, first + size)), sum(range(first, i)),
        first, first, i ^ 3, i - 1 if i % size else 0, i == first, 5, first == 0,
        i & ~3 | 2, i ^ 2])

# The driver's own sine need not be right for such an argument.
got = execute("""@group(0) @binding(0) var<storage, read_write> x: f32;
                 @compute @workgroup_size(1) fn main() { x = sin(x); }""",
              ["x"], inputs={"x": pack("f32", [1e10])}, flags=["--exact-floats"])
expect("--exact-floats", [round(unpack("f32", got["x"])[0], 6)], [-0.487506])
