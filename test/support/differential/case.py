"""One random program, in a form that lets many share a module and so a process."""
from dataclasses import dataclass, field


@dataclass
class Case:
    """Every name in it must be its own: `name` makes such names."""

    seed: int
    # Kernels and helpers.
    symbols: list = field(default_factory=list)
    # The program's parameters: each name's type, and its value as vyre-run takes it.
    inputs: dict = field(default_factory=dict)
    # Lines of the program, which define a buffer for each of `outputs`.
    body: list = field(default_factory=list)
    # Each name's type.
    outputs: dict = field(default_factory=dict)

    def name(self, stem):
        return f"{stem}_{self.seed}"

    def add_input(self, stem, type, value):
        self.inputs[self.name(stem)] = type, value
        return "%" + self.name(stem)


def make_module(cases):
    parameters = ", ".join(f"%{name}: {type}" for case in cases
                           for name, (type, _) in case.inputs.items())
    outputs = {name: type for case in cases for name, type in case.outputs.items()}
    results = ", ".join(f"{name}: {type}" for name, type in outputs.items())
    return "\n".join([
        *(symbol for case in cases for symbol in case.symbols),
        f"vyre.program @test({parameters})\n    -> ({results}) {{",
        *("  " + line for case in cases for line in case.body),
        f"  vyre.return %{', %'.join(outputs)} : {', '.join(outputs.values())}\n}}\n"])


def get_arguments(cases):
    return [word for case in cases for name, (type, value) in case.inputs.items()
            for word in ("--input" if type.startswith("!") else "--param", f"{name}={value}")]
