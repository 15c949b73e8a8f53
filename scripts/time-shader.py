#!/usr/bin/env python3
"""Times a WGSL shader in vyre and in wgpu, by the device's clock, and compares their results.

Each runs it many times in a row, so the shader must not count on what its outputs first hold.
It needs wgpu's Python package, which scripts/setup puts in build/oracles.
"""
import argparse
import importlib
import json
import re
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tools", type=Path, help="the folder of vyre-run and vyre-translate")
parser.add_argument("shader", type=Path)
parser.add_argument("inputs", nargs="*", metavar="NAME=PATH", help="each buffer's raw bytes")
parser.add_argument("--entry", default="main")
parser.add_argument("--grid", default="1", metavar="X[,Y,Z]")
parser.add_argument("--dispatches", type=int, default=200)
options = parser.parse_args()
files = {name: Path(path) for name, path in (text.split("=", 1) for text in options.inputs)}
grid = [int(extent) for extent in options.grid.split(",")]

Binding = dict[str, Any]
# Milliseconds for each dispatch, and the writable buffers' bytes.
Timing = tuple[float, dict[str, bytes]]


def translate(*flags: str) -> str:
    return subprocess.check_output([options.tools / "vyre-translate", options.shader,
                                    "--kernel", options.entry, *flags], text=True)


def write_program(bindings: list[Binding]) -> str:
    """The imported module, with a program that repeats its kernel."""
    types = {each["name"]: f"!vyre.buffer<{each['element_type']}>" for each in bindings}
    written = [each["name"] for each in bindings if each["access"] == "read_write"]
    written_types = ", ".join(types[name] for name in written)

    def list_results(stem: str) -> str:
        return ", ".join(f"%{stem}#{number}" for number in range(len(written)))

    arguments = (f"inout %{name}.now" if name in written else f"%{name}" for name in types)
    program = f"""vyre.program @timed.all({", ".join(f"%{n}: {t}" for n, t in types.items())})
        -> ({", ".join(f"{name}: {types[name]}" for name in written)}) {{
      {" ".join(f"%grid.{n} = arith.constant {extent} : i64" for n, extent in enumerate(grid))}
      %.count = arith.constant {options.dispatches} : i64
      %.end:{len(written)} = vyre.repeat %.trip to %.count
          carry({", ".join(f"%{name}.now = %{name}" for name in written)}) : {written_types} {{
        %.next:{len(written)} = vyre.dispatch @{options.entry}
            [{", ".join(f"%grid.{n}" for n in range(len(grid)))}]({", ".join(arguments)})
            : {", ".join(types.values())}
        vyre.yield {list_results(".next")} : {written_types}
      }}
      vyre.return {list_results(".end")} : {written_types}
    }}"""
    return translate("--import-wgsl").replace("module {\n", f"module {{\n{program}\n", 1)


def time_vyre(bindings: list[Binding], scratch: Path) -> Timing:
    written = [each["name"] for each in bindings if each["access"] == "read_write"]
    profile = subprocess.run(
        [options.tools / "vyre-run", "-", "--profile", "--format", "raw",
         *(f"--input={name}=@{path}" for name, path in files.items()),
         *(f"--output={name}=@{scratch / name}" for name in written)],
        input=write_program(bindings), text=True, stderr=subprocess.PIPE)
    times = re.findall(rf"^ *([\d.]+) .* {options.entry}$", profile.stderr, re.MULTILINE)
    if profile.returncode:
        raise SystemExit(profile.stderr)
    return (float(times[0]) / options.dispatches,
            {name: (scratch / name).read_bytes() for name in written})


def time_wgpu(bindings: list[Binding]) -> Timing:
    adapter = importlib.import_module("wgpu").gpu.request_adapter_sync(
        power_preference="high-performance")
    wanted = {"timestamp-query", "subgroup", "shader-f16", "shader-int64"}
    device = adapter.request_device_sync(required_features=list(wanted & adapter.features))
    # wgpu has subgroups, but does not know this directive.
    code = options.shader.read_text().replace("enable subgroups;", "")
    pipeline = device.create_compute_pipeline(layout="auto", compute={
        "module": device.create_shader_module(code=code), "entry_point": options.entry})
    buffers = {name: device.create_buffer_with_data(data=path.read_bytes(),
                                                    usage="STORAGE|UNIFORM|COPY_SRC")
               for name, path in files.items()}
    stamps = device.create_query_set(type="timestamp", count=2)
    ticks = device.create_buffer(size=16, usage="QUERY_RESOLVE|COPY_SRC")
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass(timestamp_writes={
        "query_set": stamps, "beginning_of_pass_write_index": 0, "end_of_pass_write_index": 1})
    work.set_pipeline(pipeline)
    for group in {each["source"]["group"] for each in bindings}:
        work.set_bind_group(group, device.create_bind_group(
            layout=pipeline.get_bind_group_layout(group),
            entries=[{"binding": each["source"]["binding"],
                      "resource": {"buffer": buffers[each["name"]]}}
                     for each in bindings if each["source"]["group"] == group]))
    for _ in range(options.dispatches):
        work.dispatch_workgroups(*grid)
    work.end()
    encoder.resolve_query_set(stamps, 0, 2, ticks, 0)
    device.queue.submit([encoder.finish()])
    # A tick is a nanosecond on NVIDIA's devices and on lavapipe.
    start, end = struct.unpack("2Q", device.queue.read_buffer(ticks))
    return (1e-6 * (end - start) / options.dispatches,
            {name: bytes(device.queue.read_buffer(buffer)) for name, buffer in buffers.items()})


if __name__ == "__main__":
    reflected = json.loads(translate("--vyre-reflect", "--target", "desktop"))
    with tempfile.TemporaryDirectory() as folder:
        ours, our_results = time_vyre(reflected["kernels"][0]["bindings"], Path(folder))
    theirs, their_results = time_wgpu(reflected["kernels"][0]["bindings"])
    different = [name for name, data in our_results.items() if data != their_results[name]]
    print(f"vyre {ours:.4f} ms, wgpu {theirs:.4f} ms: {theirs / ours:.2f} times as fast; "
          + (f"the bits of {', '.join(different)} differ" if different else "the same bits"))
