# RUN: %python %s
"""Every id in three dimensions, also where the runtime must split the grid."""
import itertools

import harness

OUT = "!vyre.buffer<vector<4xi32>, read_write>"


def check(grid, size):
    queries = "global_id", "local_id", "workgroup_id", "workgroup_size", "num_workgroups"
    ids = "".join(f"%{query}.{axis} = vyre.{query} {axis}\n" for query in queries for axis in "xyz")
    rows = "".join(f"%{query} = vector.from_elements %{query}.x, %{query}.y, %{query}.z, %local "
                   ": vector<4xi32>\n" for query in queries)
    extents = [groups * invocations for groups, invocations in zip(grid, size)]
    source = f"""
    vyre.kernel @test(%out: {OUT}) workgroup_size{size} {{
      {ids}
      %local = vyre.local_index
      {rows}
      %width = arith.constant {extents[0]} : i32
      %height = arith.constant {extents[1]} : i32
      %count = arith.constant {len(queries)} : i32
      %0 = arith.muli %global_id.z, %height : i32
      %1 = arith.addi %0, %global_id.y : i32
      %2 = arith.muli %1, %width : i32
      %3 = arith.addi %2, %global_id.x : i32
      %at = arith.muli %3, %count : i32
      vyre.store {", ".join("%" + query for query in queries)}, %out[%at] : {OUT}
    }}"""
    wanted = []
    for place in itertools.product(*map(range, reversed(extents))):
        groups, local = zip(*map(divmod, place[::-1], size))
        index = (local[2] * size[1] + local[1]) * size[0] + local[0]
        for row in place[::-1], local, groups, size, grid:
            wanted += [*row, index]
    got = harness.run(source, ["out"], sizes={"out": len(wanted) // 4},
                      flags=["--grid", ",".join(map(str, grid))])
    harness.expect(f"{grid} of {size}", harness.unpack("i32", got["out"]), wanted)


check((2, 3, 2), (3, 2, 4))
check((0, 3, 1), (3, 1, 1))
# Devices promise only 65,535 workgroups along each dimension.
for grid in (65540, 1, 1), (1, 65540, 1), (1, 1, 65540):
    check(grid, (1, 1, 1))
