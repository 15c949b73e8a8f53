# RUN: %python %s
"""The laws that ODS declares hold on the device, whose results are also the interpreter's.

Even the constants come from a buffer, and nothing is optimised, so no law is taken for granted.
"""
import harness
from equations import Writer, get_numbers, get_operands, read_laws

LAWS = read_laws()
OPS = list(dict.fromkeys(op for op, _ in LAWS if op.startswith("vyre.")))
assert len(OPS) >= 9 and any("z" in equation for _, equation in LAWS)


def write_checks(type, wants_z):
    """Sets the flag of each law that is broken."""
    writer = Writer(type)
    for number, (op, equation) in enumerate(LAWS):
        if ("z" in equation) == wants_z:
            left, right = writer.write(op, equation)
            writer.lines.append(f"""%same{number} = arith.cmpi eq, {left}, {right} : {type}
                vyre.if %same{number} {{}} else {{
                  %law = arith.constant {number} : i32
                  vyre.atomic_store %one, %broken[%law] : !vyre.buffer<i32, read_write>
                }}""")
    return writer.take()


def check(width):
    type, operands = f"i{width}", get_operands(width)
    pairs = len(operands) ** 2
    source = f"""
    !in = !vyre.buffer<{type}>
    !out = !vyre.buffer<{type}, read_write>
    vyre.kernel @test(%operands: !in, %numbers: !in, %results: !out,
                      %broken: !vyre.buffer<i32, read_write>) workgroup_size(64) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %number0, %number1, %number2, %number3, %number4 = vyre.load %numbers[%zero] : !in
      %i = vyre.global_id x
      %count = vyre.length %operands : !in
      %row = vyre.divu %i, %count : i32
      %column = vyre.remu %i, %count : i32
      %x = vyre.load %operands[%row] : !in
      %y = vyre.load %operands[%column] : !in
      {write_checks(type, False)}
      scf.for %k = %zero to %count step %one : i32 {{
        %z = vyre.load %operands[%k] : !in
        {write_checks(type, True).replace("%t", "%u")}
      }}
      {"".join(f"%r{n} = {op} %x, %y : {type} " for n, op in enumerate(OPS))}
      %ops = arith.constant {len(OPS)} : i32
      %at = arith.muli %i, %ops : i32
      vyre.store {", ".join(f"%r{n}" for n in range(len(OPS)))}, %results[%at] : !out
    }}"""
    inputs = {"operands": harness.pack(type, operands),
              "numbers": harness.pack(type, get_numbers(width).values())}

    def run(source, *flags):
        return harness.run(source, ["results", "broken"], inputs,
                           {"results": pairs * len(OPS), "broken": len(LAWS)},
                           flags=["--grid", -(-pairs // 64), "-O0", *flags])

    got = run(source)
    harness.expect(f"laws broken on {type}", harness.unpack("i32", got["broken"]), [0] * len(LAWS),
                   LAWS.__getitem__)
    # The interpreter is a device of its own for the laws, so here it skips the longest.
    wanted = run(source.replace("%zero to %count", "%zero to %zero"), "--device", "interpreter")
    harness.expect(f"results on {type}", harness.unpack(type, got["results"]),
                   harness.unpack(type, wanted["results"]),
                   lambda i: f"{OPS[i % len(OPS)]} on pair {divmod(i // len(OPS), len(operands))}")


for width in 1, 8, 16, 32, 64:
    check(width)
