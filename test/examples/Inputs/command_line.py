"""Prints the arguments of the vyre-run command in an example's comment."""
import re
import sys
from pathlib import Path

example = Path(sys.argv[1])
text = example.read_text().replace("\\\n//", "")
arguments = re.search(rf"^// +vyre-run examples/{example.name} (.*)", text, re.MULTILINE)[1]
print(f"'{example}'", arguments)
