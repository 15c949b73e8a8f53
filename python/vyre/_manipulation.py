"""Changing the shape of arrays, and the order of their elements."""
import functools
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _core, _dtypes
from ._array import Array, Shape, astype, count_up, fill, gather
from ._creation import asarray, to_shape

Axes: TypeAlias = int | tuple[int, ...] | None


def get_axis(axis: int, ndim: int) -> int:
    return int(normalize_axis_index(axis, ndim))


def get_axes(axes: Axes, ndim: int) -> tuple[int, ...]:
    return tuple(range(ndim) if axes is None else normalize_axis_tuple(axes, ndim))


def get_strides(shape: Shape) -> list[int]:
    return [math.prod(shape[axis + 1:]) for axis in range(len(shape))]


def find_places(shape: Shape, strides: Sequence[int], offset: int, device: int) -> Array:
    """Where each element of a strided view is."""
    places = fill(shape, offset % 2**32, _dtypes.uint32, device)
    if 0 in shape:
        return places
    axes: list[tuple[int, int]] = []
    for size, stride in zip(shape, strides):
        if axes and axes[-1][1] == size * stride:
            axes[-1] = axes[-1][0] * size, stride
        elif size != 1:
            axes.append((size, stride))
    rest = count_up(shape, device)
    for size, stride in reversed(axes[1:]):
        places, rest = places + rest % size * (stride % 2**32), rest // size
    return places + rest * (axes[0][1] % 2**32) if axes else places


def view(x: Array, shape: Shape, strides: Sequence[int], offset: int = 0) -> Array:
    if 0 in shape:
        return fill(shape, 0, x.dtype, x._elements.device)
    if all(size == 1 or stride == dense
           for size, stride, dense in zip(shape, strides, get_strides(shape))):
        return Array(_core.slice(x._elements, offset, math.prod(shape)), shape)
    return gather(x, find_places(shape, strides, offset, x._elements.device))


def reshape(x: Array, /, shape: int | Shape, *, copy: bool | None = None) -> Array:
    # An array of one repeated element checks the shape, and takes no memory.
    model = numpy.broadcast_to(False, x.size).reshape(shape)
    return Array(x._elements, model.shape)


def flatten(x: Array) -> Array:
    return Array(x._elements, (x.size,))


@functools.lru_cache(maxsize=1024)
def broadcast_shapes(*shapes: Shape) -> Shape:
    return tuple(numpy.broadcast_shapes(*shapes))


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    if x.shape == shape:
        return Array(x._elements, x.shape)
    shape = to_shape(shape)
    if broadcast_shapes(x.shape, shape) != shape:
        raise ValueError(f"the shape {x.shape} does not broadcast to {shape}")
    own = (1,) * (len(shape) - x.ndim) + x.shape
    elements, first = x._elements, 0
    for axis in range(len(shape) + 1):
        if axis == len(shape) or own[axis] != 1:
            elements = _core.repeat(elements, _core.Axis(
                math.prod(shape[:first]), math.prod(shape[first:axis]), math.prod(own[axis:])))
            first = axis + 1
    return Array(elements, shape)


def broadcast_arrays(*arrays: Array) -> list[Array]:
    shape = broadcast_shapes(*(x.shape for x in arrays))
    return [broadcast_to(x, shape) for x in arrays]


def expand_dims(x: Array, /, axis: int | tuple[int, ...] = 0) -> Array:
    return reshape(x, numpy.expand_dims(numpy.broadcast_to(False, x.shape), axis).shape)


def squeeze(x: Array, /, axis: Axes) -> Array:
    return reshape(x, numpy.broadcast_to(False, x.shape).squeeze(axis).shape)


def permute_dims(x: Array, /, axes: tuple[int, ...]) -> Array:
    axes, strides = get_axes(axes, x.ndim), get_strides(x.shape)
    if len(axes) != x.ndim:
        raise ValueError(f"{axes} is not an order of {x.ndim} axes")
    return view(x, tuple(x.shape[axis] for axis in axes), [strides[axis] for axis in axes])


def moveaxis(x: Array, source: int | tuple[int, ...], destination: int | tuple[int, ...],
             /) -> Array:
    moved = dict(zip(get_axes(destination, x.ndim), get_axes(source, x.ndim), strict=True))
    rest = (axis for axis in range(x.ndim) if axis not in moved.values())
    return permute_dims(x, tuple(moved[axis] if axis in moved else next(rest)
                                 for axis in range(x.ndim)))


def matrix_transpose(x: Array, /) -> Array:
    return moveaxis(x, -1, -2)


def flip(x: Array, /, *, axis: Axes = None) -> Array:
    axes = get_axes(axis, x.ndim)
    return x[tuple(slice(None, None, -1 if each in axes else 1) for each in range(x.ndim))]


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    if not len(arrays):
        raise ValueError("there are no arrays to join")
    parts = [asarray(x) if axis is not None else flatten(asarray(x)) for x in arrays]
    axis, dtype = get_axis(axis or 0, parts[0].ndim), _dtypes.result_type(*parts)
    before, after = parts[0].shape[:axis], parts[0].shape[axis + 1:]
    for x in parts:
        if (x.ndim, x.shape[:axis], x.shape[axis + 1:]) != (parts[0].ndim, before, after):
            raise ValueError(f"{parts[0].shape} and {x.shape} do not join along axis {axis}")
    return Array(_core.concatenate([astype(x, dtype)._elements for x in parts], math.prod(before)),
                 (*before, sum(x.shape[axis] for x in parts), *after))


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    return concat([expand_dims(asarray(x), axis) for x in arrays], axis=axis)


def along(x: Array, axis: int, key: Any) -> Array:
    return x[(slice(None),) * get_axis(axis, x.ndim) + (key,)]


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    return tuple(along(x, axis, index) for index in range(x.shape[get_axis(axis, x.ndim)]))


def roll(x: Array, /, shift: int | tuple[int, ...], *, axis: Axes = None) -> Array:
    if axis is None:
        return reshape(roll(flatten(x), shift, axis=0), x.shape)
    x = asarray(x, copy=True)
    for distance, each in numpy.broadcast(numpy.atleast_1d(shift), axis):
        cut = -int(distance) % max(x.shape[get_axis(each, x.ndim)], 1)
        x = concat([along(x, each, slice(cut, None)), along(x, each, slice(cut))], axis=each)
    return x


def tile(x: Array, repetitions: Shape, /) -> Array:
    counts = to_shape(repetitions)
    pairs = list(zip((1,) * (x.ndim - len(counts)) + counts,
                     (1,) * (len(counts) - x.ndim) + x.shape))
    spaced = reshape(x, tuple(size for _, own in pairs for size in (1, own)))
    return Array(broadcast_to(spaced, sum(pairs, ()))._elements, tuple(map(math.prod, pairs)))


def meshgrid(*arrays: Array, indexing: str = "xy") -> list[Array]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    return broadcast_arrays(*(reshape(x, (x.size,) + (1,) * (len(axes) - 1 - axis))
                              for x, axis in zip(arrays, axes)))
