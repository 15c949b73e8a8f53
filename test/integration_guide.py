# UNSUPPORTED: sanitizers
# RUN: python3 %s %docs/integration.md %build
"""Runs the page's commands in one shell, away from the checkout. In its output `...` is any text.

The tools come from the package that the first command installs.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from transcripts import find_steps

page, build = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
steps = find_steps(page)
assert len(steps) >= 20

END = "--- end of step ---\n"
script = "set -eo pipefail\nexec 2>&1\n" + "".join(
    f"{command}\ntest $? = 0\nprintf -- '{END}'\n" for command, _ in steps)
path = [folder for folder in os.environ["PATH"].split(":") if Path(folder) != build / "bin"]
with tempfile.TemporaryDirectory() as home:
    Path(home, "build").symlink_to(build)
    environment = {**os.environ, "HOME": home, "PATH": ":".join(path)}
    done = subprocess.run(["bash", "-c", script], cwd=home, env=environment, text=True,
                          stdout=subprocess.PIPE)

*finished, rest = done.stdout.split(END)
for (command, shown), printed in zip(steps, finished):
    pattern = ".*".join(map(re.escape, shown.split("...")))
    assert re.fullmatch(pattern, re.sub(r" +\n", "\n", printed)), f"$ {command}\n{printed}"
assert done.returncode == 0, f"$ {steps[len(finished)][0]}\n{rest}"
