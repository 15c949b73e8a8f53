"""Usage: compare.py FOLDER

Fails unless FOLDER/y.npy is within a thousandth of the largest value of FOLDER/expected.npy.
"""
import sys
from pathlib import Path

import numpy

if len(sys.argv) != 2:
    sys.exit(__doc__)
got, expected = (numpy.load(Path(sys.argv[1], name)) for name in ("y.npy", "expected.npy"))
if got.shape != expected.shape:
    sys.exit(f"the shape is {got.shape}, not {expected.shape}")
error = numpy.abs(got - expected).max() / numpy.abs(expected).max()
print(f"{sys.argv[1]}: the worst error is {error:.1e} of the largest value")
sys.exit(0 if error <= 1e-3 else 1)
