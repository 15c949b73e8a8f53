"""The commands and files that a page of the manual shows."""
import re
from pathlib import Path


def find_steps(page):
    """Each command of the `console` blocks, and what the page says that it prints."""
    return [step for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL)
            for step in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)]


def save_sources(page, folder):
    """Writes each `mlir` block that starts with a file's name in a comment."""
    for source, name in re.findall(r"```mlir\n(// (\S+)\n.*?)```", page, re.DOTALL):
        Path(folder, name).write_text(source)
