"""Sorting, searching, sets and groups. NaN is above every number, and -0 equals +0."""
import math
from typing import Any, NamedTuple

from . import _dtypes, ops
from ._array import Array, Operand, astype, count_up, fill, gather
from ._calls import run
from ._creation import asarray, linspace
from ._elementwise import isnan, signbit, unify, where
from ._indexing import find_nonzero
from ._manipulation import along, broadcast_to, flatten, get_axis, moveaxis, reshape
from ._reductions import any as any_of
from ._reductions import cumulative_sum, diff, find_row_offsets, max, min, sum


def _to_keys(x: Array, keeps_zeros: bool = False) -> Array:
    """The library orders floats by their bits."""
    if x.dtype.kind != "f":
        return astype(x, _dtypes.uint8) if x.dtype.kind == "b" else x
    return where(isnan(x), math.nan, x if keeps_zeros else where(x == 0, 0, x))


def _sort_rows(keys: Array, descending: bool, gives_places: bool) -> Array:
    """The places are in the whole array."""
    settings, flat = {"descending": descending}, flatten(keys)
    if keys.size in (0, keys.shape[-1]):
        result = run("sort.argsort" if gives_places else "sort.radix", settings, keys=flat)[0]
    else:
        places = {"values": count_up(flat.shape, keys._elements.device)} if gives_places else {}
        result = run("sort.segmented", settings, keys=flat, offsets=find_row_offsets(keys),
                     **places)[gives_places]
    return reshape(result, keys.shape)


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    rows = moveaxis(x, axis, -1)
    keys = _to_keys(rows) if rows.dtype.kind != "f" else rows
    # Only these two are not in the order of their bits.
    if rows.dtype.kind == "f" and any_of(isnan(rows) | ((rows == 0) & signbit(rows))):
        # A sort of indices keeps zeros of either sign in their order.
        if stable:
            return moveaxis(gather(rows, _sort_rows(_to_keys(rows), descending, True)), -1, axis)
        keys = _to_keys(rows, keeps_zeros=True)
    keys = _sort_rows(keys, descending, gives_places=False)
    return moveaxis(astype(keys, rows.dtype), -1, axis)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False,
            stable: bool = True) -> Array:
    rows = moveaxis(x, axis, -1)
    places = _sort_rows(_to_keys(rows), descending, gives_places=True)
    if rows.size > rows.shape[-1]:
        places = places % rows.shape[-1]
    return moveaxis(astype(places, _dtypes.int64), -1, axis)


def searchsorted(x1: Array, x2: Operand, /, *, side: str = "left",
                 sorter: Array | None = None) -> Array:
    if side not in ("left", "right") or x1.ndim != 1:
        raise ValueError("a search needs an array of one axis, and the side 'left' or 'right'")
    queries = unify(x2, fill((), 0, x1.dtype, x1._elements.device))[0]
    keys = astype(x1 if sorter is None else x1[sorter], queries.dtype)
    [indices] = run("search.sorted", {"right": side == "right", "check_order": False},
                    keys=_to_keys(keys), queries=flatten(_to_keys(queries)))
    return reshape(astype(indices, _dtypes.int64), queries.shape)


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    if axis is None:
        x, axis = flatten(x), 0
    axis = get_axis(axis, x.ndim)
    before, size, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1:]
    if isinstance(repeats, int):
        spread = broadcast_to(reshape(x, (*before, size, 1, *after)),
                              (*before, size, repeats, *after))
        return reshape(spread, (*before, size * repeats, *after))
    counts = broadcast_to(asarray(repeats, dtype=_dtypes.int64, device=x.device), (size,))
    if any_of(counts < 0):
        raise ValueError("an element cannot be repeated a negative number of times")
    places = count_up((int(sum(counts)),), x._elements.device)
    return along(x, axis, searchsorted(cumulative_sum(counts), places, side="right"))


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def _flag_starts(ordered: Array) -> Array:
    """Whether each element differs from the one before it. Each NaN does."""
    places = count_up(ordered.shape, ordered._elements.device)
    return (places == 0) | (ordered != gather(ordered, places - 1))


def _count_runs(starts: Array, end: int) -> Array:
    last = fill((1,), end, starts.dtype, starts._elements.device)
    return astype(diff(starts, append=last), _dtypes.int64)


def unique_all(x: Array, /) -> UniqueAll:
    order = _sort_rows(_to_keys(flatten(x)), descending=False, gives_places=True)
    flags = _flag_starts(gather(x, order))
    starts = find_nonzero(flags)
    firsts = gather(order, starts)
    [inverse] = run("data.scatter", values=cumulative_sum(flags, dtype=_dtypes.uint32) - 1,
                    indices=order, count=fill((), x.size, _dtypes.uint32, x._elements.device))
    return UniqueAll(gather(x, firsts), astype(firsts, _dtypes.int64),
                     reshape(astype(inverse, _dtypes.int64), x.shape), _count_runs(starts, x.size))


def unique_inverse(x: Array, /) -> UniqueInverse:
    values, _, inverse, _ = unique_all(x)
    return UniqueInverse(values, inverse)


def unique_counts(x: Array, /) -> UniqueCounts:
    ordered = sort(flatten(x), stable=False)
    starts = find_nonzero(_flag_starts(ordered))
    return UniqueCounts(gather(ordered, starts), _count_runs(starts, x.size))


def unique_values(x: Array, /) -> Array:
    return unique_counts(x).values


def reduce_by_key(keys: Array, values: Array, /) -> tuple[Array, Array]:
    """The key and the sum of each run of equal keys. To group by key, sort first."""
    if keys.ndim != 1 or keys.shape != values.shape:
        raise ValueError(f"the keys are of shape {keys.shape} and the values {values.shape}; "
                         "both must be one list of one length")
    terms = astype(values, _dtypes.int8) if values.dtype.kind == "b" else values
    each, sums = run("reduce.sum_by_key", {"widen": True, "checked": False}, keys=_to_keys(keys),
                     values=terms)
    return astype(each, keys.dtype), astype(sums, _dtypes.widen(values.dtype))


def top_k(x: Array, k: int, /, *, largest: bool = True) -> tuple[Array, Array]:
    """The `k` largest or smallest along the last axis, best first, and their indices."""
    if not x.ndim or not 0 <= k <= x.shape[-1]:
        raise ValueError(f"an array of shape {x.shape} has no top {k}")
    if x.ndim == 1:
        places = run("sort.top_k", {"smallest": not largest}, keys=_to_keys(x),
                     k=fill((), k, _dtypes.uint32, x._elements.device))[1]
    else:
        places = _sort_rows(_to_keys(x), descending=largest, gives_places=True)[..., :k]
    return gather(x, places), astype(places % x.shape[-1], _dtypes.int64)


def histogram(x: Array, /, bins: Any = 10,
              range: tuple[float, float] | None = None) -> tuple[Array, Array]:
    """Gives the counts and the edges, as NumPy's does. `bins` is a number, or the edges."""
    x = flatten(x)
    if isinstance(bins, int):
        low, high = range or ((float(min(x)), float(max(x))) if x.size else (0.0, 1.0))
        if bins < 1 or not -math.inf < low <= high < math.inf:
            raise ValueError(f"there are no {bins} bins from {low} to {high}")
        margin = 0.5 * (low == high)
        bins = linspace(low - margin, high + margin, bins + 1, device=x.device,
                        dtype=x.dtype if x.dtype.kind == "f" else None)
    edges = asarray(bins, device=x.device)
    dtype = _dtypes.result_type(x, edges)
    counts = ops.stats.histogram(astype(x, dtype), edges=astype(edges, dtype))
    return astype(counts, _dtypes.int64), edges
