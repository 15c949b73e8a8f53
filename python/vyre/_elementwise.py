"""Element-wise functions. Those that the core lacks are made of its own, and fuse as they do."""
import builtins
import math
from collections.abc import Callable
from typing import Any

import numpy

from . import _core, _devices, _dtypes
from ._array import Array, Operand, astype, bitcast, fill
from ._creation import asarray, find_diagonals, zeros_like
from ._dtypes import DType
from ._manipulation import broadcast_shapes, broadcast_to

_Unary = Callable[[Array], Array]
_Binary = Callable[[Operand, Operand], Array]


def _find_model(operands: tuple[Any, ...]) -> Array | None:
    """An operand whose type and shape plainly suit all the others, as is usual."""
    model = operands[0] if isinstance(operands[0], Array) else operands[-1]
    if not isinstance(model, Array):
        return None
    kind = model._dtype.kind
    for x in operands:
        if not (x._dtype is model._dtype and x._shape == model._shape if isinstance(x, Array)
                else type(x) is int and kind != "b" or type(x) is float and kind == "f"):
            return None
    return model


def unify(*operands: Any, adjust: Callable[[DType], DType] | None = None) -> list[Array]:
    """Gives them one type, which `adjust` may change, and one shape."""
    model = _find_model(operands)
    if model is not None and (not adjust or adjust(model._dtype) == model._dtype):
        return [x if isinstance(x, Array)
                else fill(model._shape, x, model._dtype, model._elements.device) for x in operands]
    device = next((x.device for x in operands if isinstance(x, Array)), None)
    given = [x if isinstance(x, (Array, int, float, numpy.generic)) else asarray(x, device=device)
             for x in operands]
    dtype = _dtypes.result_type(*given)
    dtype = adjust(dtype) if adjust else dtype
    shape = broadcast_shapes(*(x.shape for x in given if isinstance(x, Array)))
    return [broadcast_to(astype(x, dtype, copy=False), shape) if isinstance(x, Array)
            else fill(shape, x, dtype, _devices.get_index(device)) for x in given]


def _apply(function: str, *operands: Any, kinds: str = "biuf",
           adjust: Callable[[DType], DType] | None = None) -> Array:
    arrays = unify(*operands, adjust=adjust)
    if arrays[0].dtype.kind not in kinds:
        raise TypeError(f"'{function}' does not take {arrays[0].dtype}")
    return Array(_core.apply(function, [x._elements for x in arrays]), arrays[0].shape)


def _to_number(dtype: DType) -> DType:
    return _dtypes.int8 if dtype.kind == "b" else dtype


def _make_binary(function: str, kinds: str = "biuf",
                 adjust: Callable[[DType], DType] | None = None) -> _Binary:
    return lambda x1, x2, /: _apply(function, x1, x2, kinds=kinds, adjust=adjust)


def _make_float_function(function: str) -> _Unary:
    return lambda x, /: _apply(function, x, adjust=_dtypes.to_float)


def _make_rounding(function: str) -> _Unary:
    def round_floats(x: Array, /) -> Array:
        return _apply(function, x) if x.dtype.kind == "f" else asarray(x, copy=True)
    return round_floats


def _make_comparison(function: str, is_swapped: bool = False) -> _Binary:
    def compare(x1: Any, x2: Any, /) -> Array:
        operands = [x2, x1] if is_swapped else [x1, x2]
        ranges = [(x, x) if isinstance(x, int) else _get_range(x) for x in operands]
        if None in ranges or _holds(_dtypes.result_type(x1, x2), ranges):
            return _apply(function, *operands)
        # No one type holds both integers, so their signs come first.
        (x_high, x_low), (y_high, y_low) = map(_split, operands)
        return where(equal(x_high, y_high), _apply(function, x_low, y_low),
                     _apply(function, x_high, y_high))
    return compare


def _get_range(x: Any) -> tuple[int, int] | None:
    if not isinstance(x, Array) or x.dtype.kind not in "iu":
        return None
    return numpy.iinfo(x.dtype).min, numpy.iinfo(x.dtype).max


def _holds(dtype: DType, ranges: list[Any]) -> bool:
    return dtype.kind != "f" and all(
        numpy.iinfo(_to_number(dtype)).min <= least and most <= numpy.iinfo(_to_number(dtype)).max
        for least, most in ranges)


def _split(x: Any) -> tuple[Any, Any]:
    """An integer's low 64 bits, after what is above them."""
    if isinstance(x, int):
        return max(-2, min(x >> 64, 1)), x % 2**64
    return -astype(x < 0, _dtypes.int8), astype(x, _dtypes.uint64)


def where(condition: Array, x1: Operand, x2: Operand, /) -> Array:
    flags = asarray(condition, dtype=_dtypes.boolean)
    if not isinstance(x1, Array) and not isinstance(x2, Array):
        x1 = asarray(x1, dtype=_dtypes.result_type(*map(numpy.asarray, (x1, x2))),
                     device=flags.device)
    operands = [flags, *unify(x1, x2)]
    shape = broadcast_shapes(*(x.shape for x in operands))
    return Array(_core.apply("select", [broadcast_to(x, shape)._elements for x in operands]), shape)


add, multiply = _make_binary("add"), _make_binary("multiply")
subtract = _make_binary("subtract", "iuf")
maximum, minimum = _make_binary("maximum"), _make_binary("minimum")
bitwise_and, bitwise_or, bitwise_xor = (_make_binary(name, "biu") for name in ("and", "or", "xor"))
logical_and, logical_or, logical_xor = (
    _make_binary(name, adjust=lambda _: _dtypes.boolean) for name in ("and", "or", "xor"))
divide = _make_binary("divide", adjust=lambda own: own if own.kind == "f" else _dtypes.float64)
atan2, copysign = (_make_binary(name, adjust=_dtypes.to_float) for name in ("atan2", "copysign"))
equal, not_equal = _make_comparison("equal"), _make_comparison("not_equal")
less, less_equal = _make_comparison("less"), _make_comparison("less_equal")
greater = _make_comparison("less", is_swapped=True)
greater_equal = _make_comparison("less_equal", is_swapped=True)

sin, cos, tan, asin, acos, atan = map(_make_float_function, "sin cos tan asin acos atan".split())
sinh, cosh, tanh, asinh, acosh, atanh = map(_make_float_function,
                                            "sinh cosh tanh asinh acosh atanh".split())
exp, expm1, log, log1p, log2, log10, sqrt = map(_make_float_function,
                                                "exp expm1 log log1p log2 log10 sqrt".split())
ceil, floor, round, trunc = map(_make_rounding, ("ceil", "floor", "roundeven", "trunc"))


def positive(x: Array, /) -> Array:
    return asarray(x, copy=True)


conj = real = positive


def imag(x: Array, /) -> Array:
    return zeros_like(x)


def negative(x: Array, /) -> Array:
    if x.dtype.kind == "b":
        raise TypeError("a Boolean has no negative; use '~'")
    return _apply("negate", x) if x.dtype.kind == "f" else subtract(0, x)


def abs(x: Array, /) -> Array:
    return _apply("abs", x) if x.dtype.kind in "if" else positive(x)


def square(x: Array, /) -> Array:
    return multiply(x, x)


def reciprocal(x: Array, /) -> Array:
    return divide(1, x)


def sign(x: Array, /) -> Array:
    return where(isnan(x), x, astype(x > 0, x.dtype) - astype(x < 0, x.dtype))


def logical_not(x: Array, /) -> Array:
    return logical_xor(x, True)


def bitwise_invert(x: Array, /) -> Array:
    return logical_not(x) if x.dtype.kind == "b" else x ^ _get_ones(x.dtype)


def _get_ones(dtype: DType) -> int:
    return int(numpy.iinfo(dtype).max) if dtype.kind == "u" else -1


def _shift(function: str, x1: Operand, x2: Operand) -> Array:
    x, count = unify(x1, x2, adjust=_to_number)
    shifted = _apply(function, x, count, kinds="iu")
    rest = -astype((x < 0) & (function == "shift_right"), x.dtype)
    return where((count >= 0) & (count < 8 * x.dtype.itemsize), shifted, rest)


def bitwise_left_shift(x1: Operand, x2: Operand, /) -> Array:
    return _shift("shift_left", x1, x2)


def bitwise_right_shift(x1: Operand, x2: Operand, /) -> Array:
    return _shift("shift_right", x1, x2)


def isnan(x: Array, /) -> Array:
    return not_equal(x, x)


def isinf(x: Array, /) -> Array:
    return abs(x) == math.inf if x.dtype.kind == "f" else isnan(x)


def isfinite(x: Array, /) -> Array:
    return less(abs(x), math.inf) if x.dtype.kind == "f" else equal(x, x)


def _get_bits(x: Array) -> Array:
    return bitcast(x, f"i{x.dtype.itemsize}")


def signbit(x: Array, /) -> Array:
    return less(_get_bits(x) if x.dtype.kind == "f" else x, 0)


def _divide_truncating(x1: Operand, x2: Operand) -> tuple[Array, Array, Array, Array]:
    """Gives the operands, the remainder, and whether that is of the wrong sign."""
    x, y = unify(x1, x2, adjust=_to_number)
    rest = _apply("remainder", x, y)
    return x, y, rest, (rest != 0) & ((rest < 0) != (y < 0))


def remainder(x1: Operand, x2: Operand, /) -> Array:
    _, y, rest, is_opposite = _divide_truncating(x1, x2)
    if y.dtype.kind == "u":
        return rest
    rest = where(is_opposite, rest + y, rest)
    return copysign(rest, y) if y.dtype.kind == "f" else rest


def floor_divide(x1: Operand, x2: Operand, /) -> Array:
    x, y, rest, is_opposite = _divide_truncating(x1, x2)
    quotient = _apply("divide", x, y)
    if y.dtype.kind != "f":
        return quotient if y.dtype.kind == "u" else quotient - is_opposite
    # The plain quotient may round up to a whole number.
    whole = round((x - rest) / y) - is_opposite
    return where(isfinite(whole) & isfinite(y), copysign(whole, quotient), quotient)


def pow(x1: Operand, x2: Operand, /) -> Array:
    """A negative power of an integer is rounded towards 0."""
    x, y = unify(x1, x2, adjust=_to_number)
    if x.dtype.kind != "u":
        return _apply("pow", x, y)
    # Powers repeat with this period, so the exponent can be made to fit a signed type.
    period = 1 << 8 * x.dtype.itemsize - 2
    y = where(y >= period, y % period + period, y)
    return bitcast(_apply("pow", _get_bits(x), _get_bits(y)), x.dtype)


def hypot(x1: Operand, x2: Operand, /) -> Array:
    x, y = map(abs, unify(x1, x2, adjust=_dtypes.to_float))
    most = maximum(x, y)
    length = where(most == 0, most, most * sqrt(1 + square(minimum(x, y) / most)))
    return where((x == math.inf) | (y == math.inf), math.inf, length)


def logaddexp(x1: Operand, x2: Operand, /) -> Array:
    x, y = unify(x1, x2, adjust=_dtypes.to_float)
    return maximum(x, y) + where(x == y, math.log(2), log1p(exp(-abs(x - y))))


def nextafter(x1: Operand, x2: Operand, /) -> Array:
    x, y = unify(x1, x2, adjust=_dtypes.to_float)
    bits, goal = _get_bits(x), _get_bits(y)
    least, most = numpy.iinfo(bits.dtype).min, numpy.iinfo(bits.dtype).max
    # These are in the floats' order, on a device that flushes subnormals too.
    rank, goal_rank = (where(each < 0, least - each, each) for each in (bits, goal))
    rank += where(rank < goal_rank, fill((), 1, bits.dtype, x._elements.device), -1)
    stepped = where((rank < 0) | ((rank == 0) & (bits < 0)), least - rank, rank)
    is_there = (bits == goal) | ((bits | goal) & most == 0)
    return where(isnan(x), x, where(isnan(y) | is_there, y, bitcast(stepped, x.dtype)))


def clip(x: Array, /, min: "Operand | None" = None, max: "Operand | None" = None) -> Array:
    result = positive(x)
    for bound, pick in (min, maximum), (max, minimum):
        if isinstance(bound, int) and (limits := _get_range(x)):
            bound = builtins.max(limits[0], builtins.min(bound, limits[1]))
        if bound is not None:
            result = pick(result, bound)
    return astype(result, x.dtype)


def _keep_diagonals(x: Array, is_kept: _Unary) -> Array:
    if x.ndim < 2:
        raise ValueError(f"an array of shape {x.shape} has no matrices")
    diagonals = find_diagonals(x.shape[-2], x.shape[-1], x._elements.device)
    return where(is_kept(diagonals), x, False)


def tril(x: Array, /, *, k: int = 0) -> Array:
    return _keep_diagonals(x, lambda diagonals: diagonals <= k)


def triu(x: Array, /, *, k: int = 0) -> Array:
    return _keep_diagonals(x, lambda diagonals: diagonals >= k)
