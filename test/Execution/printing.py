# RUN: %python %s
"""What kernels print, against the C library's snprintf."""
import ctypes
import os
import random
import struct
import subprocess
import tempfile
from pathlib import Path

from harness import expect, has_feature, pack

rng = random.Random(1)
libc = ctypes.CDLL(None)


def run(source, *flags, **environment):
    done = subprocess.run(["run-validated.sh", "-", *flags], input=source.encode(),
                          capture_output=True, env={**os.environ, **environment})
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode("latin-1").split("\n")[:-1], done.stderr.decode()


def print_in_c(conversion, type, value):
    if type == "f32":
        argument = ctypes.c_double(value)
    else:
        width = int(type[1:])
        is_negative = conversion[-1] in "di" and width > 1 and value >> (width - 1)
        argument = ctypes.c_longlong(value - (1 << width) * is_negative)
        if "h" not in conversion and "l" not in conversion and conversion[-1] != "c":
            conversion = f"{conversion[:-1]}ll{conversion[-1]}"
    text = ctypes.create_string_buffer(2000)
    size = libc.snprintf(text, len(text), conversion.encode(), argument)
    return text.raw[:size].decode("latin-1")


def check_conversions(type, conversions, values):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(pack(type, values))
        lines, _ = run(f"""
            vyre.kernel @k(%in: !vyre.buffer<{type}>) workgroup_size(1) {{
              %i = vyre.global_id x
              %x = vyre.load %in[%i] : !vyre.buffer<{type}>
              gpu.printf "%03u 100%% {'|'.join(conversions)}\\n",
                  %i {', %x' * len(conversions)} : i32 {f', {type}' * len(conversions)}
            }}""", "--grid", str(len(values)), "--input", f"in=@{file.name}", "--format", "in=raw")
    expect(type, sorted(lines),
           [f"{i:03} 100% " + "|".join(print_in_c(each, type, value) for each in conversions)
            for i, value in enumerate(values)])


for width in 1, 8, 16, 32, 64:
    top = 1 << width
    check_conversions(
        f"i{width}", "%d %i %u %x %#X %#o %+d %-7d %07d %.4u %hhd %hu %lld %lx".split(),
        [0, 1, top // 2 - 1, top // 2, top - 1] + [rng.randrange(top) for _ in range(20)])
check_conversions("i32", ["%c", "%3c", "%-3c"], [65, 0, 200, 0x142])
patterns = [0, 1 << 31, 1, 0x7fffff, 0x800000, 0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00000]
patterns += [rng.randrange(0x7f800000) | rng.getrandbits(1) << 31 for _ in range(30)]
check_conversions("f32", "%f %e %g %G %a %+.10e %012.3f %#.0f %lf %999.999f".split(),
                  list(struct.unpack(f"<{len(patterns)}f", pack("i32", patterns))))

# Each message takes two words, so the room ends both between messages and inside one.
COUNTING = r"""
    vyre.kernel @k() workgroup_size(50) {
      %i = vyre.global_id x
      gpu.printf "%u\n", %i : i32
    }"""
for room in 0, 4, 8, 12, 796, 800, 804:
    lines, warning = run(COUNTING, "--grid", "2", VYRE_LOG_BYTES=str(room))
    fitting = 100 if has_feature("interpreter") else room // 8
    assert len(set(lines)) == len(lines) == fitting, (room, lines)
    assert set(map(int, lines)) <= set(range(100)), lines
    assert f"warning: {100 - fitting} printed message" in warning if fitting < 100 else not warning
