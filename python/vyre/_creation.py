"""Making arrays."""
import math
import operator
from typing import Any

import numpy

from . import _devices, _dtypes
from ._array import Array, Shape, astype, count_up, fill, upload
from ._devices import Device
from ._dtypes import DType


def to_shape(shape: int | Shape) -> Shape:
    sizes = tuple(map(operator.index, shape if isinstance(shape, (tuple, list)) else (shape,)))
    if any(size < 0 for size in sizes):
        raise ValueError(f"the shape {sizes} has a negative size")
    return sizes


def asarray(obj: Any, /, *, dtype: DType = None, device: Device | None = None,
            copy: bool | None = None) -> Array:
    """Takes an array, a number, nested lists, `bytes`, or whatever NumPy takes."""
    if not isinstance(obj, Array):
        if copy is False:
            raise ValueError("data from the host can only be copied to a device")
        if isinstance(obj, bytes):
            obj = memoryview(obj)
        return upload(numpy.asarray(obj, dtype), _devices.get_index(device))
    result = astype(obj, obj.dtype if dtype is None else dtype, copy=bool(copy), device=device)
    if copy is False and result is not obj:
        raise ValueError("another type or device needs a copy")
    return result


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    return asarray(x if isinstance(x, Array) else numpy.from_dlpack(x), device=device, copy=copy)


def full(shape: int | Shape, fill_value: Any, *, dtype: DType = None,
         device: Device | None = None) -> Array:
    return fill(to_shape(shape), fill_value,
                _dtypes.result_type(fill_value) if dtype is None else _dtypes.check(dtype),
                _devices.get_index(device))


def zeros(shape: int | Shape, *, dtype: DType = None, device: Device | None = None) -> Array:
    return full(shape, 0.0, dtype=dtype, device=device)


def ones(shape: int | Shape, *, dtype: DType = None, device: Device | None = None) -> Array:
    return full(shape, 1.0, dtype=dtype, device=device)


def full_like(x: Array, /, fill_value: Any, *, dtype: DType = None,
              device: Device | None = None) -> Array:
    return full(x.shape, fill_value, dtype=x.dtype if dtype is None else dtype,
                device=device or x.device)


def zeros_like(x: Array, /, *, dtype: DType = None, device: Device | None = None) -> Array:
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DType = None, device: Device | None = None) -> Array:
    return full_like(x, 1, dtype=dtype, device=device)


empty, empty_like = zeros, zeros_like


def arange(start: float, /, stop: float | None = None, step: float = 1, *, dtype: DType = None,
           device: Device | None = None) -> Array:
    if stop is None:
        start, stop = 0, start
    index = _devices.get_index(device)
    if all(isinstance(number, (int, numpy.integer)) for number in (start, stop, step)):
        numbers = range(int(start), int(stop), int(step))
        if dtype is None or numpy.dtype(dtype).kind != "f":
            places = astype(count_up((len(numbers),), index), _dtypes.uint64)
            return astype(places * (numbers.step % 2**64) + numbers.start % 2**64,
                          _dtypes.int64 if dtype is None else dtype)
    places = astype(count_up((max(math.ceil((stop - start) / step), 0),), index), _dtypes.float64)
    return astype(places * float(step) + float(start), _dtypes.float64 if dtype is None else dtype)


def linspace(start: float, stop: float, /, num: int, *, dtype: DType = None,
             device: Device | None = None, endpoint: bool = True) -> Array:
    places = astype(count_up(to_shape(num), _devices.get_index(device)), _dtypes.float64)
    part = places / max(num - endpoint, 1)
    # This is exact at both ends.
    return astype((1 - part) * float(start) + part * float(stop),
                  _dtypes.float64 if dtype is None else dtype)


def find_diagonals(rows: int, columns: int, device: int) -> Array:
    """How far each element of a matrix is above the main diagonal."""
    places, width = astype(count_up((rows, columns), device), _dtypes.int64), max(columns, 1)
    return places % width - places // width


def eye(n_rows: int, n_cols: int | None = None, /, *, k: int = 0, dtype: DType = None,
        device: Device | None = None) -> Array:
    rows, columns = to_shape((n_rows, n_rows if n_cols is None else n_cols))
    diagonals = find_diagonals(rows, columns, _devices.get_index(device))
    return astype(diagonals == k, _dtypes.float64 if dtype is None else dtype)
