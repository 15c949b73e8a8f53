"""Picking and replacing elements, by NumPy's rules."""
import math
import operator
from typing import Any

import numpy

from . import _dtypes
from ._array import Array, Operand, Shape, astype, count_up, fill, gather
from ._calls import run
from ._creation import asarray
from ._elementwise import where
from ._manipulation import (along, broadcast_shapes, broadcast_to, find_places, flatten, get_axis,
                            get_strides, reshape, view)
from ._reductions import any as any_of


def find_nonzero(x: Array) -> Array:
    """The places in row-major order, as uint32."""
    flags = astype(astype(flatten(x), _dtypes.boolean), _dtypes.uint8)
    return run("data.compact", values=count_up(flags.shape, x._elements.device), flags=flags)[0]


def nonzero(x: Array, /) -> tuple[Array, ...]:
    if not x.ndim:
        raise ValueError("an array with no axes has no indices")
    places = find_nonzero(x)
    return tuple(astype(places // stride % size, _dtypes.int64)
                 for size, stride in zip(x.shape, get_strides(x.shape)))


def _check_indices(indices: Array, size: int) -> Array:
    """Gives them from 0 up, as uint32."""
    if indices.dtype.kind not in "iu":
        raise IndexError(f"an index must be an integer, not {indices.dtype}")
    if indices.size and any_of((indices < -size) | (indices >= size)):
        raise IndexError(f"an index is out of range for an axis of size {size}")
    places = astype(indices, _dtypes.uint32)
    return places if indices.dtype.kind == "u" else where(indices < 0, places + size, places)


def _to_item(item: Any, x: Array) -> Any:
    if isinstance(item, (list, tuple)) and not item:
        return fill((0,), 0, _dtypes.int64, x._elements.device)
    if isinstance(item, (bool, list, tuple, numpy.bool_, numpy.ndarray)):
        return asarray(item, device=x.device)
    if item is None or item is ... or isinstance(item, (slice, Array)):
        return item
    if not hasattr(item, "__index__"):
        raise IndexError(f"{item!r} is not an index")
    return operator.index(item)


def _is_mask(item: Any) -> bool:
    return isinstance(item, Array) and item.dtype.kind == "b"


class _Selection:
    """A strided view, and the offsets that arrays in the key add to it."""

    def __init__(self, x: Array, key: Any) -> None:
        items = [_to_item(item, x) for item in (key if isinstance(key, tuple) else (key,))]
        widths = [item.ndim if _is_mask(item) else item is not None and item is not ...
                  for item in items]
        if sum(widths) > x.ndim or sum(item is ... for item in items) > 1:
            raise IndexError(f"there are too many indices for the shape {x.shape}")
        self.device = x._elements.device
        self.offset = 0
        self.axes: list[tuple[int, int]] = []
        self.picks: list[Array] = []
        # The items that pick, and how many axes of the view come before each.
        picking: dict[int, int] = {}
        rest = list(zip(x.shape, get_strides(x.shape)))
        for place, (item, width) in enumerate(zip(items, widths)):
            width = x.ndim - sum(widths) if item is ... else width
            own, rest = rest[:width], rest[width:]
            if isinstance(item, (int, Array)):
                picking[place] = len(self.axes)
            self._add(item, own)
        self.axes += rest
        are_adjacent = picking and max(picking) - min(picking) < len(picking)
        self.picked_axis = min(picking.values()) if are_adjacent else 0

    def _add(self, item: Any, own: list[tuple[int, int]]) -> None:
        if item is None or item is ...:
            self.axes += own if item is ... else [(1, 0)]
        elif _is_mask(item):
            if item.size and item.shape != tuple(size for size, _ in own):
                raise IndexError(f"a mask of shape {item.shape} does not fit its axes")
            self.picks.append(find_nonzero(item) * (own[-1][1] if own else 0))
        elif isinstance(item, Array):
            self.picks.append(_check_indices(item, own[0][0]) * own[0][1])
        elif isinstance(item, slice):
            (size, stride), = own
            chosen = range(size)[item]
            self.offset += chosen.start * stride
            self.axes.append((len(chosen), chosen.step * stride))
        else:
            (size, stride), = own
            if not -size <= item < size:
                raise IndexError(f"the index {item} is out of range for an axis of size {size}")
            self.offset += item % size * stride

    def get_view(self) -> tuple[Shape, list[int], int]:
        return tuple(size for size, _ in self.axes), [step for _, step in self.axes], self.offset

    def find_places(self) -> Array:
        places = find_places(*self.get_view(), self.device)
        try:
            picked = broadcast_shapes(*(pick.shape for pick in self.picks))
        except ValueError as error:
            raise IndexError("the shapes of the indices do not broadcast") from error
        before, after = places.shape[:self.picked_axis], places.shape[self.picked_axis:]
        places = reshape(places, before + (1,) * len(picked) + after)
        for pick in self.picks:
            places = places + reshape(pick, pick.shape + (1,) * len(after))
        return places


def select(x: Array, key: Any) -> Array:
    selection = _Selection(x, key)
    return gather(x, selection.find_places()) if selection.picks else view(x, *selection.get_view())


def replace(x: Array, key: Any, value: Operand) -> Array:
    """Of several values for one place, the last wins."""
    device = x._elements.device
    new = (fill((), value, x.dtype, device) if isinstance(value, (int, float))
           else asarray(value, dtype=x.dtype, device=x.device))
    if _is_mask(key) and key.shape == x.shape and not new.ndim:
        return where(key, new, x)
    places = _Selection(x, key).find_places()
    if new.ndim > places.ndim and math.prod(new.shape[:new.ndim - places.ndim]) == 1:
        new = reshape(new, new.shape[new.ndim - places.ndim:])
    new = broadcast_to(new, places.shape)
    [sources] = run("data.scatter", values=count_up((places.size,), device) + 1,
                    indices=flatten(places), count=fill((), x.size, _dtypes.uint32, device))
    sources = reshape(sources, x.shape)
    return where(sources == 0, x, gather(new, sources - 1))


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    if indices.dtype.kind == "b":
        raise IndexError("an index must be an integer, not bool")
    return flatten(x)[indices] if axis is None else along(x, axis, indices)


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    axis, strides = get_axis(axis, x.ndim), get_strides(x.shape)
    if indices.ndim != x.ndim:
        raise ValueError(f"the indices have {indices.ndim} axes, and the array {x.ndim}")
    starts = find_places((*x.shape[:axis], 1, *x.shape[axis + 1:]), strides, 0, x._elements.device)
    return gather(x, starts + _check_indices(indices, x.shape[axis]) * strides[axis])
