// RUN: vyre-opt %s --verify-diagnostics

vyre.program @commands_of_bytes(%bytes: !vyre.buffer<i8>) {
  // expected-error @+1 {{operand #0 must be a buffer of i32}}
  %0 = "vyre.workgroup.union_find"(%bytes) : (!vyre.buffer<i8>) -> !vyre.buffer<i32>
}
