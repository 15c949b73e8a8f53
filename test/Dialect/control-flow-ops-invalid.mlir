// RUN: vyre-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

vyre.func @legal(%c: i1) {
  vyre.loop { vyre.if %c { vyre.if %c { vyre.break } else { vyre.continue } } }
}

vyre.func @stray_break(%c: i1) {
  // expected-error @+1 {{'vyre.break' op must be inside a vyre.loop}}
  vyre.if %c { vyre.break }
}

vyre.func @stray_continue(%c: i1) {
  // expected-error @+1 {{'vyre.continue' op must be inside a vyre.loop}}
  vyre.if %c { vyre.continue }
}

// -----

vyre.func @legal(%c: i1) {
  scf.if %c { vyre.loop { vyre.if %c { vyre.break } } }
}

vyre.func @break_across_scf(%c: i1) {
  vyre.loop {
    // expected-note @+1 {{an exit can cross only vyre.if and vyre.loop}}
    scf.if %c {
      // expected-error @+1 {{'vyre.break' op cannot leave 'scf.if'}}
      vyre.if %c { vyre.break }
    }
  }
}

vyre.func @return_across_scf(%c: i1, %n: i32) {
  // expected-note @+1 {{an exit can cross only vyre.if and vyre.loop}}
  scf.for %i = %n to %n step %n : i32 {
    // expected-error @+1 {{'vyre.return' op cannot leave 'scf.for'}}
    vyre.loop { vyre.return }
  }
}

// -----

// expected-error @+1 {{must be inside a kernel, a helper or a program}}
vyre.loop { vyre.return }

// -----

vyre.func @wrong_type(%c: i1, %x: i32, %y: i64) -> i32 {
  // expected-error @+1 {{returns ('i64'), but the function returns ('i32')}}
  vyre.if %c { vyre.return %y : i64 }
  vyre.return %x : i32
}

// expected-error @+1 {{returns (), but the function returns ('i32')}}
vyre.func @falls_off_the_end(%x: i32) -> i32 {
  vyre.loop { vyre.return %x : i32 }
}

vyre.program @forgets_its_state() state(%seen: !vyre.buffer<i8>) {
  // expected-error @+1 {{returns (), but the function returns ('!vyre.buffer<i8>')}}
  vyre.return
}

// -----

vyre.func @code_after_an_exit() {
  vyre.loop {
    // expected-error @+1 {{must be the last operation in the parent block}}
    vyre.break
    vyre.barrier
  }
}

vyre.func @yields_a_value(%c: i1) {
  // expected-error @+1 {{cannot give values to 'vyre.if'; use a vyre.var}}
  vyre.if %c { vyre.yield %c : i1 }
}

vyre.func @yield_in_scf() {
  scf.execute_region {
    // expected-error @+1 {{must end a region of vyre.if, vyre.loop, vyre.repeat or a library op}}
    vyre.yield
  }
}

vyre.func @foreign_terminator() {
  // expected-error @+1 {{'test.stop' op cannot end a region of 'vyre.loop'}}
  vyre.loop { "test.stop"() : () -> () }
}

vyre.func @loop_with_arguments() {
  // expected-error @+1 {{region should have no arguments}}
  vyre.loop {
  ^body(%i: i32):
  }
}

// -----

// expected-note @+1 {{prior use here}}
vyre.func @integer_condition(%n: i32) {
  // expected-error @+1 {{expects different type than prior uses: 'i1' vs 'i32'}}
  vyre.if %n {}
}
