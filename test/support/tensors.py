"""Runs functions on tensors, with vyre-run and with MLIR's own passes on the CPU."""
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import npy

DTYPES = {"f16": "<f2", "f32": "<f4", "f64": "<f8", "i1": "|b1", "i8": "|i1", "i16": "<i2",
          "i32": "<i4", "i64": "<i8"}
CPU_PASSES = """
    --one-shot-bufferize=bufferize-function-boundaries=1
    --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf
    --convert-vector-to-llvm --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm
    --reconcile-unrealized-casts""".split()
CPU_PASSES[0] += " allow-return-allocs-from-loops=1"


class Tensor(NamedTuple):
    element: str
    shape: tuple
    values: list


def spell(element, shape):
    return "tensor<" + "".join(f"{size}x" for size in shape) + element + ">"


def run(source, arguments, count, flags=()):
    """Gives the `count` results of `@f`, each a shape and values. Scalars are numbers."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        command = ["run-validated.sh", "-", "--entry", "f", *flags]
        for position, argument in enumerate(arguments):
            if not isinstance(argument, Tensor):
                command += ["--param", f"arg{position}={argument}"]
                continue
            file = folder / f"arg{position}.npy"
            file.write_bytes(npy.encode(DTYPES[argument.element], argument.shape, argument.values))
            command += ["--input", f"arg{position}=@{file}"]
        files = [folder / f"result{position}.npy" for position in range(count)]
        for file in files:
            command += ["--output", f"{file.stem}=@{file}"]
        done = subprocess.run(command, input=source, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{source}\nvyre-run exited with {done.returncode}:\n{done.stderr[:3000]}")
        return [npy.decode(file.read_bytes())[1:] for file in files]


def emit_printing(name, type):
    """Prints each size and then each element, as an integer."""
    *axes, element = type.removeprefix("tensor<").removesuffix(">").split("x")
    lines = []
    for axis in range(len(axes)):
        lines += [f"{name}_a{axis} = arith.constant {axis} : index",
                  f"{name}_n{axis} = tensor.dim {name}, {name}_a{axis} : {type}",
                  f"vector.print {name}_n{axis} : index"]
    indices = [f"{name}_i{axis}" for axis in range(len(axes))]
    lines += [f"scf.for {index} = %zero to {name}_n{axis} step %one {{"
              for axis, index in enumerate(indices)]
    lines.append(f"{name}_x = tensor.extract {name}[{', '.join(indices)}] : {type}")
    if element[0] == "f":
        lines += [f"{name}_y = arith.fptosi {name}_x : {element} to i64",
                  f"vector.print {name}_y : i64"]
    else:
        lines.append(f"vector.print {name}_x : {element}")
    return lines + ["}"] * len(axes)


def run_on_cpu(source, arguments, argument_types, result_types):
    """As `run`, for a function whose results are whole numbers."""
    lines = ["%zero = arith.constant 0 : index", "%one = arith.constant 1 : index"]
    for position, (argument, type) in enumerate(zip(arguments, argument_types)):
        if not isinstance(argument, Tensor):
            lines.append(f"%arg{position} = arith.constant {argument} : {type}")
            continue
        data = npy.encode(DTYPES[argument.element], argument.shape, argument.values)
        data = data[len(npy.encode(DTYPES[argument.element], argument.shape, b"")):]
        own = spell(argument.element, argument.shape)
        literal = f'"0x{data.hex()}"' if data else ""
        lines += [f"%given{position} = arith.constant dense<{literal}> : {own}",
                  f"%copy{position} = bufferization.alloc_tensor() copy(%given{position}) : {own}",
                  f"%arg{position} = tensor.cast %copy{position} : {own} to {type}"]
    results = [f"%result{position}" for position in range(len(result_types))]
    lines.append(f"{', '.join(results)} = func.call @f("
                 + ", ".join(f"%arg{position}" for position in range(len(arguments)))
                 + f") : ({', '.join(argument_types)}) -> ({', '.join(result_types)})")
    for result, type in zip(results, result_types):
        lines += emit_printing(result, type)
    module = source + "\nfunc.func @main() {\n" + "\n".join(lines) + "\nreturn\n}\n"
    lowered = subprocess.run(["mlir-opt", *CPU_PASSES], input=module, stdout=subprocess.PIPE,
                             text=True, check=True).stdout
    libraries = subprocess.check_output(["llvm-config", "--libdir"], text=True).strip()
    printed = subprocess.run(
        ["mlir-runner", "-O0", "--entry-point-result=void",
         f"--shared-libs={libraries}/libmlir_c_runner_utils.so"],
        input=lowered, stdout=subprocess.PIPE, text=True, check=True).stdout
    numbers = map(int, printed.split())
    tensors = []
    for type in result_types:
        shape = tuple(next(numbers) for _ in range(type.count("x")))
        tensors.append((shape, [next(numbers) for _ in range(math.prod(shape))]))
    return tensors
