# RUN: python3 %s %docs/..
"""docs/drivers.md has a row for each quirk, with the driver that the code gives it."""
import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
NAMES = {"Lavapipe": "lavapipe", "OldLavapipe": "lavapipe before Mesa 26", "Nvidia": "NVIDIA",
         "WideLavapipe": "lavapipe with 16 lanes", "SwiftShader": "SwiftShader"}
coded = re.findall(r'"(\w+)", +Driver::(\w+)', (root / "runtime/schema/Quirks.h").read_text())
shown = re.findall(r"^\| `(\w+)` \| ([^|]+) \|", (root / "docs/drivers.md").read_text(),
                   re.MULTILINE)
assert coded and shown == [(name, NAMES[driver]) for name, driver in coded], (shown, coded)
