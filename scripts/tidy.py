#!/usr/bin/env python3
"""Runs clang-tidy on sources in parallel, and shows only what it finds.

Walking MLIR's headers is nearly all the cost of a file, so a folder's files are
first checked as one. If that fails, for a finding or because two of them define
the same name, each is checked alone, and only that result counts.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
# GCC's precompiled headers mean nothing to clang-tidy. Clang's it can use.
GCC_PRECOMPILED_HEADER = re.compile(r"-Winvalid-pch -include \S+")
USING_DECLARATION = re.compile(r"^using [\w:]+::(\w+);", re.MULTILINE)


@dataclass(frozen=True)
class Command:
    directory: str
    flags: tuple[str, ...]

    def run(self, source: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["clang-tidy-22", "--quiet", f"--config-file={CONFIG}", str(source), "--", *self.flags],
            cwd=self.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def list_sources(unit: Path) -> list[Path]:
    """A unity build's unit is a list of includes."""
    if unit.parent.name != "Unity":
        return [unit.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', unit.read_text())]


def read_commands(build: Path) -> dict[Path, Command]:
    """One command for each file, even if several targets compile it."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(GCC_PRECOMPILED_HEADER.sub("", entry["command"]))
        for source in list_sources(Path(entry["file"])):
            flags = (*words[1:words.index("-o")], "-iquote", str(source.parent))
            commands[source] = Command(entry["directory"], flags)
    return commands


def choose_batch(source: Path) -> Path | bool:
    """Files with one command are joined if they give the same value."""
    code = re.sub(r'//.*|".*?"', "", source.read_text())
    # A later file's use of the name would hide that the declaration is unused.
    declared = USING_DECLARATION.findall(code)
    if not all(re.search(rf"(?<![\w:.]){name}\b", code) for name in declared):
        return source
    # LLVM's namespace and MLIR's both have a Type and a Value.
    return "using namespace llvm;" in code


def tidy_alone(command: Command, source: Path) -> bool:
    run = command.run(source)
    if run.returncode:
        print(run.stdout, flush=True)
    return run.returncode == 0


def tidy(command: Command, sources: list[Path]) -> bool:
    if len(sources) > 1:
        with tempfile.NamedTemporaryFile(suffix=sources[0].suffix) as joined:
            joined.write(b"\n".join(source.read_bytes() for source in sources))
            joined.flush()
            if command.run(Path(joined.name)).returncode == 0:
                return True
    return all([tidy_alone(command, source) for source in sources])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a finished build")
    parser.add_argument("sources", type=Path, nargs="+")
    args = parser.parse_args()

    commands = read_commands(args.build)
    batches: dict[tuple[Command, Path | bool], list[Path]] = defaultdict(list)
    for source in (path.resolve() for path in args.sources):
        if source in commands:
            batches[commands[source], choose_batch(source)].append(source)
        else:
            print(f"{source} is not part of this build, so it is not checked")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [pool.submit(tidy, command, sources) for (command, _), sources in batches.items()]
        return int(not all([result.result() for result in results]))


if __name__ == "__main__":
    sys.exit(main())
