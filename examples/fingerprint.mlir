// The XXH64 of what some base64url text decodes to.
//
//   vyre-run examples/fingerprint.mlir --input text=89,87,74,106
//
// Both ops run in one submission. The decoded bytes never leave the device, and
// nor does their length, which only the decoder's last kernel knows.
vyre.program @fingerprint(%text: !vyre.buffer<i8>)
    -> (hash: !vyre.buffer<i64>, status: !vyre.buffer<i32>) {
  %bytes, %status = vyre.decode.base64url %text {skip_whitespace}
  %hash = vyre.hash.xxhash64 %bytes
  vyre.return %hash, %status : !vyre.buffer<i64>, !vyre.buffer<i32>
}
