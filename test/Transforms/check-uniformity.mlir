// RUN: vyre-opt %s --split-input-file --vyre-to-gpu --verify-diagnostics -o %t
// RUN: vyre-opt %s --split-input-file --vyre-to-gpu --verify-diagnostics -o %t -O0

vyre.kernel @branch(%n: i32) workgroup_size(64) {
  // expected-note @+1 {{the result of 'vyre.local_index' may differ between them}}
  %i = vyre.local_index
  %some = arith.cmpi ult, %i, %n : i32
  // expected-note @+1 {{they may take different sides of this branch}}
  vyre.if %some {
    // expected-error @+1 {{only some invocations of the workgroup might reach this barrier}}
    vyre.barrier
  }
}

// -----

// All that a workgroup has in common may lead to a barrier, and invocations meet
// again after a branch.
vyre.kernel @common(%n: i32, %in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>)
    workgroup_size(64) {
  %group = vyre.workgroup_id x
  %row = vyre.global_id y
  %lanes = vyre.subgroup_size
  %length = vyre.length %out : !vyre.buffer<i32, read_write>
  %given = vyre.load %in[%group] : !vyre.buffer<i32>
  %table = vyre.table dense<[1, 2]> : tensor<2xi32>
  %entry = vyre.load %table[%row] : !vyre.array<2 x i32, constant>
  %all = vector.from_elements %lanes, %length, %given, %entry : vector<4xi32>
  %sum = vector.reduction <add>, %all : vector<4xi32> into i32
  %i = vyre.local_index
  %some = arith.cmpi ult, %i, %n : i32
  %every = arith.cmpi ult, %sum, %n : i32
  vyre.if %every {
    vyre.if %some { vyre.store %i, %out[%i] : !vyre.buffer<i32, read_write> }
    vyre.barrier
    vyre.return
  }
  vyre.barrier
}

vyre.kernel @alone(%out: !vyre.buffer<i1, read_write>) workgroup_size(1) {
  %i = vyre.global_id x
  %set = vyre.load %out[%i] : !vyre.buffer<i1, read_write>
  vyre.if %set { vyre.barrier }
}

// -----

// The note is at the exit that matters, and not at the one after it.
vyre.kernel @early_return(%n: i32, %skip: i1) workgroup_size(64) {
  // expected-note @+1 {{'vyre.global_id'}}
  %i = vyre.global_id x
  %past = arith.cmpi uge, %i, %n : i32
  // expected-note @+1 {{this branch}}
  vyre.if %past { vyre.return }
  vyre.if %skip { vyre.return }
  // expected-error @+1 {{only some invocations}}
  vyre.barrier
}

// -----

// A break keeps an invocation from the barrier of the next trip.
vyre.kernel @break_after() workgroup_size(64) {
  // expected-note @+1 {{'vyre.subgroup_id'}}
  %i = vyre.subgroup_id
  %odd = arith.trunci %i : i32 to i1
  // expected-note @+1 {{they may leave this loop after different numbers of trips}}
  vyre.loop {
    // expected-error @+1 {{only some invocations}}
    vyre.barrier
    // expected-note @+1 {{this branch}}
    vyre.if %odd { vyre.break }
  }
}

// -----

// A continue does not, and nor does the break of an inner loop.
vyre.kernel @continue_after(%done: i1) workgroup_size(64) {
  %i = vyre.local_index
  %odd = arith.trunci %i : i32 to i1
  vyre.loop {
    vyre.loop { vyre.if %odd { vyre.break } }
    vyre.barrier
    vyre.if %done { vyre.break }
    vyre.if %odd { vyre.continue }
    vyre.fence workgroup
  }
  vyre.barrier
}

// -----

// Unless it skips the loop's way out.
vyre.kernel @continue_past_a_break(%done: i1) workgroup_size(64) {
  // expected-note @+1 {{'vyre.local_index'}}
  %i = vyre.local_index
  %odd = arith.trunci %i : i32 to i1
  // expected-note @+1 {{this loop}}
  vyre.loop {
    // expected-error @+1 {{only some invocations}}
    vyre.barrier
    // expected-note @+1 {{this branch}}
    vyre.if %odd { vyre.continue }
    vyre.if %done { vyre.break }
  }
}

// -----

// What leaves a loop varies with its number of trips.
vyre.kernel @trips(%zero: i32, %one: i32) workgroup_size(64) {
  // expected-note @+1 {{'vyre.local_id'}}
  %i = vyre.local_id x
  // expected-note @+1 {{this loop}}
  %count = scf.for %n = %zero to %i step %one iter_args(%sum = %zero) -> i32 : i32 {
    %next = arith.addi %sum, %one : i32
    scf.yield %next : i32
  }
  // expected-note @+1 {{this loop}}
  scf.for %n = %zero to %count step %one : i32 {
    // expected-error @+1 {{only some invocations}}
    vyre.barrier
  }
}

// -----

vyre.func @wait_if(%condition: i1) {
  // expected-note @+1 {{this branch}}
  vyre.if %condition {
    // expected-error @+1 {{only some invocations}}
    vyre.barrier
  }
}

vyre.func @is_odd(%x: i32) -> i1 {
  %odd = arith.trunci %x : i32 to i1
  vyre.return %odd : i1
}

vyre.kernel @through_helpers() workgroup_size(64) {
  // expected-note @+1 {{'vyre.lane_id'}}
  %i = vyre.lane_id
  %odd = vyre.call @is_odd(%i) : (i32) -> i1
  vyre.call @wait_if(%odd) : (i1) -> ()
}

// -----

// A helper is judged at each call, its return ends only itself, and a variable is
// judged at each read.
vyre.func @clamp(%x: i32, %most: i32) -> i32 {
  %past = arith.cmpi ugt, %x, %most : i32
  vyre.if %past { vyre.return %most : i32 }
  vyre.return %x : i32
}

vyre.kernel @each_call(%n: i32) workgroup_size(64) {
  %i = vyre.local_index
  %mine = vyre.call @clamp(%i, %n) : (i32, i32) -> i32
  %group = vyre.workgroup_id x
  %ours = vyre.call @clamp(%group, %n) : (i32, i32) -> i32
  %var = vyre.var %mine : i32
  vyre.set %var, %ours : i32
  %now = vyre.get %var : i32
  %odd = arith.trunci %now : i32 to i1
  vyre.if %odd { vyre.barrier }
}

// -----

vyre.kernel @from_memory(%zero: i32) workgroup_size(64) {
  %flags = vyre.array : !vyre.array<1 x i1, workgroup>
  // expected-note @+1 {{if it cannot, pass it through vyre.assume_uniform}}
  %flag = vyre.load %flags[%zero] : !vyre.array<1 x i1, workgroup>
  // expected-note @+1 {{this branch}}
  scf.if %flag {
    // expected-error @+1 {{only some invocations}}
    vyre.barrier
  }
}

// -----

vyre.kernel @promised(%zero: i32) workgroup_size(64) {
  %flags = vyre.array : !vyre.array<1 x i1, workgroup>
  %flag = vyre.load %flags[%zero] : !vyre.array<1 x i1, workgroup>
  %same = vyre.assume_uniform %flag : i1
  vyre.if %same { vyre.barrier }
}

vyre.kernel @private_array(%zero: i32, %set: i1) workgroup_size(64) {
  %flags = vyre.array : !vyre.array<1 x i1, private>
  vyre.if %set { vyre.store %set, %flags[%zero] : !vyre.array<1 x i1, private> }
  %flag = vyre.load %flags[%zero] : !vyre.array<1 x i1, private>
  vyre.if %flag { vyre.barrier }
}

// -----

// A vote is the same in a subgroup only, and a later trip reads what is stored.
vyre.kernel @stored_under_a_vote(%zero: i32, %set: i1) workgroup_size(64) {
  %flags = vyre.array : !vyre.array<1 x i1, private>
  vyre.loop {
    %flag = vyre.load %flags[%zero] : !vyre.array<1 x i1, private>
    // expected-note @+1 {{this branch}}
    vyre.if %flag {
      // expected-error @+1 {{only some invocations}}
      vyre.barrier
    }
    // expected-note @+1 {{'vyre.vote_any'}}
    %any = vyre.vote_any %set
    // expected-note @+1 {{this branch}}
    vyre.if %any { vyre.store %set, %flags[%zero] : !vyre.array<1 x i1, private> }
  }
}
