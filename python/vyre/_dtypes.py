"""Types of element. They are NumPy's own objects, and promote as those do."""
import dataclasses
from typing import Any, TypeAlias

import numpy

from . import _core

DType: TypeAlias = Any

boolean = numpy.dtype("bool")
int8, int16, int32, int64 = (numpy.dtype(f"i{size}") for size in (1, 2, 4, 8))
uint8, uint16, uint32, uint64 = (numpy.dtype(f"u{size}") for size in (1, 2, 4, 8))
float16, float32, float64 = (numpy.dtype(f"f{size}") for size in (2, 4, 8))

ALL = (boolean, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64)
_TO_CORE = {dtype: _core.DType(dtype.kind, dtype.itemsize) for dtype in ALL}
_FROM_CORE: dict[tuple[str, int], DType] = {(each.kind, each.itemsize): each for each in ALL}


def check(dtype: DType) -> DType:
    native = numpy.dtype(dtype).newbyteorder("=")
    if native not in _TO_CORE:
        raise TypeError(f"an array cannot hold {native}")
    return _FROM_CORE[native.kind, native.itemsize]


def to_core(dtype: DType) -> _core.DType:
    return _TO_CORE.get(dtype) or _TO_CORE[check(dtype)]


def from_core(type: _core.DType) -> DType:
    return _FROM_CORE[type.kind, type.size]


def to_bits(value: Any, dtype: DType) -> int:
    # Quieting NumPy is slow, and only a large float can need it.
    if type(value) in (int, float) and abs(value) < 2**15:
        return int.from_bytes(numpy.array(value, dtype).tobytes(), "little")
    with numpy.errstate(over="ignore"):
        return int.from_bytes(numpy.array(value, dtype).tobytes(), "little")


def to_float(dtype: DType) -> DType:
    """The least float that holds each value, as NumPy's `sin` would give."""
    return numpy.promote_types(dtype, float16)


def widen(dtype: DType) -> DType:
    """That of a sum."""
    return dtype if dtype.kind == "f" else uint64 if dtype.kind == "u" else int64


def _get(value: Any) -> Any:
    return value if isinstance(value, type) else getattr(value, "dtype", value)


def result_type(*arrays_and_dtypes: Any) -> DType:
    """A Python scalar counts only if it is of a higher kind than the rest."""
    return check(numpy.result_type(*map(_get, arrays_and_dtypes)))


def can_cast(from_: Any, to: DType, /) -> bool:
    return bool(numpy.can_cast(_get(from_), to))


def isdtype(dtype: DType, kind: Any) -> bool:
    return bool(numpy.isdtype(dtype, kind))


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


def finfo(type: Any, /) -> FloatInfo:
    info = numpy.finfo(_get(type))
    return FloatInfo(info.bits, float(info.eps), float(info.max), float(info.min),
                     float(info.smallest_normal), info.dtype)


def iinfo(type: Any, /) -> Any:
    return numpy.iinfo(_get(type))
