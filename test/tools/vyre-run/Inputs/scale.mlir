vyre.kernel @scale(%values: !vyre.buffer<i32>, %factor: i32,
                   %out: !vyre.buffer<i32, read_write>) workgroup_size(2) {
  %i = vyre.global_id x
  %value = vyre.load %values[%i] : !vyre.buffer<i32>
  %product = arith.muli %value, %factor : i32
  vyre.store %product, %out[%i] : !vyre.buffer<i32, read_write>
}
