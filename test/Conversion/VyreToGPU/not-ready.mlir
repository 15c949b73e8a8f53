// RUN: vyre-opt %s --convert-vyre-to-gpu --split-input-file --verify-diagnostics

vyre.func @helper() {}
vyre.kernel @calls() workgroup_size(1) {
  // expected-error @+1 {{'vyre.call' op must be lowered before convert-vyre-to-gpu}}
  vyre.call @helper() : () -> ()
}

// -----

vyre.kernel @branches(%c: i1) workgroup_size(1) {
  scf.if %c {}
  // expected-error @+1 {{'vyre.if' op must be lowered}}
  vyre.if %c {}
}

// -----

vyre.kernel @loops() workgroup_size(1) {
  // expected-error @+1 {{'vyre.loop' op must be lowered}}
  vyre.loop { vyre.break }
}

// -----

vyre.kernel @has_a_variable(%c: i1) workgroup_size(1) {
  // expected-error @+1 {{'vyre.var' op must be lowered}}
  %0 = vyre.var %c : i1
}
