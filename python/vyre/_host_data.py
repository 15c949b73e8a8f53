"""Lets the package's functions take NumPy's arrays and lists where they name an `Array`."""
import functools
import inspect
from collections.abc import Callable
from typing import Any

from ._array import Array
from ._creation import asarray


def _wrap(function: Callable[..., Any]) -> Callable[..., Any]:
    parameters = inspect.signature(function).parameters.values()
    places = [place for place, each in enumerate(parameters) if each.annotation in (Array, "Array")]

    @functools.wraps(function)
    def converting(*args: Any, **kwargs: Any) -> Any:
        if all(isinstance(x, Array) for x in args):
            return function(*args, **kwargs)
        device = next((x.device for x in args if isinstance(x, Array)), None)
        return function(*(asarray(x, device=device) if place in places and not isinstance(x, Array)
                          else x for place, x in enumerate(args)), **kwargs)
    return converting if places else function


def accept_in(namespace: dict[str, Any]) -> None:
    namespace.update({name: _wrap(value) for name, value in namespace.items()
                      if inspect.isfunction(value)})
