"""Reductions and running sums along axes, and products of matrices."""
import builtins
import math
from collections.abc import Sequence

from . import _core, _dtypes
from ._array import Array, Shape, astype, count_up, fill
from ._calls import run
from ._creation import asarray
from ._dtypes import DType
from ._elementwise import isnan, sqrt, square, unify, where
from ._manipulation import (Axes, along, broadcast_shapes, broadcast_to, concat, flatten, get_axes,
                            get_axis, moveaxis, permute_dims, reshape)


def _reduce(function: str, x: Array, axis: Axes, keepdims: bool) -> Array:
    axes = sorted(get_axes(axis, x.ndim))
    kept = [each for each in range(x.ndim) if each not in axes]
    shape = tuple(1 if each in axes else x.shape[each]
                  for each in (range(x.ndim) if keepdims else kept))
    length = math.prod(x.shape[each] for each in axes)
    if length == 0 and function in ("maximum", "minimum"):
        raise ValueError(f"there is no {function} of no elements")
    first = axes[0] if axes else 0
    outer, inner = math.prod(x.shape[:first]), math.prod(x.shape[first + len(axes):])
    if axes != list(range(first, first + len(axes))):
        x, outer, inner = permute_dims(x, (*kept, *axes)), math.prod(shape), 1
    terms = astype(x, _get_accumulator(x.dtype))._elements
    total = Array(_core.reduce(function, terms, _core.Axis(outer, length, inner)), shape)
    return astype(total, x.dtype)


def _get_accumulator(dtype: DType) -> DType:
    return _dtypes.float32 if dtype == _dtypes.float16 else dtype


def _widen(x: Array, dtype: DType) -> Array:
    return astype(x, _dtypes.widen(x.dtype) if dtype is None else dtype)


def sum(x: Array, /, *, axis: Axes = None, dtype: DType = None, keepdims: bool = False) -> Array:
    return _reduce("add", _widen(x, dtype), axis, keepdims)


def prod(x: Array, /, *, axis: Axes = None, dtype: DType = None, keepdims: bool = False) -> Array:
    return _reduce("multiply", _widen(x, dtype), axis, keepdims)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduce("maximum", x, axis, keepdims)


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduce("minimum", x, axis, keepdims)


def any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduce("add", asarray(x, dtype=_dtypes.boolean), axis, keepdims)


def all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _reduce("multiply", asarray(x, dtype=_dtypes.boolean), axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return sum(asarray(x, dtype=_dtypes.boolean), axis=axis, keepdims=keepdims)


def _to_floats(x: Array, axis: Axes) -> tuple[Array, DType, int]:
    """Gives the terms of a mean, its type, and how many go into each."""
    dtype = x.dtype if x.dtype.kind == "f" else _dtypes.float64
    return (astype(x, _get_accumulator(dtype)), dtype,
            math.prod(x.shape[each] for each in get_axes(axis, x.ndim)))


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    terms, dtype, count = _to_floats(x, axis)
    return astype(sum(terms, axis=axis, keepdims=keepdims) / count, dtype)


def var(x: Array, /, *, axis: Axes = None, correction: float = 0.0,
        keepdims: bool = False) -> Array:
    terms, dtype, count = _to_floats(x, axis)
    squares = square(terms - mean(terms, axis=axis, keepdims=True))
    freedom = count - correction if count > correction else math.nan
    return astype(sum(squares, axis=axis, keepdims=keepdims) / freedom, dtype)


def std(x: Array, /, *, axis: Axes = None, correction: float = 0.0,
        keepdims: bool = False) -> Array:
    return sqrt(var(x, axis=axis, correction=correction, keepdims=keepdims))


def _find_first(function: str, x: Array, axis: int | None, keepdims: bool) -> Array:
    """The index of the first extreme, or NaN."""
    shape = x.shape if axis is None else x.shape[get_axis(axis, x.ndim):][:1]
    places = count_up(shape + (1,) * (0 if axis is None else x.ndim - 1 - get_axis(axis, x.ndim)),
                      x._elements.device)
    is_best = (x == _reduce(function, x, axis, keepdims=True)) | isnan(x)
    return astype(min(where(is_best, places, 2**32 - 1), axis=axis, keepdims=keepdims),
                  _dtypes.int64)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _find_first("maximum", x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    return _find_first("minimum", x, axis, keepdims)


def find_row_offsets(x: Array) -> Array:
    return count_up((math.prod(x.shape[:-1]) + 1,), x._elements.device) * x.shape[-1]


def _add_rows(x: Array, dtype: DType) -> Array:
    # The op widens integers as it reads them, which spares a pass.
    widens = x.dtype.kind in "iu" and dtype == _dtypes.widen(x.dtype)
    terms = x if widens else astype(astype(x, dtype), _get_running_type(dtype))
    offsets = {"offsets": find_row_offsets(x)} if x.size > x.shape[-1] else {}
    [sums] = run("scan.prefix_sum", {"widen": widens, "checked": False}, values=flatten(terms),
                 **offsets)
    return reshape(sums, x.shape)


def _get_running_type(dtype: DType) -> DType:
    return _dtypes.int64 if dtype.kind == "b" else dtype


def _multiply_rows(x: Array, dtype: DType) -> Array:
    x = astype(astype(x, dtype), _get_running_type(dtype))
    if x.size == x.shape[-1]:
        return Array(_core.multiply_running(x._elements), x.shape)
    for step in range((x.shape[-1] - 1).bit_length()):
        x = concat([x[..., :1 << step], x[..., 1 << step:] * x[..., :-(1 << step)]], axis=-1)
    return x


def _accumulate(x: Array, axis: int | None, dtype: DType, identity: int,
                include_initial: bool) -> Array:
    dtype = _dtypes.widen(x.dtype) if dtype is None else _dtypes.check(dtype)
    if axis is None:
        x, axis = flatten(x), 0
    rows = moveaxis(x, axis, -1)
    if rows.size:
        rows = (_multiply_rows if identity else _add_rows)(rows, dtype)
    rows = astype(rows, dtype)
    if include_initial:
        rows = concat([fill((*rows.shape[:-1], 1), identity, dtype, x._elements.device), rows],
                      axis=-1)
    return moveaxis(rows, -1, axis)


def cumulative_sum(x: Array, /, *, axis: int | None = None, dtype: DType = None,
                   include_initial: bool = False) -> Array:
    return _accumulate(x, axis, dtype, 0, include_initial)


def cumulative_prod(x: Array, /, *, axis: int | None = None, dtype: DType = None,
                    include_initial: bool = False) -> Array:
    return _accumulate(x, axis, dtype, 1, include_initial)


def diff(x: Array, /, *, axis: int = -1, n: int = 1, prepend: Array | None = None,
         append: Array | None = None) -> Array:
    if n < 0:
        raise ValueError(f"there is no difference of order {n}")
    x = concat([part for part in (prepend, x, append) if part is not None], axis=axis)
    for _ in range(n):
        later, earlier = along(x, axis, slice(1, None)), along(x, axis, slice(-1))
        x = later != earlier if x.dtype.kind == "b" else later - earlier
    return x


def _multiply_stacks(x: Array, y: Array, stack: Shape) -> Array:
    (rows, depth), columns = x.shape[-2:], y.shape[-1]
    if 1 in (rows, columns) or x.dtype.kind == "b":
        terms = (Array(x._elements, (*x.shape, 1))
                 * Array(y._elements, (*y.shape[:-2], 1, depth, columns)))
        return sum(terms, axis=-2, dtype=x.dtype)
    batch, height = math.prod(stack), rows
    if math.prod(y.shape[:-2]) == 1:
        batch, height = 1, batch * rows
    else:
        x, y = (broadcast_to(each, stack + each.shape[-2:]) for each in (x, y))
    return Array(_core.multiply_matrices(x._elements, y._elements, batch, height, depth, columns),
                 (*stack, rows, columns))


def matmul(x1: Array, x2: Array, /) -> Array:
    if not x1.ndim or not x2.ndim or x1.shape[-1] != x2.shape[-builtins.min(x2.ndim, 2)]:
        raise ValueError(f"there is no product of the shapes {x1.shape} and {x2.shape}")
    dtype, stack = _dtypes.result_type(x1, x2), broadcast_shapes(x1.shape[:-2], x2.shape[:-2])
    x, y = (astype(each, _get_accumulator(dtype)) for each in (x1, x2))
    product = _multiply_stacks(x if x.ndim > 1 else Array(x._elements, (1, x.size)),
                               y if y.ndim > 1 else Array(y._elements, (y.size, 1)), stack)
    shape = stack + x.shape[-2:-1] + (y.shape[-1:] if y.ndim > 1 else ())
    return Array(astype(product, dtype)._elements, shape)


def tensordot(x1: Array, x2: Array, /, *,
              axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    left, right = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    left, right = get_axes(tuple(left), x1.ndim), get_axes(tuple(right), x2.ndim)
    sizes = [x1.shape[axis] for axis in left]
    if sizes != [x2.shape[axis] for axis in right]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} differ along the axes to sum")
    x = moveaxis(x1, left, tuple(range(-len(left), 0)))
    y = moveaxis(x2, right, tuple(range(len(right))))
    rows, columns, depth = x.shape[:x.ndim - len(left)], y.shape[len(right):], math.prod(sizes)
    return reshape(reshape(x, (math.prod(rows), depth)) @ reshape(y, (depth, math.prod(columns))),
                   rows + columns)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    x, y = moveaxis(x1, axis, -1), moveaxis(x2, axis, -1)
    if x.shape[-1] != y.shape[-1]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} differ along axis {axis}")
    x, y = unify(x, y)
    return sum(x * y, axis=-1, dtype=x.dtype)
