"""Runs vyre-run as at a shell, in the interpreter, in a folder that ends with the test."""
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

_folder = tempfile.TemporaryDirectory()
os.chdir(_folder.name)


def save(name, contents):
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def _run(command, stdin, status):
    done = subprocess.run(["vyre-run", "--device", "interpreter", *shlex.split(command)],
                          input=stdin, capture_output=True)
    text = (done.stderr if status else done.stdout).decode(errors="replace")
    if done.returncode != status:
        sys.exit(f"{command}: exit {done.returncode}, not {status}\n{done.stdout}\n{done.stderr}")
    return text


def prints(command, wanted, stdin=b""):
    """`wanted` is the first line."""
    if (got := _run(command, stdin, 0).partition("\n")[0]) != wanted:
        sys.exit(f"{command}: printed {got!r}, not {wanted!r}")


def writes(command, output, name="out.npy"):
    _run(f"{command} --output {output}=@{name}", b"", 0)
    return Path(name).read_bytes()


def refuses(command, *phrases, stdin=b""):
    message = _run(command, stdin, 1)
    if not all(phrase in message for phrase in phrases):
        sys.exit(f"{command}: said {message!r}, without all of {phrases}")
