// RUN: vyre-opt %s --vyre-check --split-input-file --verify-diagnostics

vyre.kernel @k(%i: i32, %x: f32) workgroup_size(1) {
  gpu.printf "%-+ #0999.999lld %% %f", %i, %x, %i : i32, f32, i32
  // expected-error @+1 {{has a format in which '%s' is not a conversion of a number or a character}}
  gpu.printf "%s", %i : i32
}

// -----

vyre.kernel @k(%i: i32) workgroup_size(1) {
  // expected-error @+1 {{'%*' is not a conversion}}
  gpu.printf "%*d", %i, %i : i32, i32
}

// -----

vyre.kernel @k(%i: i32) workgroup_size(1) {
  // expected-error @+1 {{'%l' is not a conversion}}
  gpu.printf "%l", %i : i32
}

// -----

vyre.kernel @k(%i: i32) workgroup_size(1) {
  // expected-error @+1 {{'%1000d' has a width or a precision above 999}}
  gpu.printf "%1000d", %i : i32
}

// -----

vyre.kernel @k(%i: i32) workgroup_size(1) {
  // expected-error @+1 {{'%x' has no value}}
  gpu.printf "%d %x", %i : i32
}

// -----

vyre.kernel @k(%i: i32) workgroup_size(1) {
  // expected-error @+1 {{'%f' needs a float}}
  gpu.printf "%f", %i : i32
}

// -----

vyre.kernel @k(%x: f32) workgroup_size(1) {
  // expected-error @+1 {{'%d' needs an integer}}
  gpu.printf "%d", %x : f32
}

// -----

vyre.program @p(%in: !vyre.buffer<i1>) -> !vyre.buffer<i1> {
  // expected-note @+1 {{the library op is here}}
  %0 = vyre.map %in : !vyre.buffer<i1> -> !vyre.buffer<i1> {
  ^bb0(%holds: i1):
    // expected-error @+1 {{a library op's region cannot use it}}
    cf.assert %holds, "fails"
    vyre.yield %holds : i1
  }
  vyre.return %0 : !vyre.buffer<i1>
}
