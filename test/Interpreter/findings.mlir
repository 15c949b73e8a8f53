// What the interpreter reports besides races.

// DEFINE: %{run} = %interpret %s --entry
// DEFINE: %{check} = FileCheck %s --check-prefix

!words = !vyre.buffer<i32, read_write>
!value = !vyre.buffer<i32>

// A private array is unwritten again each time that its declaration runs.
// RUN: %{run} private --grid 1 --param trips=1
// RUN: fails.sh %{run} private --grid 1 --param trips=2 | %{check} PRIVATE
vyre.kernel @private(%trips: i32) workgroup_size(2) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %trip = %zero to %trips step %one : i32 {
    // PRIVATE: findings.mlir:[[@LINE+4]]:10: error: invocation 0 of workgroup 0 reads element 0 of a private array before anything has written it
    // PRIVATE: findings.mlir:[[@LINE+1]]:14: note: it is declared 'uninit' here
    %array = vyre.array uninit : !vyre.array<2 x i32, private>
    vyre.store %one, %array[%trip] : !vyre.array<2 x i32, private>
    %x = vyre.load %array[%zero] : !vyre.array<2 x i32, private>
  }
}

// RUN: fails.sh %{run} atomic --grid 1 | %{check} ATOMIC
// ATOMIC: error: {{.*}} atomically updates element 0 of a workgroup array before anything
vyre.kernel @atomic() workgroup_size(1) {
  %i = vyre.local_index
  %array = vyre.array uninit : !vyre.array<2 x i32, workgroup>
  %x = vyre.atomic add %array[%i], %i : !vyre.array<2 x i32, workgroup>
}

// The host reads a length, and the caller what lies within it.
// RUN: %{run} scratch --param written=3 --param lengths=1 | %{check} WHOLE
// RUN: fails.sh %{run} scratch --param written=2 --param lengths=1 | %{check} RETURNED
// RUN: fails.sh %{run} scratch --param written=3 --param lengths=0 | %{check} WORD
// WHOLE: out = [3, 3, 3]
// RETURNED: error: element 2 of 'out' is returned but never written
// WORD: error: 'vyre.set_length' op reads a word before anything has written it
vyre.kernel private @threes(%out: !words) workgroup_size(1) {
  %i = vyre.global_id x
  %three = arith.constant 3 : i32
  vyre.store %three, %out[%i] : !words
}

vyre.program @scratch(%written: i64, %lengths: i64) -> (out: !value) {
  %five = arith.constant 5 : i64
  %blank = vyre.alloc uninit %five : !value
  %some = vyre.dispatch @threes[%written](inout %blank) : !value
  %length = vyre.dispatch @threes[%lengths](inout %blank) : !value
  %out = vyre.set_length %some, %length : !value
  vyre.return %out : !value
}

// Going out of bounds is defined, so it is a warning, and only on request.
// RUN: %{run} stray --grid 2 --size data=3 2>&1 | %{check} QUIET --implicit-check-not=warning
// RUN: %{run} stray --grid 1 --size data=3 --report-out-of-bounds 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=STRAY,QUIET --implicit-check-not=warning
vyre.func @put(%data: !words, %i: i32) {
  // STRAY: findings.mlir:[[@LINE+1]]:3: warning: out of bounds: invocation 1 of workgroup 0 writes element 3 of 'data', which has 3
  vyre.store %i, %i, %data[%i] : !words
}

vyre.kernel @stray(%data: !words) workgroup_size(4) {
  %i = vyre.global_id x
  %at = arith.addi %i, %i : i32
  // STRAY: findings.mlir:[[@LINE+1]]:3: note: called from
  vyre.call @put(%data, %at) : (!words, i32) -> ()
  // QUIET: data = [0, 0, 2]
}

// RUN: fails.sh %{run} endless --grid 1 --max-steps 1000 | %{check} STEPS
// RUN: fails.sh %{run} endless --grid 1 --max-steps 0xffffffffffff --timeout 0.05 | %{check} TIME
// TIME: error: timed out after 0.05 s
vyre.kernel @endless() workgroup_size(1) {
  // STEPS: findings.mlir:[[@LINE+1]]:3: error: workgroup 0 has passed its limit of 1000 steps, after {{[0-9]+}} trips of this loop
  vyre.loop {}
}

// A broken promise is found within a subgroup, between subgroups, and when all
// reach the barrier but in different trips.
// RUN: %{run} promise --grid 1 --param from=64 --param trips=1
// RUN: fails.sh %{run} promise --grid 1 --param from=7 --param trips=1 | %{check} PROMISE -DWHO=7
// RUN: fails.sh %{run} promise --grid 1 --param from=32 --param trips=1 | %{check} PROMISE -DWHO=32
// RUN: fails.sh %{run} promise --grid 1 --param from=32 --param trips=2 | %{check} PROMISE -DWHO=32
vyre.kernel @promise(%from: i32, %trips: i32) workgroup_size(64) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.local_index
  %late = arith.cmpi uge, %me, %from : i32
  %turn = arith.extui %late : i1 to i32
  %ours = vyre.assume_uniform %turn : i32
  scf.for %trip = %zero to %trips step %one : i32 {
    %now = arith.cmpi eq, %trip, %ours : i32
    // PROMISE: findings.mlir:[[@LINE+1]]:20: error: invocation 0 of workgroup 0 waits at this barrier without invocation [[WHO]],
    vyre.if %now { vyre.barrier }
  }
}
