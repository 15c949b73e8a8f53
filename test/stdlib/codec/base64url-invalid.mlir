// RUN: vyre-opt %s --split-input-file --verify-diagnostics

vyre.program @text_of_words(%text: !vyre.buffer<i8>) {
  %bytes, %status = vyre.decode.base64url %text
  // expected-error @+1 {{operand #0 must be a buffer of i8}}
  %0:2 = "vyre.decode.base64url"(%status)
      : (!vyre.buffer<i32>) -> (!vyre.buffer<i8>, !vyre.buffer<i32>)
}

// -----

vyre.program @flag_with_a_value(%text: !vyre.buffer<i8>) {
  // expected-error @+1 {{'canonical' failed to satisfy constraint: unit attribute}}
  %0:2 = vyre.decode.base64url %text {canonical = false}
}

// -----

// expected-note @+1 {{prior use here}}
vyre.program @long_capacity(%text: !vyre.buffer<i8>, %n: i64) {
  // expected-error @+1 {{expects different type than prior uses: 'i32' vs 'i64'}}
  %0:2 = vyre.decode.base64url %text capacity(%n)
}

// -----

vyre.program @misspelt_flag(%text: !vyre.buffer<i8>) {
  %0:2 = vyre.decode.base64url %text {canonical}
  // expected-error @+1 {{canonicle}}
  %1:2 = vyre.decode.base64url %text {canonicle}
}
