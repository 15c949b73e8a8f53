"""Each function gives the values, the type and the shape that NumPy's does, on seeded data."""
import numpy as np
import pytest

import vyre

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SPECIAL = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 0.5, 2.5, -7.0]


def draw(dtype, *shape, seed=0, special=True):
    generator = np.random.default_rng([seed, *shape])
    if dtype == "bool":
        return generator.random(shape) < 0.5
    if np.dtype(dtype).kind == "f":
        plain = generator.normal(0, 4, shape)
        is_special = special & (generator.random(shape) < 0.4)
        return np.where(is_special, generator.choice(SPECIAL, shape), plain).astype(dtype)
    whole = generator.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True)
    return np.where(generator.random(shape) < 0.5, whole, whole % 9).astype(dtype)


def compare(got, wanted, tolerance):
    if isinstance(wanted, (tuple, list)):
        for pair in zip(got, wanted, strict=True):
            compare(*pair, tolerance)
        return
    got, wanted = np.asarray(got), np.asarray(wanted)
    assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
    if wanted.dtype.kind == "f" and tolerance:
        np.testing.assert_allclose(got, wanted, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(got, wanted)


def check(function, *arrays, tolerance=0):
    """`function` takes a namespace and its arrays."""
    compare(function(vyre, *map(vyre.asarray, arrays)), function(np, *arrays), tolerance)


@pytest.mark.parametrize("name", """abs acos acosh asin asinh atan atanh ceil cos cosh exp expm1
    floor isfinite isinf isnan log log1p log2 log10 negative reciprocal round sign signbit sin sinh
    sqrt square tan tanh trunc""".split())
def test_function_of_a_float(name):
    check(lambda xp, x: getattr(xp, name)(x), draw("float32", 300), tolerance=1e-6)


@pytest.mark.parametrize("name", """add atan2 copysign divide equal greater hypot less_equal
    logaddexp maximum minimum multiply nextafter not_equal pow remainder subtract""".split())
def test_function_of_two_floats(name):
    check(lambda xp, x, y: getattr(xp, name)(x, y), draw("float64", 999),
          draw("float64", 999, seed=1), tolerance=1e-14 * (name != "nextafter"))


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64", "uint64"])
def test_operators_on_integers(dtype):
    check(lambda xp, x, y: [x // y, x % y, x << y, x >> y, x ** (y & 127), ~x - 3, abs(-x), x / y],
          draw(dtype, 999), draw(dtype, 999, seed=1))


def test_floor_division_of_floats():
    check(lambda xp, x, y: x // y, np.array([1, -1, 7.5, 0, 1]), np.array([0.1, 3, -2, -4, 0]))


def test_mixed_types():
    check(lambda xp, i, u, h, b: [i < u, i == u, u > -1, i + u, h * 2.5, h + i, b + b, b * 3,
                                  xp.where(b, h, 1), xp.astype(h, xp.bool), xp.clip(i, 0, 5)],
          draw("int64", 99), draw("uint64", 99), draw("float16", 99), draw("bool", 99))


@pytest.mark.parametrize("shape, axis", [((1,), None), ((70001,), 0), ((5, 1030), -1),
                                         ((1030, 3), 0), ((4, 5, 6), (0, 2))])
def test_reductions(shape, axis):
    check(lambda xp, n, x: [xp.sum(n, axis=axis), xp.max(n, axis=axis, keepdims=True),
                            xp.any(n == 3, axis=axis), xp.mean(x, axis=axis), xp.std(x, axis=axis)],
          draw("int16", *shape), draw("float32", *shape, special=False), tolerance=1e-5)


def test_reductions_of_nothing_and_of_nan():
    check(lambda xp, x: [xp.sum(x, axis=0), xp.prod(x), xp.all(x), xp.max(x, axis=1)],
          draw("float32", 0, 3))
    check(lambda xp, x: [xp.min(x, axis=1), xp.argmax(x, axis=0), xp.argmin(x)],
          draw("float32", 9, 7))
    with pytest.raises(ValueError, match="no maximum"):
        vyre.max(vyre.zeros(0))


def test_running_sums():
    check(lambda xp, x: [xp.cumulative_sum(x, axis=0, include_initial=True),
                         xp.cumulative_prod(x, axis=1), xp.cumulative_prod(x[0]),
                         xp.diff(x, n=2)], draw("int8", 6, 5))


@pytest.mark.parametrize("key", [
    2, (-1, 0, 1), np.s_[1:3], np.s_[::-2, None, ..., 1:], np.s_[:, 9:], np.s_[[3, -1, 3]],
    np.s_[:, [[0], [4]], [1, 2]], np.s_[[1, 2], :, 0], np.s_[..., np.arange(6) % 2 == 0]])
def test_indexing(key):
    def assign(xp, x):
        x = xp.asarray(x, copy=True)
        x[key] = -x[key]
        return x
    check(lambda xp, x: [x[key], assign(xp, x)], draw("int32", 4, 5, 6))


@pytest.mark.parametrize("key", [4, -5, [0, 4], (0, 0), 1.5, np.array([True])])
def test_bad_index(key):
    with pytest.raises(IndexError):
        vyre.arange(4)[key]


def test_manipulation():
    check(lambda xp, x: [
        xp.permute_dims(x, (2, 0, 1)), xp.flip(x, axis=1), xp.roll(x, (1, -2), axis=(0, 2)),
        xp.concat([x, x[:, :1]] * 5, axis=1), xp.stack([x, x], axis=-1), xp.tile(x, (2, 1)),
        xp.repeat(x, xp.asarray([2, 0, 1]), axis=1), xp.triu(x, k=1), x[x > 4], *xp.nonzero(x),
        x + x[:, :1], xp.take_along_axis(x, xp.argsort(x, stable=True), axis=-1),
        *xp.meshgrid(x[0, 0], x[0, :, 0])], draw("int32", 2, 3, 4))


def test_creation():
    check(lambda xp: [xp.arange(9, -4, -3), xp.arange(0.5, 3), xp.linspace(-1, 2, 7),
                      xp.eye(2, 4, k=1), xp.full((2, 1), True), xp.zeros(0),
                      xp.asarray([[1, 2.5]])], tolerance=1e-15)


@pytest.mark.parametrize("left, right", [((65, 17), (17, 70)), ((2, 1, 9, 3), (4, 3, 8)),
                                         ((5,), (3, 5, 2)), ((4, 40), (40,)), ((3, 0), (0, 3))])
def test_matmul(left, right):
    check(lambda xp, x, y: x @ y, draw("int32", *left), draw("int32", *right, seed=1))


@pytest.mark.parametrize("dtype, shape", [("float32", (0,)), ("float32", (9000,)),
                                          ("int64", (7, 30))])
def test_sorting_and_sets(dtype, shape):
    def arrange(xp, x):
        flat = xp.sort(xp.reshape(x, (-1,)))
        whole = x[~xp.isnan(x)]
        return [xp.sort(x, axis=0), xp.argsort(x, stable=True), *xp.unique_all(whole),
                *xp.unique_counts(x), xp.searchsorted(flat, x, side="right")]
    check(arrange, draw(dtype, *shape))


def test_beyond_the_standard():
    keys, values = np.sort(draw("int8", 5000)), draw("int32", 5000)
    each, starts = np.unique(keys, return_index=True)
    sums = np.add.reduceat(values, starts, dtype="i8")
    compare(vyre.reduce_by_key(keys, values), (each, sums), 0)
    best = np.argsort(-values.astype("i8"), kind="stable")[:9]
    compare(vyre.top_k(values, 9), (values[best], best), 0)
    check(lambda xp, x: [*xp.histogram(x, 7), *xp.histogram(x, [-3, 0, 1.5])],
          draw("float64", 5000, special=False), tolerance=1e-14)
