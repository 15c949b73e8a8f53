"""Checks ops lane by lane against Python, with operands from buffers and as constants."""
import harness
from formats import as_integer


def signed(value, width):
    return value - (value >> (width - 1) << width)


def edge_integers(width):
    powers = [1 << bit for bit in (3, 4, 5, 6, 16, 24, 31, 32, 33, 40, width - 1) if bit < width]
    values = {0, 1, 2, 3, 7, width, width + 1, *powers, *(power - 1 for power in powers)}
    return sorted({sign * value % (1 << width) for value in values for sign in (1, -1)})


class Case:
    """`text` computes %r, of `type`, from %x and %y. Values are integers, or a float's bits.

    `model` gives the result, a function that says whether a result will do, or None if any will.
    """

    def __init__(self, text, type, model):
        self.text, self.type, self.model = text, type, model

    def emit(self, index):
        """Stores %r, widened, at `index`. A region keeps its names to itself."""
        integer = as_integer(self.type)
        widen = "arith.bitcast" if integer == "i64" else "arith.extui"
        return f"""vyre.if %true {{
            {self.text}
            %bits = arith.bitcast %r : {self.type} to {integer}
            %wide = {widen} %bits : {integer} to i64
            %k = arith.constant {index} : i32
            %at = arith.addi %base, %k : i32
            vyre.store %wide, %out[%at] : !vyre.buffer<i64, read_write>
        }}"""

    def judge(self, got, x, y):
        """What was wanted, which is `got` if that will do."""
        wanted = self.model(x, y)
        if wanted is None or callable(wanted):
            return got if wanted is None or wanted(got) else "an acceptable result"
        return wanted % (1 << int(as_integer(self.type)[1:]))


def compare(label, cases, pairs, data):
    got = harness.unpack("i64", data)
    work = [(case, x, y) for x, y in pairs for case in cases]
    wanted = [case.judge(value, x, y) for value, (case, x, y) in zip(got, work, strict=True)]
    harness.expect(label, got, wanted,
                   lambda i: f"{work[i][0].text} on {work[i][1]:#x}, {work[i][2]:#x}")


def check_on_device(type, cases, pairs):
    buffer = f"!vyre.buffer<{type}>"
    source = f"""
    vyre.kernel @test(%xs: {buffer}, %ys: {buffer}, %out: !vyre.buffer<i64, read_write>)
        workgroup_size(64) {{
      %true = arith.constant true
      %i = vyre.global_id x
      %count = arith.constant {len(cases)} : i32
      %base = arith.muli %i, %count : i32
      %x = vyre.load %xs[%i] : {buffer}
      %y = vyre.load %ys[%i] : {buffer}
      {"".join(case.emit(index) for index, case in enumerate(cases))}
    }}"""
    stored = as_integer(type)
    inputs = {name: harness.pack(stored, column) for name, column in zip(("xs", "ys"), zip(*pairs))}
    results = harness.run(source, ["out"], inputs, {"out": len(pairs) * len(cases)},
                          flags=["--grid", -(-len(pairs) // 64)])
    compare(type, cases, pairs, results["out"])


def check_folded(type, cases, pairs):
    """Our constant folder must agree with the device, and so must the driver's.

    Only the driver's can see into a table.
    """
    def define(name, bits):
        return f"{name} = arith.constant {bits:#x} : {type}"

    def look_up(name, bits):
        entry = ("false", "true")[bits] if type == "i1" else hex(bits)
        return f"""{name}.table = vyre.table dense<{entry}> : tensor<1x{type}>
            {name} = vyre.load {name}.table[%zero] : !vyre.array<1 x {type}, constant>"""

    for make in define, look_up:
        blocks = "".join(f"""vyre.if %true {{
            {make("%x", x)}
            {make("%y", y)}
            %base = arith.constant {row * len(cases)} : i32
            {"".join(case.emit(index) for index, case in enumerate(cases))}
        }}""" for row, (x, y) in enumerate(pairs))
        source = f"""
        vyre.kernel @test(%out: !vyre.buffer<i64, read_write>) workgroup_size(1) {{
          %true = arith.constant true
          %zero = arith.constant 0 : i32
          {blocks}
        }}"""
        results = harness.run(source, ["out"], {}, {"out": len(pairs) * len(cases)},
                              flags=["--grid", 1])
        compare(f"{make.__name__} {type}", cases, pairs, results["out"])
