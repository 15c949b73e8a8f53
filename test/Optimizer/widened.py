# RUN: %python %s
"""A widened kernel acts for just the invocations of its grid, each with its own ids."""
import subprocess

from harness import expect, pack, run, unpack

SOURCE = """
!out = !vyre.buffer<i32, read_write>
vyre.kernel @test(%bytes: !vyre.buffer<i8>, %out: !out, %limit: i32) workgroup_size(24) {
  %sixteen = arith.constant 16 : i32
  %i = vyre.global_id x
  %later = arith.addi %i, %sixteen : i32
  %byte = vyre.load %bytes[%later] : !vyre.buffer<i8>
  %word = arith.extui %byte : i8 to i32
  %below = arith.cmpi ult, %i, %limit : i32
  vyre.if %below {
    %local = vyre.local_id x
    %sum = arith.addi %word, %local : i32
    vyre.store %sum, %out[%i] : !out
  } else {
    %size = vyre.workgroup_size x
    %group = vyre.workgroup_id x
    %first = arith.muli %size, %group : i32
    vyre.store %first, %out[%i] : !out
  }
}"""
assert "widened_by" in subprocess.check_output(["vyre-opt", "--vyre-to-gpu"], input=SOURCE,
                                               text=True)
data = bytes(range(1, 220))
for groups, count in (13, 500), (21, 499):
    got = run(SOURCE, ["out"], {"bytes": pack("i8", data)}, {"out": count}, {"limit": 261},
              flags=["--grid", groups])
    expect(f"{groups} workgroups", unpack("i32", got["out"]),
           [0 if i >= 24 * groups else i // 24 * 24 if i >= 261
            else sum(data[i + 16:i + 17]) + i % 24 for i in range(count)])
