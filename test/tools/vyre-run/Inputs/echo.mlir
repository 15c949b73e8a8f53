// Kernels that leave their buffer as it is, so that a run shows how vyre-run
// reads and writes each type.

vyre.kernel @i1(%x: !vyre.buffer<i1, read_write>) workgroup_size(1) {}
vyre.kernel @i8(%x: !vyre.buffer<i8, read_write>) workgroup_size(1) {}
vyre.kernel @i32(%x: !vyre.buffer<i32, read_write>) workgroup_size(1) {}
vyre.kernel @i64(%x: !vyre.buffer<i64, read_write>) workgroup_size(1) {}
vyre.kernel @f32(%x: !vyre.buffer<f32, read_write>) workgroup_size(1) {}
vyre.kernel @vector(%x: !vyre.buffer<vector<3xf32>, read_write>) workgroup_size(1) {}
vyre.kernel @struct(%x: !vyre.buffer<!vyre.struct<tag: i8, value: f32>, read_write>)
    workgroup_size(1) {}
vyre.kernel @two(%x: !vyre.buffer<i8, read_write>, %y: !vyre.buffer<i8, read_write>)
    workgroup_size(1) {}
