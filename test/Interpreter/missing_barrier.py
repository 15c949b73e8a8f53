# RUN: python3 %s %t.mlir
"""Library ops are clean as they are, and caught without any one of their barriers."""
import re
import subprocess
import sys
from pathlib import Path

SOURCE = """
!words = !vyre.buffer<i32>
vyre.program @test(%n: i64) -> (sums: !words, sum: !words) {
  %values = vyre.alloc %n : !words
  %sums = vyre.scan.prefix_sum %values : !words
  %sum = vyre.reduce.sum %values : !words
  vyre.return %sums, %sum : !words, !words
}"""
# Either access may come first. If the read does, it finds the element unwritten.
CAUGHT = re.compile(r"\.cpp:\d+:\d+: error: (data race|.*before anything has written it)")


def interpret(lines):
    Path(sys.argv[1]).write_text("\n".join(lines))
    command = ["vyre-run", "--device", "interpreter", sys.argv[1], "--param", "n=20000"]
    return subprocess.run(command, capture_output=True, text=True)


lines = subprocess.run(["vyre-opt", "--vyre-expand-library", "--mlir-print-debuginfo"],
                       input=SOURCE, capture_output=True, text=True, check=True).stdout.splitlines()
assert interpret(lines).returncode == 0
barriers = [number for number, line in enumerate(lines) if "vyre.barrier" in line]
assert len(barriers) >= 4
for number in barriers:
    done = interpret(lines[:number] + lines[number + 1:])
    assert done.returncode == 1 and CAUGHT.search(done.stderr), (lines[number], done.stderr)
