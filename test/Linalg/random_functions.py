# RUN: %python %s
"""Random functions on tensors give what mlir-runner does."""
import os
import sys

from harness import expect
from random_linalg import Function
from tensors import run, run_on_cpu

first = int(sys.argv[1]) if sys.argv[1:] else 0
for seed in range(first, first + int(os.environ.get("VYRE_TEST_PROGRAMS", 8))):
    print(f"seed {seed}", flush=True)
    # Upstream's lowering crashes on some reshapes of dynamic sizes.
    f, static = Function(seed), Function(seed, may_be_dynamic=False)
    wanted = run_on_cpu(static.source, static.arguments, static.argument_types, static.result_types)
    got = run(f.source, f.arguments, len(wanted))
    for position, (mine, theirs) in enumerate(zip(got, wanted)):
        expect(f"seed {seed}, the shape of result {position}", mine[0], theirs[0])
        expect(f"seed {seed}, result {position}", mine[1], theirs[1])
