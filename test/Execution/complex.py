# RUN: %python %s
"""Complex numbers against Python's, read from .npy files."""
import cmath
import operator
import random
import struct

import harness
import npy

UNARY = {"neg": operator.neg, "conj": complex.conjugate, "exp": cmath.exp, "log": cmath.log,
         "sqrt": cmath.sqrt, "sin": cmath.sin, "tanh": cmath.tanh, "sign": lambda z: z / abs(z)}
BINARY = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
rng = random.Random(1)


def make_cases(type, part):
    """Lines that compute %r from %x and %y, each with its model."""
    for name, model in UNARY.items():
        yield f"%r = complex.{name} %x : {type}", lambda x, _, model=model: model(x)
    for name, model in BINARY.items():
        yield f"%r = complex.{name} %x, %y : {type}", model
    yield (f"""%r.a = complex.abs %x : {type}
               %r.b = complex.angle %y : {type}
               %r = complex.create %r.a, %r.b : {type}""",
           lambda x, y: complex(abs(x), cmath.phase(y)))
    yield (f"""%r.c = complex.constant [1.5 : {part}, -2.0 : {part}] : {type}
               %r.e = complex.eq %x, %y : {type}
               %r = arith.select %r.e, %r.c, %y : {type}""", lambda x, y: 1.5 - 2j if x == y else y)
    # Upstream's folder takes this for %x, which it is only on the logarithm's principal branch.
    yield (f"%r.e = complex.exp %x : {type}\n%r = complex.log %r.e : {type}",
           lambda x, _: cmath.log(cmath.exp(x)))


def make_kernel(type, lines):
    buffer, out = f"!vyre.buffer<{type}>", f"!vyre.buffer<{type}, read_write>"
    return f"""
    vyre.kernel @test(%xs: {buffer}, %ys: {buffer}, %out: {out}) workgroup_size(1) {{
      %i = vyre.global_id x
      %x = vyre.load %xs[%i] : {buffer}
      %y = vyre.load %ys[%i] : {buffer}
      {chr(10).join(lines)}
      %count = arith.constant {len(lines)} : i32
      %at = arith.muli %i, %count : i32
      vyre.store {", ".join(f"%r{k}" for k in range(len(lines)))}, %out[%at] : {out}
    }}"""


def check(part, code, tolerance):
    type = f"complex<{part}>"
    size = 2 * struct.calcsize(code)
    xs, ys = ([complex(rng.randint(-40, 40) / 8, rng.randint(1, 40) / 8) for _ in range(50)]
              for _ in "xy")
    ys[0] = xs[0]

    def save(numbers):
        return npy.encode(f"<c{size}", (len(numbers),),
                          harness.pack(part, [x for z in numbers for x in (z.real, z.imag)]))

    texts, models = zip(*make_cases(type, part))
    lines = [text.replace("%r", f"%r{k}") for k, text in enumerate(texts)]
    got = harness.run(make_kernel(type, lines), ["out"], {"xs": save(xs), "ys": save(ys)},
                      {"out": len(xs) * len(lines)}, flags=["--grid", len(xs)])["out"]
    parts = harness.unpack(part, got)
    wanted = [model(x, y) for x, y in zip(xs, ys) for model in models]
    harness.expect(type, [z if cmath.isclose(w, z, rel_tol=tolerance) else w for w, z in
                          zip(map(complex, parts[::2], parts[1::2]), wanted, strict=True)],
                   wanted, lambda i: texts[i % len(texts)])


check("f32", "f", 1e-5)
check("f64", "d", 1e-13)
