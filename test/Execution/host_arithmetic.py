# RUN: %python %s
"""A program's arithmetic gives what the same ops give in a kernel, and scalars arrive whole."""
import harness

NAMES = "addi subi muli divui ceildivui remui andi ori xori shli shrui minui maxui minsi maxsi"
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge"
OPS = [f"arith.{name} %x, %y : T" for name in NAMES.split()]
TESTS = [f"arith.cmpi {name}, %x, %y : T" for name in PREDICATES.split()]
OUT = "!vyre.buffer<i64, read_write>"


def make_source(type):
    lines = [f"%v{k} = {op}" for k, op in enumerate(OPS)]
    for test in TESTS:
        lines.append(f"%c{len(lines)} = {test}\n"
                     f"%v{len(lines)} = arith.select %c{len(lines)}, %x, %one : T")
    extend = "arith.ori %v{0}, %v{0} : i64" if type == "i64" else "arith.extsi %v{0} : T to i64"
    formulas = "\n".join(["%one = arith.constant 1 : T"] + lines + [
        f"%w{k} = " + extend.format(k) for k in range(len(lines))]).replace("T", type)
    puts = "".join(f"""
      %at{k} = arith.constant {k} : i32
      %host{k + 1} = vyre.dispatch @put[%unit](inout %host{k}, %at{k}, %w{k})
          : !vyre.buffer<i64>, i32, i64""" for k in range(len(lines)))
    return f"""
    vyre.kernel private @put(%out: {OUT}, %at: i32, %value: i64) workgroup_size(1) {{
      vyre.store %value, %out[%at] : {OUT}
    }}
    vyre.kernel private @compute(%x: {type}, %out: {OUT}, %y: {type}) workgroup_size(1) {{
      {formulas}
      %zero = arith.constant 0 : i32
      vyre.store {", ".join(f"%w{k}" for k in range(len(lines)))}, %out[%zero] : {OUT}
    }}
    vyre.program @test(%x: {type}, %y: {type})
        -> (host: !vyre.buffer<i64>, device: !vyre.buffer<i64>) {{
      {formulas}
      %unit = arith.constant 1 : i64
      %count = arith.constant {len(lines)} : i64
      %host0 = vyre.alloc %count : !vyre.buffer<i64>
      {puts}
      %device = vyre.dispatch @compute[%unit](%x, inout %host0, %y)
          : {type}, !vyre.buffer<i64>, {type}
      vyre.return %host{len(lines)}, %device : !vyre.buffer<i64>, !vyre.buffer<i64>
    }}"""


for type in "i8", "i64":
    for x, y in (-100, 67), (5, 0), (-3, -3):
        got = harness.run(make_source(type), ["host", "device"], params={"x": x, "y": y})
        host, device = (harness.unpack("i64", got[name]) for name in ("host", "device"))
        harness.expect(f"{type} {x}, {y}", host, device, (OPS + TESTS).__getitem__)
        harness.expect(f"{type} {x} + {y}", host[:1], [(x + y) % 2**64])
