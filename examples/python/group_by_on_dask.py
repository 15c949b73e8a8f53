"""Usage: group_by_on_dask.py [SCHEDULER]

Sums prices by key, over partitions on a Dask cluster's workers. With no scheduler's address it
starts a cluster on this machine.
"""
import sys
from typing import Any

import numpy
from distributed import Client

import vyre

Groups = tuple[vyre.Array, vyre.Array]


def read_partition(number: int) -> Any:
    generator = numpy.random.default_rng(number)
    return generator.integers(0, 1000, 100_000), generator.integers(0, 10**9, 100_000)


def group(keys: vyre.Array, values: vyre.Array) -> Groups:
    order = vyre.argsort(keys)
    return vyre.reduce_by_key(vyre.take(keys, order), vyre.take(values, order))


def group_partition(number: int) -> Groups:
    return group(*map(vyre.asarray, read_partition(number)))


def merge(parts: list[Groups]) -> Groups:
    return group(*map(vyre.concat, zip(*parts)))


if __name__ == "__main__":
    partitions = range(4)
    with (Client(sys.argv[1]) if sys.argv[1:] else
          Client(n_workers=2, threads_per_worker=1, dashboard_address=None)) as client:
        keys, sums = client.submit(merge, client.map(group_partition, partitions)).result()

    expected = numpy.zeros(1000, numpy.int64)
    for number in partitions:
        numpy.add.at(expected, *read_partition(number))
    numpy.testing.assert_array_equal(sums, expected[numpy.asarray(keys)])
    print(f"{len(keys)} groups, as NumPy finds them")
