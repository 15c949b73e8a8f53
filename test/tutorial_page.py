# RUN: python3 %s %docs/tutorial.md
"""The page's commands print what it shows, and the C++ that it quotes is the library's.

In the output, `...` is any text within a line or, on a line of its own, any lines.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from transcripts import find_steps, save_sources


def make_pattern(shown):
    return "".join(r"(?:.*\n)*?" if line.strip() == "..."
                   else ".*".join(map(re.escape, line.split("..."))) + "\n"
                   for line in shown.splitlines())


path = Path(sys.argv[1])
page = path.read_text()

(quoted,) = re.findall(r"```cpp\n(.*?)```", page, re.DOTALL)
assert quoted in (path.parent / "../stdlib/buffer/Movement.cpp").read_text()

steps = find_steps(page)
assert len(steps) >= 7
with tempfile.TemporaryDirectory() as folder:
    save_sources(page, folder)
    for command, shown in steps:
        printed = subprocess.check_output(["bash", "-o", "pipefail", "-c", command],
                                          cwd=folder, text=True)
        assert re.fullmatch(make_pattern(shown) + "\n?", printed), f"$ {command}\n{printed}"
