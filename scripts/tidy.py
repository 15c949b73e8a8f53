#!/usr/bin/env python3
"""Runs clang-tidy on sources in parallel, and shows only what it finds."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# GCC's precompiled headers mean nothing to clang-tidy. Clang's it can use.
GCC_PRECOMPILED_HEADER = re.compile(r"-Winvalid-pch -include \S+")


def tidy(database: str, source: Path) -> bool:
    command = ["clang-tidy-22", "--quiet", "-p", database, str(source)]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode:
        print(run.stdout, flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a finished build")
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()

    # One command for each file, even if several targets compile it.
    entries = json.loads((args.build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry for entry in entries}
    for entry in entries:
        entry["command"] = GCC_PRECOMPILED_HEADER.sub("", entry["command"])

    sources = [source for source in args.sources if source.resolve() in commands]
    for source in sorted(set(args.sources) - set(sources)):
        print(f"{source} is not part of this build, so it is not checked")
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        return int(not all(list(pool.map(lambda source: tidy(database, source), sources))))


if __name__ == "__main__":
    sys.exit(main())
