// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.kernel @short_state(%x: f32) workgroup_size(64) {
  %items = vyre.array uninit : !vyre.array<8 x f32, workgroup>
  %state = vyre.array : !vyre.array<1 x i32, workgroup>
  %legal = vyre.workgroup.stack.push %items, %state, %x
      : !vyre.array<8 x f32, workgroup>, !vyre.array<1 x i32, workgroup>
  // expected-error @+1 {{must be a workgroup array or a read_write buffer of 2 or more i32}}
  %ok = vyre.workgroup.queue_fifo.push %items, %state, %x
      : !vyre.array<8 x f32, workgroup>, !vyre.array<1 x i32, workgroup>
}

// -----

vyre.kernel @read_only(%in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>, %a: i32)
    workgroup_size(64) {
  %legal = vyre.workgroup.union_find.find %out, %a : !vyre.buffer<i32, read_write>
  // expected-error @+1 {{must be a workgroup array or a read_write buffer}}
  %root = vyre.workgroup.union_find.find %in, %a : !vyre.buffer<i32>
}
