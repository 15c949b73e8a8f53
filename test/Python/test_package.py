"""What goes in and out, library ops, compiled functions, and other processes."""
import copy
import hashlib
import os
import pickle
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import vyre

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_takes_what_numpy_has():
    plain = np.arange(24, dtype="i4").reshape(4, 6)
    plain.flags.writeable = False
    for host in plain, plain.T[::-2], plain.astype(">f8"), np.float32(2.5), plain[:0]:
        x = vyre.asarray(host)
        assert x.shape == host.shape
        np.testing.assert_array_equal(np.from_dlpack(x), host)
    assert vyre.asarray(b"ab").tolist() == [97, 98]
    assert vyre.abs([-1]).tolist() == vyre.unique_values(np.array([1, 1])).tolist() == [1]
    assert f"{vyre.sum([0.5, 1]):.2f}" == "1.50"
    with pytest.raises(TypeError, match="complex128"):
        vyre.asarray([1j])


def test_no_array_is_a_view():
    host = np.array([1, 2])
    x = vyre.asarray(host)
    y, doubled = copy.copy(x), x * 2
    host[0] = 9
    x += 10
    assert (x.tolist(), y.tolist(), doubled.tolist()) == ([11, 12], [1, 2], [2, 4])


def test_other_sizes_and_scalars_need_no_compiling(tmp_path):
    script = """if True:
        import sys, vyre
        size, trips = map(int, sys.argv[1:])
        x = vyre.arange(size) * 1.0
        for trip in range(trips):
            x = x * 0.5 + size
        print(float(vyre.sum(x * x + size)))"""
    counts = []
    for size, trips in (5, 240), (3000, 960):
        done = subprocess.run([sys.executable, "-c", script, str(size), str(trips)],
                              env={**os.environ, "XDG_CACHE_HOME": tmp_path},
                              stdout=subprocess.PIPE, check=True)
        assert float(done.stdout) == size * (4 * size * size + size)
        counts.append(len(list(tmp_path.glob("vyre/ops/llvmcache-*"))))
    assert 0 < counts[0] == counts[1]


def test_library_ops():
    assert bytes(np.asarray(vyre.ops.hash.sha256(b"abc"))) == hashlib.sha256(b"abc").digest()
    text = b"a few words " * 20000
    assert bytes(np.asarray(vyre.ops.decompress.zlib(zlib.compress(text))[0])) == text
    assert vyre.ops.sort.top_k([3, -1, 7], 2, smallest=True).top_keys.tolist() == [-1, 3]
    assert vyre.ops.data.gather([1.5, 2.5], np.array([1, 0])).tolist() == [2.5, 1.5]
    assert "stable sort" in vyre.ops.sort.radix.__doc__
    with pytest.raises(vyre.Error, match="at offset 2"):
        vyre.ops.decode.hex(b"00zz")
    with pytest.raises(ValueError, match="negative"):
        vyre.ops.data.gather([1], np.array([-1]))


def test_compiled_functions():
    softmax = pickle.loads(pickle.dumps(vyre.load(EXAMPLES / "linalg/softmax.mlir")))
    assert softmax(vyre.zeros((1, 2), dtype=vyre.float32)).tolist() == [[0.5, 0.5]]
    with pytest.raises(vyre.Error, match="the data is f64"):
        softmax(np.zeros((2, 2)))
    histogram = vyre.compile((EXAMPLES / "histogram.mlir").read_text())
    bins = vyre.zeros(4, dtype=vyre.int32)
    assert histogram([1, 2, 2, 3], bins=bins, grid=1).tolist() == [0, 1, 2, 1]
    assert bins.tolist() == [0] * 4
    with pytest.raises(vyre.Error, match="source:1:1"):
        vyre.compile("nonsense")


def test_groups_on_a_cluster():
    subprocess.run([sys.executable, EXAMPLES / "python/group_by_on_dask.py"], check=True)


def test_a_forked_child_gets_an_error():
    script = """if True:
        import os, vyre
        x = vyre.arange(3).evaluate()
        if os.fork() == 0:
            try:
                print(x + 1)
            except vyre.Error as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()"""
    assert "spawn" in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("steps", [
    "y = xp.exp(x - xp.max(x, **rows)); y = y / xp.sum(y, **rows)",
    "y = x - xp.mean(x, **rows); y = y / xp.sqrt(xp.mean(y * y, **rows) + 1e-5)"])
def test_steps_on_the_same_rows_are_one_kernel(steps, tmp_path):
    script = f"""if True:
        import numpy, vyre
        def compute(xp):
            x = xp.asarray(numpy.random.default_rng(0).random((7, 300), dtype="f4"))
            rows = dict(axis=1, keepdims=True)
            {steps}
            return numpy.asarray(y)
        numpy.testing.assert_allclose(compute(vyre), compute(numpy), atol=1e-5)"""
    subprocess.run([sys.executable, "-c", script], check=True,
                   env={**os.environ, "VYRE_SAVE_SPIRV": tmp_path})
    assert len(list(tmp_path.glob("*.spv"))) == 1
