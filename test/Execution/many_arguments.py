# RUN: %python %s
"""Kernels with more buffers and scalars than their target has bindings and push constants."""
import random

from harness import expect, has_feature, pack, run, unpack

rng = random.Random(2)
TYPES = ["i8", "i16", "i32", "i64"]
LENGTHS = [0, 1, 3, 4, 5, 15, 16, 17, 40]
INVOCATIONS = 41


def resize(name, value, source, target):
    if source == target:
        return f"%{name} = arith.addi {value}, %zero : i64"
    return f"%{name} = arith.{'extui' if target == 'i64' else 'trunci'} {value} " \
           f": {source} to {target}"


def check(limits, num_read, num_uniform, num_written, num_scalars):
    """Each invocation hashes all that it can read, and adds that to each output."""
    accesses = [""] * num_read + [", uniform"] * num_uniform + [", read_write"] * num_written
    accesses += [None] * num_scalars
    rng.shuffle(accesses)
    parameters, reads, writes, inputs, params, outputs = [], [], [], {}, {}, {}
    hashes = [0] * INVOCATIONS
    for n, access in enumerate(accesses):
        type = rng.choice(TYPES)
        values = [rng.getrandbits(int(type[1:])) for _ in range(rng.choice(LENGTHS))]
        if access is None:
            params[f"p{n}"] = rng.getrandbits(int(type[1:]))
            values = [params[f"p{n}"]] * INVOCATIONS
            parameters.append(f"%p{n}: {type}")
            reads.append(resize(f"w{n}", f"%p{n}", type, "i64"))
        else:
            buffer = f"!vyre.buffer<{type}{access}>"
            inputs[f"p{n}"] = pack(type, values)
            parameters.append(f"%p{n}: {buffer}")
            reads += [f"%x{n} = vyre.load %p{n}[%i] : {buffer}",
                      resize(f"w{n}", f"%x{n}", type, "i64")]
        reads += [f"%m{n} = arith.muli %h{n}, %factor : i64",
                  f"%h{n + 1} = arith.addi %m{n}, %w{n} : i64"]
        hashes = [h * 31 + x for h, x in zip(hashes, values + [0] * INVOCATIONS)]
        if access == ", read_write":
            outputs[f"p{n}"] = type, values
            writes += [resize(f"n{n}", f"%h{len(accesses)}", "i64", type),
                       f"%s{n} = arith.addi %x{n}, %n{n} : {type}",
                       f"vyre.store %s{n}, %p{n}[%i] : {buffer}"]
    body = "\n".join(reads + writes)
    # The loop brings the fault flag, and the assertion the log.
    source = f"""
        vyre.kernel @k({', '.join(parameters)}, %count: !vyre.buffer<i32, read_write>, %trips: i32)
            workgroup_size(1) {{
          %i = vyre.global_id x
          %zero = arith.constant 0 : i64
          %h0 = arith.constant 0 : i64
          %factor = arith.constant 31 : i64
          {body}
          %c0 = arith.constant 0 : i32
          %c1 = arith.constant 1 : i32
          %is_positive = arith.cmpi ne, %trips, %c0 : i32
          cf.assert %is_positive, "no trips"
          scf.for %trip = %c0 to %trips step %c1 : i32 {{
            %old = vyre.atomic add %count[%c1], %trip : !vyre.buffer<i32, read_write>
          }}
        }}"""
    target = "portable+check_loops" + "+int8+int16+int64" * has_feature("native") + limits
    got = run(source, [*outputs, "count"], {**inputs, "count": pack("i32", [7, 8])},
              params={**params, "trips": 3}, flags=["--grid", INVOCATIONS, "--target", target])
    expect(f"{target}: count", unpack("i32", got["count"]), [7, 8 + 3 * INVOCATIONS])
    for name, (type, values) in outputs.items():
        expect(f"{target}: {name}", unpack(type, got[name]),
               [(x + h) % (1 << int(type[1:])) for x, h in zip(values, hashes)])


check("", 4, 0, 1, 0)
check("", 5, 0, 1, 0)
check("", 0, 0, 12, 0)
check("", 1, 13, 1, 0)
check("", 1, 0, 1, 30)
check("", 20, 12, 10, 60)
check("+max_storage_buffers=3+max_uniform_buffers=1+max_push_constant_bytes=24", 2, 2, 2, 2)

# One dispatch after another reuses the pool and the spill.
BUFFERS = range(9)
WORDS, OUT = "!vyre.buffer<i32>", "!vyre.buffer<i32, read_write>"
got = run(f"""
    vyre.kernel private @rotate({', '.join(f'%b{n}: {OUT}' for n in BUFFERS)}, %trip: i32)
        workgroup_size(8) {{
      %i = vyre.global_id x
      {' '.join(f'%x{n} = vyre.load %b{n}[%i] : {OUT}' for n in BUFFERS)}
      {' '.join(f'%y{n} = arith.addi %x{n}, %trip : i32' for n in BUFFERS)}
      {' '.join(f'vyre.store %y{n}, %b{(n + 1) % 9}[%i] : {OUT}' for n in BUFFERS)}
    }}
    vyre.program @p({', '.join(f'%in{n}: {WORDS}' for n in BUFFERS)})
        -> ({', '.join(f'out{n}: {WORDS}' for n in BUFFERS)}) {{
      %one = arith.constant 1 : i64
      {' '.join(f'%t{t} = arith.constant {t + 1} : i32' for t in range(2))}
      %a:9 = vyre.dispatch @rotate[%one]({', '.join(f'inout %in{n}' for n in BUFFERS)}, %t0)
          : {f'{WORDS}, ' * 9} i32
      %b:9 = vyre.dispatch @rotate[%one]({', '.join(f'inout %a#{n}' for n in BUFFERS)}, %t1)
          : {f'{WORDS}, ' * 9} i32
      vyre.return {', '.join(f'%b#{n}' for n in BUFFERS)} : {', '.join([WORDS] * 9)}
    }}""", [f"out{n}" for n in BUFFERS],
          {f"in{n}": pack("i32", range(10 * n, 10 * n + 5)) for n in BUFFERS},
          flags=["--target", "portable+max_push_constant_bytes=32"])
for n in BUFFERS:
    first = 10 * ((n - 2) % 9) + 3
    expect(f"out{n}", unpack("i32", got[f"out{n}"]), list(range(first, first + 5)))
