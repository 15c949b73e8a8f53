"""Runs vyre programs from Python tests, and compares what they give."""
import itertools
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from formats import FORMATS

EXAMPLES = Path(__file__).parents[2] / "examples"
CODES = {"i1": "B", "i8": "B", "i16": "H", "i32": "I", "i64": "Q",
         "f16": "e", "f32": "f", "f64": "d"}
NONE = 2**32 - 1


def pack(type, values):
    """Integers wrap to the type's width."""
    if type == "bf16":
        return pack("i16", map(FORMATS[type].to_bits, values))
    values = list(values)
    if type not in FORMATS:
        values = [value % (1 << int(type[1:])) for value in values]
    return struct.pack(f"<{len(values)}{CODES[type]}", *values)


def unpack(type, data):
    """Integers come out unsigned."""
    if type == "bf16":
        return list(map(FORMATS[type].to_float, unpack("i16", data)))
    return [value for value, in struct.iter_unpack("<" + CODES[type], data)]


def bound(lists):
    """The offsets of lists that lie end to end, and of their end."""
    return list(itertools.accumulate(map(len, lists), initial=0))


def run(source, outputs, inputs={}, sizes={}, params={}, flags=(), exits=(0,)):
    """Gives the bytes of each of `outputs` that the run wrote.

    `source` is a Path, MLIR text, or None if `flags` has --op. `inputs` holds bytes.
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if isinstance(source, str):
            (folder / "test.mlir").write_text(source)
            source = folder / "test.mlir"
        command = ["run-validated.sh", *([source] if source else []), *flags]
        for name, data in inputs.items():
            (folder / name).write_bytes(data)
            command += ["--input", f"{name}=@{folder / name}"]
        for option, values in ("--size", sizes), ("--param", params):
            for name, value in values.items():
                command += [option, f"{name}={value}"]
        files = {name: folder / f"{name}.out" for name in outputs}
        for name, file in files.items():
            command += ["--output", f"{name}=@{file}"]
        done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
        if done.returncode not in exits:
            sys.exit(f"vyre-run exited with {done.returncode}:\n{done.stderr[:4000]}")
        return {name: file.read_bytes() for name, file in files.items() if file.exists()}


def expect(label, got, wanted, describe=lambda index: f"at {index}"):
    """Ends the test unless two sequences are equal."""
    if len(got) != len(wanted):
        sys.exit(f"{label}: got {len(got)} values, not {len(wanted)}")
    wrong = [index for index, (a, b) in enumerate(zip(got, wanted)) if a != b]
    if wrong:
        sys.exit(f"{label}: {len(wrong)} of {len(got)} values are wrong\n" + "\n".join(
            f"  {describe(index)}: got {got[index]!r}, not {wanted[index]!r}"
            for index in wrong[:10]))


def has_feature(name):
    """Whether the device under test has one of lit's features."""
    return name in os.environ["VYRE_TEST_FEATURES"].split()


def check_op(label, op, inputs, params, status, flags=(), **wanted):
    """Runs a library op. Inputs are bytes or lists of words, and outputs lists of words.

    `status` is a code and a detail. The outputs are compared if the code is 0.
    """
    inputs = {name: data if isinstance(data, bytes) else pack("i32", data)
              for name, data in inputs.items()}
    got = run(None, [*wanted, "status"], inputs, params=params, flags=["--op", op, *flags],
              exits=[3 if status[0] else 0])
    expect(f"{op}, {label}: status", unpack("i32", got["status"]), list(status))
    for name, words in wanted.items() if status[0] == 0 else ():
        expect(f"{op}, {label}: {name}", unpack("i32", got[name]), [x % 2**32 for x in words])
