// out[i] = a[i] ^ b[i], with one invocation for each element.
//
//   vyre-run examples/xor.mlir --grid 1 --input a=1,2,3 --input b=3,3,3 --size out=3
//
// An invocation past the end of `out` has no effect, since its one store is
// dropped. Most kernels need a guard for those: see histogram.mlir.
vyre.kernel @xor(%a: !vyre.buffer<i32>, %b: !vyre.buffer<i32>,
                 %out: !vyre.buffer<i32, read_write>) workgroup_size(256) {
  %i = vyre.global_id x
  %x = vyre.load %a[%i] : !vyre.buffer<i32>
  %y = vyre.load %b[%i] : !vyre.buffer<i32>
  %z = arith.xori %x, %y : i32
  vyre.store %z, %out[%i] : !vyre.buffer<i32, read_write>
}
