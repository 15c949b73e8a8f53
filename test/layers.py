# RUN: python3 %s %docs/..
"""Each folder includes only the folders below it, in the order that docs/architecture.md gives."""
import re
import sys
from pathlib import Path

root = Path(sys.argv[1]).resolve()
table = (root / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
order = [folder for row in table.splitlines() if row.startswith("| ")
         for folder in re.findall(r"`([\w/]+)`", row.split("|")[2])]

# The docs fix these headers' names, which do not say where their code is.
HOMES = {"include/vyre/Blocks": "stdlib", "include/vyre/Stdlib.h": "stdlib",
         "include/vyre/Registration.h": "lib/Registration", "include/vyre-c": "lib/CAPI",
         "include/vyre/Arrays.h": "lib/Arrays",
         "include/vyre/Pipelines/Compiler.h": "lib/Engine"}


def find_layer(path):
    name = path.relative_to(root).as_posix()
    name = next((home for start, home in HOMES.items() if name.startswith(start)),
                name.replace("include/vyre/", "lib/", 1) if name.startswith("include") else name)
    layers = [folder for folder in order if f"{name}/".startswith(f"{folder}/")]
    assert layers, f"docs/architecture.md has no layer for {name}"
    return max(layers, key=len)


edges = {}
for top in "include", "lib", "python", "runtime", "stdlib", "tools":
    for path in (root / top).rglob("*"):
        if path.suffix not in (".h", ".cpp", ".td"):
            continue
        for name in re.findall(r'^#? *include ["<]([^">]+)[">]', path.read_text(), re.MULTILINE):
            assert top != "runtime" or not name.startswith(("llvm/", "mlir/")), f"{path}: {name}"
            places = [path.parent, root / "include", root / "runtime/include",
                      root / "runtime/schema"]
            header = next((place / name for place in places if (place / name).exists()), None)
            if header:
                edges[find_layer(path), find_layer(header.resolve())] = f"{path} includes {name}"

assert {user for user, _ in edges} == set(order), "a layer has no code"
for (user, used), where in edges.items():
    assert order.index(user) <= order.index(used), f"{where}, from a layer above"
    assert used != "stdlib" or user in ("stdlib", "lib/Registration"), f"{where}, from the library"
    is_compiler = order.index("stdlib") <= order.index(user) < order.index("runtime")
    assert used != "runtime" or not is_compiler, f"{where}, from the runtime"
