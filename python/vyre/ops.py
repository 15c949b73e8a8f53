"""Every library op that takes no region, by its domain: `vyre.ops.hash.sha256(b"abc")`.

Inputs go in order or by name, and all else by name. An op gives its one output, or a named tuple.
"""
import collections
import functools
import inspect
import keyword
import types
from collections.abc import Callable
from typing import Any

from . import _core, _devices, _dtypes
from ._array import Array, astype
from ._calls import run_op, to_argument
from ._dtypes import DType
from ._reductions import any as any_of

_PORT_TYPES = {"i8": "u1", "i16": "u2", "i32": "u4", "i64": "u8", "f32": "f4", "f64": "f8"}


def _get_dtype(port: _core.Port, arguments: dict[str, Array], op: _core.Op) -> DType:
    if port.type in _PORT_TYPES:
        return _dtypes.check(_PORT_TYPES[port.type])
    return next((arguments[other.name].dtype for other in op.ports
                 if other.type == port.type and other.name in arguments), None)


def _to_indices(name: str, x: Array) -> Array:
    if x.dtype.kind not in "iu" or x.dtype == _dtypes.uint32:
        return x
    if any_of((x < 0) | (x >= 2**32)):
        raise ValueError(f"'{name}' has an index that is negative, or does not fit 32 bits")
    return astype(x, _dtypes.uint32)


def _to_setting(value: Any) -> bool | list[str]:
    return value if isinstance(value, bool) else [value] if isinstance(value, str) else list(value)


def _make_function(op: _core.Op) -> Callable[..., Any]:
    ports = sorted((port for port in op.ports if port.kind != "output"),
                   key=lambda port: (port.kind == "flag", port.is_optional))
    signature = inspect.Signature([
        inspect.Parameter(
            port.name + "_" * keyword.iskeyword(port.name),
            inspect.Parameter.KEYWORD_ONLY if port.kind == "flag"
            else inspect.Parameter.POSITIONAL_OR_KEYWORD,
            default=None if port.is_optional or port.kind == "flag" else inspect.Parameter.empty)
        for port in ports])

    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs).arguments
        given = [(port, bound[name]) for port, name in zip(ports, signature.parameters)
                 if bound.get(name) is not None]
        devices = (x.device for _, x in given if isinstance(x, Array))
        device = _devices.get_index(next(devices, None))
        arguments: dict[str, Array] = {}
        for port, value in given:
            if port.kind != "flag":
                x = to_argument(value, _get_dtype(port, arguments, op), device)
                is_list = port.holds_indices and port.kind == "input"
                arguments[port.name] = _to_indices(port.name, x) if is_list else x
        results = run_op(op.name, device, arguments, {
            port.name: _to_setting(value) for port, value in given if port.kind == "flag"})
        if len(results) == 1:
            return next(iter(results.values()))
        return _get_tuple(tuple(results))(*results.values())

    call.__name__ = op.name.rpartition(".")[2]
    call.__qualname__ = op.name
    call.__signature__ = signature  # type: ignore[attr-defined]
    call.__doc__ = "\n".join([
        op.summary, "", inspect.cleandoc(op.description), "",
        *(f"{port.name} ({port.kind}): {port.summary}" for port in op.ports if not port.is_status)])
    return call


@functools.cache
def _get_tuple(names: tuple[str, ...]) -> Any:
    fields: Any = collections.namedtuple("Results", names, rename=True)  # type: ignore[misc]
    # No other process could find this class, so it pickles as a plain tuple.
    return type("Results", (fields,), {"__reduce__": lambda self: (tuple, (tuple(self),))})


@functools.cache
def _get_domains() -> dict[str, Any]:
    domains: dict[str, Any] = collections.defaultdict(types.SimpleNamespace)
    for op in _core.list_ops():
        domain, _, name = op.name.partition(".")
        setattr(domains[domain], name, _make_function(op))
    return dict(domains)


def __getattr__(name: str) -> Any:
    if name.startswith("_") or name not in _get_domains():
        raise AttributeError(f"the library has no domain '{name}'")
    return _get_domains()[name]


def __dir__() -> list[str]:
    return list(_get_domains())
