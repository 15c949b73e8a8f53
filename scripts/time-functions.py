#!/usr/bin/env python3
"""Times each float function beside its `afn` form, and prints a table.

Usage: time-functions.py VYRE-RUN [FLAG]...
"""
import re
import subprocess
import sys

ELEMENTS, DISPATCHES = 1 << 26, 200
FUNCTIONS = {
    "arith.divf": "%x, %y", "arith.remf": "%x, %y", "math.fma": "%x, %y, %x", "math.powf": "%x, %y",
    **{f"math.{name}": "%x" for name in """sqrt rsqrt exp exp2 log log2 sin cos tan asin acos atan
                                           sinh cosh tanh asinh acosh atanh""".split()},
}


def write_program(op: str, flags: str, count: int) -> str:
    """Updates each element with `count` evaluations, on arguments whose exponent is `lowest`'s."""
    return f"""!words = !vyre.buffer<i32>
    vyre.kernel private @timed(%data: !vyre.buffer<i32, read_write>, %y: f32, %lowest: i32)
        workgroup_size(256) {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %count = arith.constant {count} : i32
      %mantissa = arith.constant 0x7fffff : i32
      %i = vyre.global_id x
      %first = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
      %last = scf.for %trip = %zero to %count step %one iter_args(%bits = %first) -> i32 : i32 {{
        %low = arith.andi %bits, %mantissa : i32
        %argument = arith.ori %low, %lowest : i32
        %x = arith.bitcast %argument : i32 to f32
        %result = {op} {FUNCTIONS[op]} {flags} : f32
        %next = arith.bitcast %result : f32 to i32
        scf.yield %next : i32
      }}
      vyre.store %last, %data[%i] : !vyre.buffer<i32, read_write>
    }}
    vyre.program @main(%y: f32, %lowest: i32) -> (data: !words) {{
      %elements = arith.constant {ELEMENTS} : i64
      %groups = arith.constant {ELEMENTS // 256} : i64
      %dispatches = arith.constant {DISPATCHES} : i64
      %zeros = vyre.alloc %elements : !words
      %end = vyre.repeat %trip to %dispatches carry(%data = %zeros) : !words {{
        %next = vyre.dispatch @timed[%groups](inout %data, %y, %lowest) : !words, f32, i32
        vyre.yield %next : !words
      }}
      vyre.return %end : !words
    }}"""


def measure(op: str, flags: str, count: int) -> float:
    """Billions of evaluations each second, by the device's clock."""
    # It is in the op's domain, and the driver cannot see it and drop the special cases.
    lowest = 0x3f800000 if op == "math.acosh" else 0x3f000000
    profile = subprocess.run(
        [*sys.argv[1:], "-", "--param", "y=0.3", "--param", f"lowest={lowest}",
         "--output", "data=@/dev/null", "--profile"],
        input=write_program(op, flags, count), text=True, stderr=subprocess.PIPE, check=True).stderr
    milliseconds = re.findall(r"^ *([\d.]+) .* timed$", profile, re.MULTILINE)[0]
    return count * ELEMENTS * DISPATCHES / float(milliseconds) / 1e6


def main() -> None:
    print("| Function | One to an element | With `afn` | 32 to an element | With `afn` |")
    print("|---|---|---|---|---|")
    for op in FUNCTIONS:
        rates = [f"{measure(op, flags, count):,.0f}"
                 for count in (1, 32) for flags in ("", "fastmath<afn>")]
        print(f"| `{op.split('.')[1]}` | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
