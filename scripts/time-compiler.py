#!/usr/bin/env python3
"""Times vyre-translate as a whole process. Usage: time-compiler.py BUILD"""
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

XOR_IN_GLSL = """#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) readonly buffer B { uint b[]; };
layout(binding = 2) buffer Out { uint result[]; };
void main() { uint i = gl_GlobalInvocationID.x; result[i] = a[i] ^ b[i]; }
"""


def measure(*command: object, runs: int = 9) -> float:
    """The median, in milliseconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def write_kernel(num_ops: int) -> str:
    """A chain of loads, guarded arithmetic, branches, early exits and stores."""
    buffer = "!vyre.buffer<i32, read_write>"
    steps = (f"""%a{i} = vyre.load %data[%x{i}] : {buffer}
        %b{i} = vyre.divu %x{i}, %a{i} : i32
        %c{i} = vyre.shl %b{i}, %a{i} : i32
        %p{i} = arith.cmpi ult, %c{i}, %n : i32
        vyre.if %p{i} {{ vyre.store %c{i}, %data[%b{i}] : {buffer} }}
        %q{i} = arith.cmpi eq, %a{i}, %n : i32
        vyre.if %q{i} {{ vyre.return }}
        %x{i + 1} = arith.addi %c{i}, %x{i} : i32\n""" for i in range(num_ops // 10))
    return (f"vyre.kernel @long(%data: {buffer}, %n: i32) workgroup_size(64) {{\n"
            f"%x0 = vyre.global_id x\n{''.join(steps)}}}")


def write_program(run: Path, op: str) -> str:
    """The op alone, with all the operands that it can take at once."""
    text = subprocess.check_output([run, "--op", op, "--help"], text=True)
    ports = re.findall(r"^  --(\w+) (\w+) \((buffer of )?(T|[if]\d+|vector<.*>|!.*>)(; .*)?\)$",
                       text, re.M)
    # The help of an op that takes any type ends with the default.
    default = re.search(r"--param type .*default (\w+)", text)
    chosen = default[1].replace("u", "i") if default else "i32"
    elements = {name: chosen if element == "T" else element for _, name, _, element, _ in ports}
    types = {name: f"!vyre.buffer<{elements[name]}>" if is_buffer else elements[name]
             for _, name, is_buffer, _, _ in ports}
    given = [(name, kind == "param" or "optional" in rest)
             for kind, name, _, _, rest in ports if kind != "output" and name != "resume"]
    results = [name for kind, name, *_ in ports if kind == "output"]
    operands = f"%{given[0][0]}" + "".join(f" {name}(%{name})" if is_named else f", %{name}"
                                           for name, is_named in given[1:])
    texts = {"  --param pattern ": '{pattern = "error"}',
             "  --param patterns ": '{patterns = ["error", "warn.ng", "fatal*"]}'}
    operands += "".join(attributes for port, attributes in texts.items() if port in text)
    suffix = ": " + types[ports[0][1]] if ports[0][3] == "T" else ""
    values = ", ".join(f"%r#{i}" for i in range(len(results)))
    return f"""vyre.program @op({", ".join(f"%{name}: {types[name]}" for name, _ in given)})
        -> ({", ".join(f"{name}: {types[name]}" for name in results)}) {{
      %r:{len(results)} = vyre.{op} {operands} {suffix}
      vyre.return {values} : {", ".join(types[name] for name in results)}
    }}"""


def main(tools: Path, scratch: Path) -> None:
    def translate(source: str, target: str = "portable", runs: int = 3) -> float:
        (scratch / "in.mlir").write_text(source)
        return measure(tools / "vyre-translate", "--vyre-to-bundle", scratch / "in.mlir",
                       "--target", target, runs=runs)

    xor = Path(__file__).parents[1] / "examples/xor.mlir"
    print(f"{measure(tools / 'vyre-translate', '--vyre-to-spirv', xor):8.1f} ms  xor")
    if shutil.which("glslangValidator"):
        glsl = scratch / "xor.comp"
        glsl.write_text(XOR_IN_GLSL)
        print(f"{measure('glslangValidator', '-V', glsl, '-o', scratch / 'xor.spv'):8.1f} ms  "
              "xor in GLSL, by glslangValidator")
    # In turns, so that both meet the same noise.
    sizes = 1000, 10_000
    turns = [[translate(write_kernel(size), runs=1) for size in sizes] for _ in range(21)]
    for size, times in zip(sizes, zip(*turns)):
        print(f"{statistics.median(times):8.1f} ms  {size} ops")
    ops = subprocess.check_output([tools / "vyre-run", "--list-ops"], text=True).splitlines()
    for op in (line.split()[0] for line in ops):
        program = write_program(tools / "vyre-run", op)
        print(f"{translate(program, 'desktop'):8.1f} ms  {op}; "
              f"{translate(program):.1f} on portable")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) / "bin", Path(folder))
