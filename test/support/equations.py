"""The laws that Laws.td declares, as IR."""
import ast
import itertools
import json
import os
import random
import subprocess
from pathlib import Path

from elementwise import edge_integers

INCLUDE = Path(__file__).parents[2] / "include"


def read_laws():
    """Gives each op with each of its equations."""
    records = json.loads(subprocess.check_output(
        ["llvm-tblgen", "--dump-json", "-I", INCLUDE, "-I", os.environ["MLIR_INCLUDE_DIR"],
         INCLUDE / "vyre/Dialect/VyreOps.td"]))
    owners = records["!instanceof"]["Vyre_BinaryOp"] + records["!instanceof"]["Vyre_Monoid"]
    return [(records[owner]["op"], records[law["def"]]["equation"])
            for owner in owners for law in records[owner]["laws"]]


def get_operands(width):
    """All there are up to 8 bits, and otherwise edges and random ones."""
    rng = random.Random(width)
    if width <= 8:
        return list(range(1 << width))
    return edge_integers(width) + [rng.getrandbits(rng.randint(1, width)) for _ in range(12)]


def get_numbers(width):
    """The constants that an equation may name."""
    return {"0": 0, "1": 1, "-1": (1 << width) - 1, "INT_MIN": 1 << (width - 1),
            "INT_MAX": (1 << (width - 1)) - 1}


class Writer:
    """Writes terms over %x, %y and %z. The constant `n` of get_numbers is %number<n>."""

    def __init__(self, type):
        self.type, self.lines, self.counter = type, [], itertools.count()

    def write(self, op, equation):
        """Gives the names of its two sides."""
        tree = ast.parse(equation, mode="eval").body
        return self.write_term(op, tree.left), self.write_term(op, tree.comparators[0])

    def write_term(self, op, term):
        if not isinstance(term, ast.Call):
            text = ast.unparse(term)
            return f"%{text}" if text in "xyz" else f"%number{list(get_numbers(1)).index(text)}"
        x, y = (self.write_term(op, operand) for operand in term.args)
        name = f"%t{next(self.counter)}"
        self.lines.append(f"{name} = {op if term.func.id == 'op' else 'vyre.' + term.func.id} "
                          f"{x}, {y} : {self.type}")
        return name

    def take(self):
        text, self.lines = "\n".join(self.lines), []
        return text
