#!/usr/bin/env python3
"""Times nvCOMP 6 on the batches of vyre-bench's decompression cases, by the device's clock.

It needs an NVIDIA GPU, CuPy, and the shared libraries of LZ4, Snappy and zstd.
"""
import argparse
import ctypes
import statistics
import time
import zlib
from collections.abc import Callable
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import cupy
import numpy

CHUNK = 64 << 10
COUNT = (1 << 30) // CHUNK

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("nvcomp", type=Path, help="libnvcomp.so.6, as in nvidia-libnvcomp-cu13")
parser.add_argument("text", type=Path, help="the file that vyre-bench is given")
options = parser.parse_args()
nvcomp = ctypes.CDLL(options.nvcomp.absolute())
room = ctypes.create_string_buffer(2 * CHUNK)


class DefaultOptions(ctypes.Structure):
    _fields_ = [("zeros", ctypes.c_int * 16)]


def compress_deflate(plain: bytes) -> bytes:
    return zlib.compress(plain, wbits=-zlib.MAX_WBITS)


def compress_lz4(plain: bytes) -> bytes:
    size = ctypes.CDLL("liblz4.so.1").LZ4_compress_default(plain, room, CHUNK, len(room))
    return room.raw[:size]


def compress_snappy(plain: bytes) -> bytes:
    size = c_size_t(len(room))
    ctypes.CDLL("libsnappy.so.1").snappy_compress(plain, c_size_t(CHUNK), room, byref(size))
    return room.raw[:size.value]


def compress_zstd(plain: bytes) -> bytes:
    size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(
        room, c_size_t(len(room)), plain, c_size_t(CHUNK), 3)
    return room.raw[:size]


def call(function: str, *arguments: Any) -> None:
    given = [c_void_p(x.data.ptr) if isinstance(x, cupy.ndarray) else x for x in arguments]
    if status := getattr(nvcomp, function)(*given, c_void_p()):
        raise SystemExit(f"{function} gave status {status}")


def place(chunks: list[bytes]) -> tuple[Any, Any, Any]:
    """Repeats the chunks, aligned as nvCOMP likes. Gives the bytes, addresses and sizes."""
    padded = [chunk + bytes(-len(chunk) % 16) for chunk in chunks]
    sample = cupy.asarray(numpy.frombuffer(b"".join(padded), numpy.uint8))
    data = cupy.tile(sample, -(-COUNT // len(chunks)))
    steps = numpy.resize([len(chunk) for chunk in padded], COUNT)
    return (data, cupy.asarray(data.data.ptr + steps.cumsum() - steps),
            cupy.asarray(numpy.resize([len(chunk) for chunk in chunks], COUNT)))


def measure(name: str, compress: Callable[[bytes], bytes], plain: list[bytes]) -> None:
    _packed, sources, sizes = place([compress(chunk) for chunk in plain])
    output, targets, capacities = place(plain)
    expected = output.copy()
    output[:COUNT * CHUNK] = 0
    needed = c_size_t()
    call(f"nvcompBatched{name}DecompressGetTempSize", c_size_t(COUNT), c_size_t(CHUNK),
         DefaultOptions(), byref(needed), c_size_t(COUNT * CHUNK))
    scratch = cupy.empty(needed.value, numpy.uint8)
    lengths, statuses = cupy.empty_like(sizes), cupy.empty(COUNT, numpy.int32)

    def run() -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        call(f"nvcompBatched{name}DecompressAsync", sources, sizes, capacities, lengths,
             c_size_t(COUNT), scratch, needed, targets, DefaultOptions(), statuses)
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / 1e3

    run()
    warm = time.perf_counter() + 0.3
    while time.perf_counter() < warm:
        run()
    seconds = statistics.median(run() for _ in range(5))
    if not cupy.array_equal(output, expected):
        raise SystemExit(f"{name}: the output is wrong")
    print(f"{name:8} {COUNT * CHUNK / seconds / 1e9:7.1f} GB/s", flush=True)


text = options.text.read_bytes()
pieces = [text[start:start + CHUNK] for start in range(0, len(text) - CHUNK + 1, CHUNK)]
measure("Deflate", compress_deflate, pieces)
measure("LZ4", compress_lz4, pieces)
measure("Snappy", compress_snappy, pieces)
measure("Zstd", compress_zstd, pieces)
