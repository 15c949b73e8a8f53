"""Calling library ops and compiled functions."""
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy

from . import _core, _devices, _dtypes
from ._array import Array, fill
from ._creation import asarray
from ._devices import Device
from ._dtypes import DType


def to_argument(value: Any, dtype: DType, device: int) -> Array:
    """`dtype` is for a value that has none of its own, and may be None."""
    if isinstance(value, (int, float)):
        if dtype is not None and dtype.kind != "f" and isinstance(value, float):
            raise TypeError(f"{value} is not an integer")
        if dtype is None or dtype.kind != "f":
            # The engine checks that an integer fits.
            dtype = _dtypes.uint64 if isinstance(value, int) and value >= 2**63 else type(value)
        return fill((), value, _dtypes.check(dtype), device)
    if isinstance(value, str):
        value = value.encode()
    if isinstance(value, Array):
        return value
    return asarray(value, dtype=dtype if isinstance(value, (list, tuple)) else None,
                   device=_devices.get(device))


def _to_tensors(arguments: Mapping[str, Array]) -> dict[str, _core.Tensor]:
    return {name: _core.Tensor(x._elements, x.shape) for name, x in arguments.items()}


def _to_arrays(results: list[tuple[str, _core.Tensor]]) -> dict[str, Array]:
    return {name: Array(tensor.elements, tuple(tensor.shape)) for name, tensor in results}


def run_op(op: str, device: int, arguments: Mapping[str, Array],
           settings: Mapping[str, bool | list[str]]) -> dict[str, Array]:
    return _to_arrays(_core.run_op(device, op, _to_tensors(arguments), settings))


def run(op: str, settings: Mapping[str, bool] = {}, **arguments: Array) -> list[Array]:
    device = next(iter(arguments.values()))._elements.device
    return list(run_op(op, device, arguments, settings).values())


class Function:
    """An entry of some MLIR, a WGSL shader or a bundle, on one device."""

    def __init__(self, file: bytes, name: str, entry: str, device: Device | None = None) -> None:
        self._source = file, name, entry
        self._device = _devices.get_index(device)
        self._function = _core.load(self._device, file, name, entry)
        self._parameters = {each.name: each for each in self._function.get_parameters()}

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, self._source

    def __call__(self, *args: Any, grid: int | Sequence[int] = (), **kwargs: Any) -> Any:
        """Gives the one result, or a tuple. A kernel needs a `grid` of workgroups, and gives
        new arrays for those that it writes."""
        if len(args) > len(self._parameters):
            raise TypeError(f"there are {len(self._parameters)} parameters, not {len(args)}")
        arguments = {}
        for name, value in dict(**dict(zip(self._parameters, args)), **kwargs).items():
            type = self._parameters[name].type if name in self._parameters else None
            dtype = type and _dtypes.from_core(type)
            if dtype is not None and dtype.kind == "u" and isinstance(value, (list, tuple)):
                dtype = _choose_sign(value, dtype)
            arguments[name] = to_argument(value, dtype, self._device)
        results = tuple(_to_arrays(self._function.run(
            _to_tensors(arguments), [grid] if isinstance(grid, int) else grid)).values())
        return results[0] if len(results) == 1 else results


def _choose_sign(numbers: Any, unsigned: DType) -> DType:
    """The IR's integers take either sign."""
    has_negatives = (numpy.asarray(numbers) < 0).any()
    return _dtypes.check(f"i{unsigned.itemsize}") if has_negatives else unsigned


def compile(source: str | bytes, /, *, entry: str = "", device: Device | None = None) -> Function:
    """Compiles MLIR, as text or as bytecode. Name the `entry` if there are several."""
    return Function(source.encode() if isinstance(source, str) else source, "source", entry, device)


def load(path: str | os.PathLike[str], /, *, entry: str = "",
         device: Device | None = None) -> Function:
    """Loads a bundle, or compiles a file of MLIR or WGSL."""
    return Function(Path(path).read_bytes(), os.fspath(path), entry, device)
