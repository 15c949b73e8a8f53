# REQUIRES: wgpu, whole-library
# RUN: %python %s
"""Random shaders give wgpu's results. The arguments are the first seed and the count."""
import os
import random
import sys

from harness import expect, pack, unpack
from shaders import INVOCATIONS, make_shader
from webgpu import run_in_vyre, run_in_wgpu

first, count = map(int, sys.argv[1:] or [0, os.environ.get("VYRE_TEST_PROGRAMS", 8)])
for seed in range(first, first + count):
    shader, kept_bytes = make_shader(seed)
    choose = random.Random(seed)
    data = [choose.choice([0, 1, 2**31, 2**32 - 1, choose.getrandbits(32), choose.randrange(40)])
            for _ in range(64)]
    # Padding starts as 0xAA, and must stay so.
    buffers = {"data": pack("i32", data), "sums": bytes(4 * INVOCATIONS),
               "kept": b"\xaa" * kept_bytes}
    wanted = run_in_wgpu(shader, buffers)
    for name, got in run_in_vyre(shader, buffers, ["sums", "kept"]).items():
        expect(f"seed {seed}, {name}", unpack("i32", got), unpack("i32", wanted[name]))
