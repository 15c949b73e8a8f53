// RUN: vyre-opt %s --split-input-file --verify-diagnostics

!words = !vyre.buffer<i32>

vyre.program @legal(%in: !words) {
  %0 = vyre.map %in : !words -> !words {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
}

vyre.program @no_input(%n: i32) {
  // expected-error @+1 {{needs at least one input and one result}}
  %0 = "vyre.map"() ({ vyre.yield %n : i32 }) : () -> !words
}

vyre.program @no_result(%in: !words) {
  // expected-error @+1 {{needs at least one input and one result}}
  "vyre.map"(%in) ({
  ^bb0(%x: i32):
    vyre.yield
  }) : (!words) -> ()
}

vyre.program @too_few_arguments(%in: !words) {
  // expected-error @+1 {{needs a region that takes an element of each input}}
  %0 = vyre.map %in, %in : !words, !words -> !words {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
}

vyre.program @wrong_argument(%in: !vyre.buffer<i8>) {
  // expected-error @+1 {{needs a region that takes an element of each input}}
  %0 = vyre.map %in : !vyre.buffer<i8> -> !words {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
}

vyre.program @wrong_yield(%in: !words) {
  // expected-error @+1 {{needs a region that yields an element of each result}}
  %0 = vyre.map %in : !words -> !vyre.buffer<f32> {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
}

vyre.program @returns(%in: !words, %c: i1) {
  // expected-note @+1 {{an exit can cross only vyre.if and vyre.loop}}
  %0 = vyre.map %in : !words -> !words {
  ^bb0(%x: i32):
    // expected-error @+1 {{cannot leave 'vyre.map'}}
    vyre.if %c { vyre.return }
    vyre.yield %x : i32
  }
}

vyre.kernel @in_a_kernel(%in: !words) workgroup_size(1) {
  // expected-error @+1 {{expects parent op to be one of 'vyre.program, vyre.repeat'}}
  %0 = vyre.map %in : !words -> !words {
  ^bb0(%x: i32):
    vyre.yield %x : i32
  }
}
