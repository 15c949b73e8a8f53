# RUN: python3 %s
"""The folders give what the interpreter gives, and each law of vyre's ops folds."""
import re
import subprocess

import harness
from equations import Writer, get_numbers, get_operands, read_laws

LAWS = [(op, equation) for op, equation in read_laws() if op.startswith("vyre.")]
OPS = list(dict.fromkeys(op for op, _ in LAWS))


def simplify(source):
    return subprocess.check_output(["vyre-opt", "--vyre-simplify"], input=source, text=True)


def check_constants(width):
    """On every pair of operands, four at a time."""
    operands, type = get_operands(width), f"vector<4xi{width}>"
    quads = [(operands * 4)[at:at + 4] for at in range(0, len(operands), 4)]
    lines = [f"%y{n} = arith.constant dense<{quad}> : {type}" for n, quad in enumerate(quads)]
    for row, (op, x) in enumerate((op, x) for op in OPS for x in operands):
        lines += [f"%x{row} = arith.constant dense<{x}> : {type}",
                  f"%at{row} = arith.constant {row * len(quads)} : i32"]
        lines += [f"%r{row}_{n} = {op} %x{row}, %y{n} : {type}" for n in range(len(quads))]
        lines.append(f"vyre.store {', '.join(f'%r{row}_{n}' for n in range(len(quads)))}, "
                     f"%out[%at{row}] : !vyre.buffer<{type}, read_write>")
    source = (f"vyre.kernel @test(%out: !vyre.buffer<{type}, read_write>) workgroup_size(1) {{\n"
              + "\n".join(lines) + "}")
    folded = simplify(source)
    assert not any(op in folded for op in OPS)
    got, wanted = (
        harness.unpack(f"i{width}", harness.run(
            text, ["out"], sizes={"out": len(OPS) * len(operands) * len(quads)},
            flags=["--grid", 1, "--device", "interpreter", "--subgroup-size", 1])["out"])
        for text in (folded, source))
    harness.expect(type, got, wanted, lambda i: OPS[i // (4 * len(quads) * len(operands))])


def check_laws(width, type):
    """Both sides become one value."""
    def spell(number):
        return f"dense<{number}>" if "vector" in type else number

    source = ""
    for number, (op, equation) in enumerate(LAWS):
        writer = Writer(type)
        writer.lines = [f"%number{n} = arith.constant {spell(value)} : {type}"
                        for n, value in enumerate(get_numbers(width).values())]
        left, right = writer.write(op, equation)
        source += f"""vyre.func @law{number}(%x: {type}, %y: {type}) -> ({type}, {type}) {{
            {writer.take()}
            vyre.return {left}, {right} : {type}, {type}
        }}"""
    sides = re.findall(r"vyre.return (\S+), (\S+)", simplify(source))
    harness.expect(type, [left == right for left, right in sides], [True] * len(LAWS),
                   LAWS.__getitem__)


for width in 1, 8, 16, 32, 64:
    check_constants(width)
    check_laws(width, f"i{width}")
    check_laws(width, f"vector<3xi{width}>")
