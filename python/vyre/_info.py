"""What the array API lets a program ask about a namespace."""
from typing import Any

from . import _devices, _dtypes
from ._devices import Device
from ._dtypes import DType


class Info:
    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 32}

    def default_device(self) -> Device:
        return _devices.get(_devices.get_index(None))

    def devices(self) -> list[Device]:
        return _devices.devices()

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        return {"real floating": _dtypes.float64, "complex floating": None,
                "integral": _dtypes.int64, "indexing": _dtypes.int64}

    def dtypes(self, *, device: Device | None = None, kind: Any = None) -> dict[str, DType]:
        """Those of the standard, which lacks float16."""
        return {dtype.name: dtype for dtype in _dtypes.ALL
                if dtype != _dtypes.float16 and (kind is None or _dtypes.isdtype(dtype, kind))}
