// Counts each value, with one invocation for each element.
//
//   vyre-run examples/histogram.mlir --grid 1 --input values=1,2,2,3 --size bins=4
//
// Without the guard, the 252 invocations past the end would each load a 0 and
// count it.
vyre.kernel @histogram(%values: !vyre.buffer<i32>,
                       %bins: !vyre.buffer<i32, read_write>) workgroup_size(256) {
  %i = vyre.global_id x
  %n = vyre.length %values : !vyre.buffer<i32>
  %has_value = arith.cmpi ult, %i, %n : i32
  vyre.if %has_value {
    %one = arith.constant 1 : i32
    %x = vyre.load %values[%i] : !vyre.buffer<i32>
    %old = vyre.atomic add %bins[%x], %one : !vyre.buffer<i32, read_write>
  }
}
