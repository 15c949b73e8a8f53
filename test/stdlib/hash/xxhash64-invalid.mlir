// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.program @data_of_words(%words: !vyre.buffer<i32>) {
  // expected-error @+1 {{operand #0 must be a buffer of i8}}
  %0 = "vyre.hash.xxhash64"(%words) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}>
      : (!vyre.buffer<i32>) -> !vyre.buffer<i64>
}

// -----

// expected-note @+1 {{prior use here}}
vyre.program @short_seed(%data: !vyre.buffer<i8>, %seed: i32) {
  // expected-error @+1 {{expects different type than prior uses: 'i64' vs 'i32'}}
  %0 = vyre.hash.xxhash64 %data seed(%seed)
}
