#!/usr/bin/env python3
"""Times the Python package beside CuPy, PyTorch and NumPy, by the host's clock.

Each result is computed to its end, and is compared with the peer's. It needs an NVIDIA GPU.
"""
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy
import torch

import vyre

Work = Callable[[], Any]
random = numpy.random.default_rng(0)
torch.backends.cuda.matmul.allow_tf32 = False


def measure(work: Work) -> tuple[float, Any]:
    """The first 0.3 s compile, and bring the device's clocks up."""
    result = work()
    start = time.perf_counter()
    while time.perf_counter() < start + 0.3:
        work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def compare(name: str, ours: Work, theirs: Work, tolerance: float = 0) -> None:
    def wait_for_theirs() -> Any:
        result = theirs()
        cupy.cuda.runtime.deviceSynchronize()
        return result

    def wait_for_ours() -> Any:
        result = ours()
        return result.evaluate() if isinstance(result, vyre.Array) else result

    seconds, actual = measure(wait_for_ours)
    peer_seconds, expected = measure(wait_for_theirs)
    print(f"{name:28} {1e3 * seconds:9.3f} ms, peer {1e3 * peer_seconds:9.3f} ms:"
          f" {peer_seconds / seconds:5.2f} x", flush=True)
    actual, expected = cupy.asarray(numpy.asarray(actual)), cupy.asarray(expected)
    if abs(actual - expected).max() > tolerance * abs(expected).max():
        raise SystemExit(f"{name}: the results differ")


def place(values: Any) -> tuple[Any, Any]:
    return vyre.asarray(values), cupy.asarray(values)


def make_floats(*shape: int) -> tuple[Any, Any]:
    x, y = place(random.random(shape, dtype=numpy.float32) - 0.5)
    return x, torch.as_tensor(y, device="cuda")


def time_arrays() -> None:
    x, y = place(random.random(1 << 28, dtype=numpy.float32))
    compare("sum(x * x + 1)", lambda: vyre.sum(x * x + 1), lambda: cupy.sum(y * y + 1), 1e-4)
    for kind in "int32", "float32":
        keys = random.integers(-1 << 23, 1 << 23, 1 << 26).astype(kind)
        x, y = place(keys)
        compare(f"sort, {kind}", lambda: vyre.sort(x), lambda: cupy.sort(y))
        compare(f"argsort, {kind}", lambda: vyre.argsort(x), lambda: cupy.argsort(y))
        compare(f"cumulative_sum, {kind}", lambda: vyre.cumulative_sum(x), lambda: cupy.cumsum(y),
                1e-3 * (kind == "float32"))
        compare(f"unique_counts, {kind}", lambda: vyre.unique_counts(x).counts,
                lambda: cupy.unique(y, return_counts=True)[1])
        compare(f"send, sort, fetch, {kind}", lambda: numpy.asarray(vyre.sort(vyre.asarray(keys))),
                lambda: numpy.sort(keys))

    def loop(z: Any) -> Any:
        for _ in range(500):
            z = z * 0.5 + 1
        return z

    x, y = place(random.random(1000, dtype=numpy.float32))
    compare("1,000 small operations", lambda: loop(x), lambda: loop(y), 1e-6)
    program = ("import vyre, time; start = time.perf_counter(); x = vyre.asarray([1, 2]);"
               "opened = time.perf_counter(); int(vyre.sum(x * x));"
               "print(f'opened in {opened - start:.3f} s, and the first result in"
               " {time.perf_counter() - opened:.3f} s more')")
    for _ in range(2):
        subprocess.run([sys.executable, "-c", program], check=True)


def time_tensors() -> None:
    (a, peer_a), (b, peer_b) = make_floats(4096, 4096), make_floats(4096, 4096)
    compare("matmul, 4096", lambda: a @ b, lambda: peer_a @ peer_b, 1e-4)
    (a, peer_a), (b, peer_b) = make_floats(1000, 777), make_floats(777, 3001)
    bias, peer_bias = make_floats(3001)
    compare("matmul, bias and ReLU", lambda: vyre.maximum(a @ b + bias, 0),
            lambda: torch.addmm(peer_bias, peer_a, peer_b).relu_(), 1e-4)

    def softmax() -> Any:
        powers = vyre.exp(a - vyre.max(a, axis=1, keepdims=True))
        return powers / vyre.sum(powers, axis=1, keepdims=True)

    def normalize() -> Any:
        centred = a - vyre.mean(a, axis=1, keepdims=True)
        return centred / vyre.sqrt(vyre.mean(centred * centred, axis=1, keepdims=True) + 1e-5)

    (a, peer_a), (b, peer_b) = make_floats(1 << 16, 4096), make_floats(4096)
    compare("x + 1, 1 GiB", lambda: a + 1, lambda: peer_a + 1)
    compare("matrix by vector", lambda: a @ b, lambda: peer_a @ peer_b, 1e-4)
    compare("softmax", softmax, lambda: torch.softmax(peer_a, 1), 1e-4)
    compare("layer norm", normalize, lambda: torch.layer_norm(peer_a, (4096,)), 1e-4)
    compare("sum of each row", lambda: vyre.sum(a, axis=1), lambda: peer_a.sum(1), 1e-4)
    compare("sum of each column", lambda: vyre.sum(a, axis=0), lambda: peer_a.sum(0), 1e-4)


time_arrays()
time_tensors()
