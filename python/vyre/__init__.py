"""Arrays on any Vulkan device, in the namespace of the Python array API standard."""
from math import e, inf, nan, pi

from . import _array, _dtypes, _host_data, _indexing, _info, ops
from ._array import Array, astype
from ._calls import Function, compile, load
from ._core import Error
from ._creation import (
    arange, asarray, empty, empty_like, eye, from_dlpack, full, full_like, linspace, ones,
    ones_like, zeros, zeros_like)
from ._devices import Device, devices
from ._dtypes import (
    can_cast, finfo, float16, float32, float64, iinfo, int8, int16, int32, int64, isdtype,
    result_type, uint8, uint16, uint32, uint64)
from ._elementwise import (
    abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert,
    bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, clip, conj, copysign,
    cos, cosh, divide, equal, exp, expm1, floor, floor_divide, greater, greater_equal, hypot, imag,
    isfinite, isinf, isnan, less, less_equal, log, log1p, log2, log10, logaddexp, logical_and,
    logical_not, logical_or, logical_xor, maximum, minimum, multiply, negative, nextafter,
    not_equal, positive, pow, real, reciprocal, remainder, round, sign, signbit, sin, sinh, sqrt,
    square, subtract, tan, tanh, tril, triu, trunc, where)
from ._indexing import nonzero, take, take_along_axis
from ._manipulation import (
    broadcast_arrays, broadcast_shapes, broadcast_to, concat, expand_dims, flip, matrix_transpose,
    meshgrid, moveaxis, permute_dims, reshape, roll, squeeze, stack, tile, unstack)
from ._reductions import (
    all, any, argmax, argmin, count_nonzero, cumulative_prod, cumulative_sum, diff, matmul, max,
    mean, min, prod, std, sum, tensordot, var, vecdot)
from ._sorting import (
    argsort, histogram, reduce_by_key, repeat, searchsorted, sort, top_k, unique_all, unique_counts,
    unique_inverse, unique_values)

_host_data.accept_in(globals())

bool = _dtypes.boolean
newaxis = None
__array_api_version__ = _array.API_VERSIONS[-1]


def __array_namespace_info__() -> _info.Info:
    return _info.Info()
