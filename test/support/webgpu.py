"""Runs WGSL in wgpu, as an oracle, and in vyre."""
import functools
import os
import tempfile
from pathlib import Path
from unittest import mock

import harness
import wgpu

FEATURES = ["shader-f16", "shader-f64", "shader-int64", "shader-int64-atomic-all-ops", "subgroup",
            "subgroup-barrier"]


@functools.cache
def open_device():
    with mock.patch.dict(os.environ, VK_DRIVER_FILES=os.environ["VYRE_TEST_ORACLE_DRIVER"]):
        adapter = next(adapter for adapter in wgpu.gpu.enumerate_adapters_sync()
                       if adapter.info["backend_type"] == "Vulkan")
        return adapter.request_device_sync(
            required_features=[name for name in FEATURES if name in adapter.features])


def run_in_wgpu(shader, buffers, grid=1):
    """`buffers` has the bytes of each binding of group 0, by name and in order."""
    device = open_device()
    pipeline = device.create_compute_pipeline(
        layout="auto", compute={"module": device.create_shader_module(code=shader)})
    made = [device.create_buffer_with_data(data=data, usage="STORAGE|UNIFORM|COPY_SRC")
            for data in buffers.values()]
    encoder = device.create_command_encoder()
    work = encoder.begin_compute_pass()
    work.set_pipeline(pipeline)
    work.set_bind_group(0, device.create_bind_group(
        layout=pipeline.get_bind_group_layout(0),
        entries=[{"binding": number, "resource": {"buffer": buffer}}
                 for number, buffer in enumerate(made)]))
    work.dispatch_workgroups(grid)
    work.end()
    device.queue.submit([encoder.finish()])
    return {name: bytes(device.queue.read_buffer(buffer)) for name, buffer in zip(buffers, made)}


def run_in_vyre(shader, buffers, outputs, grid=1, flags=()):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "test.wgsl"
        path.write_text(shader)
        return harness.run(path, outputs, buffers,
                           flags=["--grid", grid, "--format", "raw", *flags])
