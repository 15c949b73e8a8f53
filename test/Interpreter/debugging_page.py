# RUN: python3 %s %docs/debugging.md
"""Each command on the page prints just what the page shows."""
import subprocess
import sys
import tempfile
from pathlib import Path

from transcripts import find_steps, save_sources

page = Path(sys.argv[1]).read_text()
steps = find_steps(page)
assert len(steps) >= 4
with tempfile.TemporaryDirectory() as folder:
    save_sources(page, folder)
    for command, shown in steps:
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
        assert (done.returncode, done.stdout + done.stderr) == (1, shown), \
            f"{command}\n{done.stdout}{done.stderr}"
