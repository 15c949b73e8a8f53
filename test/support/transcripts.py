"""The commands that a page of the manual shows."""
import re


def find_steps(page):
    """Each command of the `console` blocks, and what the page says that it prints."""
    return [step for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL)
            for step in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M)]
