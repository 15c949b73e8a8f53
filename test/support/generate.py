"""Prints a module of a given shape and size: generate.py SHAPE NUMBER..."""
import sys


def kernel(body):
    return f"vyre.kernel @k(%c: i1) workgroup_size(1) {{\n{body}}}\n"


def helper(name, body):
    return f"vyre.func @{name}(%c: i1) {{\n{body}}}\n"


def call(name):
    return f"vyre.call @{name}(%c) : (i1) -> ()\n"


def nest(depth, body="vyre.barrier\n"):
    return "vyre.if %c {\n" * depth + body + "}\n" * depth


def nesting(depth):
    return kernel(nest(depth))


def nesting_across_a_call(outer, inner):
    return helper("f", nest(inner)) + kernel(nest(outer, call("f")))


def chain(depth):
    return [helper(f"f{n}", call(f"f{n + 1}") if n < depth else "vyre.barrier\n")
            for n in range(1, depth + 1)]


def callers_first(depth):
    return kernel(call("f1")) + "".join(chain(depth))


def callees_first(depth):
    return "".join(reversed(chain(depth))) + kernel(call("f1"))


def inlined_ops(count):
    """A function's return counts as an op, and a call does not."""
    thousands, rest = divmod(count - 1, 1000)
    return (helper("thousand", "vyre.barrier\n" * 999)
            + kernel(call("thousand") * thousands + "vyre.barrier\n" * rest))


def doublings(count):
    helpers = [helper(f"f{n + 1}", call(f"f{n}") * 2) for n in range(count)]
    return helper("f0", "") + "".join(helpers) + kernel(call(f"f{count}"))


def comparisons(depth):
    """Each `>=` looks like the end of a bracket."""
    level = "vyre.if %c {\nvyre.barrier {a = affine_set<(d0): (d0 >= 0, d0 <= 9)>}\n"
    return kernel(level * depth + "}\n" * depth)


def negations(count):
    return kernel(f"vyre.barrier {{a = affine_map<(d0) -> ({'- ' * count}d0)>}}\n")


def aliases(count, sigil, first, step):
    return f"{sigil}a0 = {first}\n" + "".join(
        f"{sigil}a{n + 1} = {step.replace('_', f'{sigil}a{n}')}\n" for n in range(count))


def attributes(depth):
    return aliases(depth, "#", "1", "[_]") + kernel(f"vyre.barrier {{a = #a{depth}}}\n")


def structs(depth):
    return aliases(depth, "!", "i32", "!vyre.struct<a: _>") + kernel("")


def doubled_types(count):
    return aliases(count, "!", "i32", "tuple<_, _>") + kernel("").replace("i1", f"!a{count}")


def modules(depth):
    return "module {\n" * depth + "}\n" * depth


def exits(count):
    return kernel("vyre.if %c { vyre.return }\nvyre.barrier\n" * count)


print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
