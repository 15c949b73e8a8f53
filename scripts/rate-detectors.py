#!/usr/bin/env python3
"""Usage: rate-detectors.py FILE...

Prints, for each file, how many of its lines each detector matches. Empty lines are not counted.
`vyre-run` must be on the PATH.
"""
import array
import bisect
import collections
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

if len(sys.argv) < 2:
    sys.exit(__doc__)
COMMAND = ["vyre-run", "--op", "detect.all"]
description = subprocess.check_output([*COMMAND, "--help"], text=True)
names = {int(number): name for number, name in re.findall(r"\| (\d+) \| `(\w+)`", description)}

for path in sys.argv[1:]:
    lines = [line + b"\n" for line in Path(path).read_bytes().splitlines() if line]
    bounds = list(itertools.accumulate(map(len, lines)))
    with tempfile.TemporaryDirectory() as folder:
        outputs = {name: Path(folder, name) for name in ("starts", "ends", "ids")}
        subprocess.run([*COMMAND, *(f"--output={name}=@{file}" for name, file in outputs.items())],
                       input=b"".join(lines), check=True)
        columns = [array.array("I", file.read_bytes()) for file in outputs.values()]
    # A match that runs on into the next line belongs to neither.
    hits = {(number, line) for start, end, number in zip(*columns)
            if (line := bisect.bisect(bounds, start)) == bisect.bisect(bounds, end - 1)}
    print(f"{path}: {len(lines)} lines")
    for number, count in sorted(collections.Counter(number for number, _ in hits).items()):
        print(f"  {names[number]:20} {count:7} {count / len(lines):7.2%}")
