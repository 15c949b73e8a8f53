# RUN: python3 %s
"""Branches and calls that would overflow the stack, or the memory, are refused."""
import subprocess


def refuse(helpers, body, message):
    source = f"""gpu.module @kernels {{ {helpers}
        gpu.func @kernel(%c: i1) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
          {body}
          gpu.return
        }} }}"""
    done = subprocess.run(["vyre-translate", "--vyre-to-spirv"], input=source, text=True,
                          capture_output=True)
    assert done.returncode == 1 and message in done.stderr, done.stderr[:1000]


def chain(count, write_body):
    """Helpers that each call the next."""
    helpers = [f"func.func @f{i}(%c: i1) {{ {write_body(f'func.call @f{i + 1}(%c) : (i1) -> ()')}\n"
               "return }\n" for i in range(count)]
    return "".join(helpers) + f"func.func @f{count}(%c: i1) {{ gpu.barrier\nreturn }}"


call = "func.call @f0(%c) : (i1) -> ()"
refuse(chain(64, lambda inner: inner), call, "the call depth is 65")
refuse(chain(60, lambda inner: "scf.if %c {\n" * 200 + inner + "}" * 200), call, "nesting depth")
refuse(chain(40, lambda inner: f"{inner}\n{inner}"), call, "ops after inlining")
exits = "".join(f"cf.cond_br %c, ^end, ^b{i}\n^b{i}: gpu.barrier\n" for i in range(1000))
refuse("", exits + "cf.br ^end\n^end:", "nesting depth")
