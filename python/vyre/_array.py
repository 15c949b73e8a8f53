"""The array: a shape, and a lazy list of the core's."""
from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy

import vyre

from . import _core, _devices, _dtypes
from ._devices import Device
from ._dtypes import DType

Shape: TypeAlias = tuple[int, ...]
Operand: TypeAlias = "Array | bool | int | float"
_Method: TypeAlias = Callable[["Array", Any], "Array"]

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")
_DLPACK_HOST = (1, 0)


def _unary(name: str) -> Callable[[Array], Array]:
    return lambda self: getattr(vyre, name)(self)  # type: ignore[no-any-return]


def _binary(name: str, is_reflected: bool = False) -> _Method:
    def method(self: Array, other: Any) -> Any:
        if not isinstance(other, (Array, int, float, list, tuple, numpy.generic, numpy.ndarray)):
            return NotImplemented
        return getattr(vyre, name)(*((other, self) if is_reflected else (self, other)))
    return method


def _operators(name: str) -> tuple[_Method, _Method, _Method]:
    """The plain operator, the reflected one, and the one in place."""
    def update(self: Array, other: Any) -> Array:
        result = getattr(vyre, name)(self, other)
        if result.shape != self.shape:
            raise ValueError(f"a result of shape {result.shape} cannot replace {self.shape}")
        if not numpy.can_cast(result.dtype, self.dtype, "same_kind"):
            raise TypeError(f"a result of {result.dtype} cannot replace {self.dtype}")
        self._elements = astype(result, self.dtype)._elements
        return self
    return _binary(name), _binary(name, is_reflected=True), update


class Array:
    """Numbers on a device. No array is a view: changing one never changes another."""

    __slots__ = ("_elements", "_shape", "_dtype", "__weakref__")
    # NumPy's operators then leave the work to this class's.
    __array_priority__ = 100

    def __init__(self, elements: _core.Elements, shape: Shape, dtype: DType = None) -> None:
        self._elements, self._shape = elements, shape
        self._dtype = _dtypes.from_core(elements.type) if dtype is None else dtype

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return self._elements.size

    @property
    def device(self) -> Device:
        return _devices.get(self._elements.device)

    @property
    def T(self) -> Array:
        return vyre.permute_dims(self, tuple(reversed(range(self.ndim))))

    @property
    def mT(self) -> Array:
        return vyre.matrix_transpose(self)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> Any:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"version {api_version!r} of the array API is not supported")
        return vyre

    def evaluate(self) -> Array:
        """Computes the array now, on the device, and gives it."""
        self._elements.evaluate()
        return self

    def to_device(self, device: Device, /, *, stream: None = None) -> Array:
        if stream is not None:
            raise ValueError("there are no streams")
        index = _devices.get_index(device)
        return self if index == self._elements.device else upload(self.__array__(), index)

    def __array__(self, dtype: DType = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("an array on a device can only be copied to the host")
        host = numpy.empty(self.shape, self.dtype)
        self._elements.read(host.reshape(-1).view(numpy.uint8))
        return host if dtype is None else host.astype(dtype, copy=False)

    def __dlpack__(self, /, *, stream: Any = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> Any:
        """Gives a copy on the host."""
        if copy is False:
            raise BufferError("an array on a device can only be copied to the host")
        return self.__array__().__dlpack__(stream=stream, max_version=max_version,
                                           dl_device=dl_device)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_HOST

    def __reduce__(self) -> tuple[Any, ...]:
        return vyre.asarray, (self.__array__(),)

    def __copy__(self) -> Array:
        return Array(self._elements, self._shape)

    def __deepcopy__(self, memo: Any) -> Array:
        return self.__copy__()

    def __repr__(self) -> str:
        numbers = numpy.array2string(self.__array__(), separator=", ", prefix="Array(")
        return f"Array({numbers}, dtype={self.dtype})"

    def __format__(self, spec: str) -> str:
        return format(self.item(), spec) if not self.ndim else super().__format__(spec)

    def item(self) -> Any:
        """The only element."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.__array__().item()

    def tolist(self) -> Any:
        return self.__array__().tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.dtype.kind not in "iu" or self.ndim:
            raise TypeError("only an integer array with no axes is an index")
        return int(self)

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, key: Any, /) -> Array:
        return vyre._indexing.select(self, key)

    def __setitem__(self, key: Any, value: Operand, /) -> None:
        self._elements = vyre._indexing.replace(self, key, value)._elements

    def __eq__(self, other: Any, /) -> Array:  # type: ignore[override]
        return _binary("equal")(self, other)

    def __ne__(self, other: Any, /) -> Array:  # type: ignore[override]
        return _binary("not_equal")(self, other)

    __abs__, __neg__, __pos__ = _unary("abs"), _unary("negative"), _unary("positive")
    __invert__ = _unary("bitwise_invert")
    __lt__, __le__ = _binary("less"), _binary("less_equal")
    __gt__, __ge__ = _binary("greater"), _binary("greater_equal")
    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("pow")
    __matmul__, __rmatmul__, __imatmul__ = _operators("matmul")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("bitwise_right_shift")


def upload(host: Any, device: int) -> Array:
    dtype = _dtypes.check(host.dtype)
    data = numpy.ascontiguousarray(host, dtype).reshape(-1).view(numpy.uint8)
    if dtype.kind == "b":
        # NumPy takes any byte but 0 as true.
        data = numpy.minimum(data, 1)
    return Array(_core.upload(device, _dtypes.to_core(dtype), data), host.shape)


def fill(shape: Shape, value: Any, dtype: DType, device: int) -> Array:
    bits = _dtypes.to_bits(value, dtype)
    return Array(_core.fill(device, _dtypes.to_core(dtype), bits, math.prod(shape)), shape)


def count_up(shape: Shape, device: int) -> Array:
    """Each element's place in row-major order, as uint32."""
    return Array(_core.iota(device, math.prod(shape)), shape)


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: Device | None = None) -> Array:
    """A float that an integer cannot hold gives the nearest that it can, and NaN gives 0."""
    if device is not None:
        x = x.to_device(device)
    if x._dtype == dtype:
        return Array(x._elements, x._shape, x._dtype) if copy else x
    return Array(_core.convert(x._elements, _dtypes.to_core(dtype)), x.shape)


def bitcast(x: Array, dtype: DType) -> Array:
    return Array(_core.bitcast(x._elements, _dtypes.to_core(dtype)), x.shape)


def gather(x: Array, places: Array) -> Array:
    return Array(_core.gather(x._elements, places._elements), places.shape)
