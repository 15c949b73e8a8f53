# RUN: python3 %s %examples/xor.mlir
"""No change to one byte of bytecode crashes or hangs a tool."""
import random
import subprocess
import sys

TOOLS = [["vyre-translate", "--vyre-to-bundle"], ["vyre-opt"],
         ["vyre-run", "-", "--device", "interpreter"]]
sound = subprocess.check_output(["vyre-opt", "--emit-bytecode", sys.argv[1]])
rng = random.Random(1)
num_stopped = 0
for trial in range(150):
    damaged = bytearray(sound)
    # The more zeros end a number's first byte, the longer and larger the number is.
    damaged[rng.randrange(4, len(sound))] = rng.choice([0, 0x10, 0x80, rng.randrange(256)])
    done = subprocess.run(TOOLS[trial % 3], input=damaged, capture_output=True)
    assert done.returncode in (0, 1), (trial, done.returncode, done.stderr[:999])
    assert done.returncode == 0 or b"error: " in done.stderr, (trial, done.stderr[:999])
    num_stopped += b"the bytecode is damaged" in done.stderr
assert num_stopped, "no change upset MLIR's reader, so this test no longer shows anything"
