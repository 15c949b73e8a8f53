# RUN: %python %s
"""Every integer op at every width, on the operands that devices disagree about."""
import operator
import random
from fractions import Fraction
from math import ceil, floor, trunc

from elementwise import Case, check_folded, check_on_device, edge_integers, signed
from formats import FORMATS

WIDTHS = 1, 8, 16, 32, 64


def make_cases(width):
    type = f"i{width}"

    def s(value):
        return signed(value, width)

    def divide(rounding, read=int):
        return lambda x, y: rounding(Fraction(read(x), read(y))) if y else 0

    def remainder(x, y):
        return s(x) - s(y) * divide(trunc, s)(x, y) if y else 0

    def power(x, y):
        return pow(x, abs(s(y)), 1 << width) if s(y) >= 0 or abs(s(x)) == 1 else 0

    def rotate_left(x, count):
        return x << count % width | x >> (width - count % width)

    binary = {
        "arith.addi": operator.add, "arith.subi": operator.sub, "arith.muli": operator.mul,
        "arith.andi": operator.and_, "arith.ori": operator.or_, "arith.xori": operator.xor,
        "arith.minui": min, "arith.maxui": max,
        "arith.minsi": lambda x, y: min(s(x), s(y)), "arith.maxsi": lambda x, y: max(s(x), s(y)),
        "vyre.divu arith.divui": divide(trunc), "vyre.divs arith.divsi": divide(trunc, s),
        "vyre.remu arith.remui": lambda x, y: x % y if y else 0,
        "vyre.rems arith.remsi": remainder,
        "arith.ceildivui": divide(ceil), "arith.ceildivsi": divide(ceil, s),
        "arith.floordivsi": divide(floor, s),
        "vyre.shl arith.shli": lambda x, y: x << y % width,
        "vyre.shru arith.shrui": lambda x, y: x >> y % width,
        "vyre.shrs arith.shrsi": lambda x, y: s(x) >> y % width,
        "vyre.rotl": rotate_left, "vyre.rotr": lambda x, y: rotate_left(x, -y),
        "math.ipowi": power,
    }
    for names, model in binary.items():
        for name in names.split():
            yield Case(f"%r = {name} %x, %y : {type}", type, model)
    yield Case(f"%r = arith.addi %x, %y overflow<nsw, nuw> : {type}", type, operator.add)
    for count in (0, 7, 32, 45, 64) if width == 64 else ():
        yield Case(f"%n = arith.constant {count} : i64\n%r = vyre.rotl %x, %n : i64", type,
                   lambda x, _, count=count: rotate_left(x, count))

    unary = {
        "math.absi": lambda x, _: abs(s(x)), "math.ctpop": lambda x, _: x.bit_count(),
        "math.ctlz": lambda x, _: width - x.bit_length(),
        "math.cttz": lambda x, _: (x & -x).bit_length() - 1 if x else width,
    }
    for name, model in unary.items():
        yield Case(f"%r = {name} %x : {type}", type, model)

    for name in "eq", "ne":
        yield Case(f"%r = arith.cmpi {name}, %x, %y : {type}", "i1", getattr(operator, name))
    for name in "lt", "le", "gt", "ge":
        test = getattr(operator, name)
        yield Case(f"%r = arith.cmpi u{name}, %x, %y : {type}", "i1", test)
        yield Case(f"%r = arith.cmpi s{name}, %x, %y : {type}", "i1",
                   lambda x, y, test=test: test(s(x), s(y)))

    yield Case(f"%low, %r = arith.addui_extended %x, %y : {type}, i1", "i1",
               lambda x, y: (x + y) >> width)
    yield Case(f"%low, %r = arith.mului_extended %x, %y : {type}", type,
               lambda x, y: x * y >> width)
    yield Case(f"%low, %r = arith.mulsi_extended %x, %y : {type}", type,
               lambda x, y: s(x) * s(y) >> width)

    for other in WIDTHS:
        casts = {"trunci": int} if other < width else {"extui": int, "extsi": s}
        for name, read in casts.items() if other != width else ():
            yield Case(f"%r = arith.{name} %x : {type} to i{other}", f"i{other}",
                       lambda x, _, read=read: read(x))
    for name, format in FORMATS.items():
        for op, read in ("uitofp", int), ("sitofp", s):
            yield Case(f"%r = arith.{op} %x : {type} to {name}", name,
                       lambda x, _, format=format, read=read: format.to_bits(read(x)))


rng = random.Random(1)
for width in WIDTHS:
    cases, edges, lowest = list(make_cases(width)), edge_integers(width), 1 << (width - 1)
    pairs = [(x, y) for x in edges for y in edges[::2] + edges[-1:] + [1, lowest]]
    pairs += [[rng.getrandbits(rng.randint(1, width)) for _ in "xy"] for _ in range(200)]
    # Just above a tie between two floats, in a bit that a wider float would drop.
    pairs += [((top + (top >> format.mantissa + 1) + 1) % (1 << width), 1)
              for format in FORMATS.values() for top in (lowest, lowest >> 1)]
    check_on_device(f"i{width}", cases, pairs)
    check_folded(f"i{width}", cases, [(lowest, edges[-1]), (edges[-1], 0), (0, lowest), pairs[-9]])


def narrow(case, width):
    """The case on the low bits of two i64s."""
    text = case.text.replace("%x", "%a").replace("%y", "%b")
    return Case(f"%a = arith.trunci %x : i64 to i{width}\n"
                f"%b = arith.trunci %y : i64 to i{width}\n{text}", case.type,
                lambda x, y: case.model(x % (1 << width), y % (1 << width)))


def make_saturations(width):
    """From three times the operand, so that both ends are passed."""
    top = 1 << width
    for name, least in ("fptosi", -top // 2), ("fptoui", 0):
        yield Case(f"""%real = arith.sitofp %x : i{width} to f32
            %three = arith.constant 3.0 : f32
            %more = arith.mulf %real, %three : f32
            %r = arith.{name} %more : f32 to i{width}""", f"i{width}",
                   lambda x, _, least=least: min(max(3 * signed(x, width), least), least + top - 1))


# vyre's own ops take only its own widths.
for width in 3, 4, 40:
    cases = [case for case in make_cases(width) if "vyre." not in case.text]
    cases += make_saturations(width) if width < 8 else []
    values = range(1 << width) if width < 8 else edge_integers(width)
    check_on_device("i64", [narrow(case, width) for case in cases],
                    [(x + (1 << 63), y) for x in values for y in values])
