// DEFINE: %{run} = %run %s --entry

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

vyre.kernel private @add(%values: !out, %amount: i32) workgroup_size(4) {
  %i = vyre.global_id x
  %old = vyre.load %values[%i] : !out
  %new = arith.addi %old, %amount : i32
  vyre.store %new, %values[%i] : !out
}

// out[i] += in[last - i], so it is wrong if the two share storage.
vyre.kernel private @add_reversed(%in: !words, %out: !out) workgroup_size(1) {
  %i = vyre.global_id x
  %n = vyre.length %in : !words
  %all = arith.constant -1 : i32
  %back = arith.xori %i, %all : i32
  %mirror = arith.addi %n, %back : i32
  %x = vyre.load %in[%mirror] : !words
  %y = vyre.load %out[%i] : !out
  %sum = arith.addi %x, %y : i32
  vyre.store %sum, %out[%i] : !out
}

vyre.kernel private @measure(%in: !words, %less: i32, %length: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %n = vyre.length %in : !words
  %fewer = arith.subi %n, %less : i32
  vyre.store %fewer, %length[%zero] : !out
}

// A buffer is a value: writing gives a new one, and the old one can still be read.
// RUN: %{run} values --input in=1,2,3 | FileCheck %s --check-prefix=VALUES
// VALUES:      same = [1, 2, 3]
// VALUES-NEXT: once = [11, 12, 13]
// VALUES-NEXT: again = [11, 12, 13]
// VALUES-NEXT: twice = [21, 22, 23]
// VALUES-NEXT: mixed = [44, 44, 44]
vyre.program @values(%in: !words)
    -> (same: !words, once: !words, again: !words, twice: !words, mixed: !words) {
  %n = vyre.capacity %in : !words
  %ten = arith.constant 10 : i32
  %once = vyre.dispatch @add[%n](inout %in, %ten) : !words, i32
  %twice = vyre.dispatch @add[%n](inout %once, %ten) : !words, i32
  %mixed = vyre.dispatch @add_reversed[%n](%twice, inout %twice) : !words, !words
  vyre.return %in, %once, %once, %twice, %mixed : !words, !words, !words, !words, !words
}

// An allocation is zeroed on every trip, and carried buffers may change places.
// RUN: %{run} fibonacci --param trips=10 | FileCheck %s --check-prefix=TEN
// RUN: %{run} fibonacci --param trips=0 | FileCheck %s --check-prefix=NONE
// TEN:       a = [55]
// TEN-NEXT:  b = [89]
// TEN-NEXT:  last = [9]
// NONE:      a = [0]
// NONE-NEXT: b = [1]
// NONE-NEXT: last = [0]
vyre.program @fibonacci(%trips: i64) -> (a: !words, b: !words, last: !words) {
  %one = arith.constant 1 : i64
  %unit = arith.constant 1 : i32
  %zeros = vyre.alloc %one : !words
  %ones = vyre.dispatch @add[%one](inout %zeros, %unit) : !words, i32
  %r:3 = vyre.repeat %trip to %trips carry(%a = %zeros, %b = %ones, %last = %zeros) batch 3
      : !words, !words, !words {
    %sum = vyre.dispatch @add_reversed[%one](%b, inout %a) : !words, !words
    %number = arith.trunci %trip : i64 to i32
    %numbered = vyre.dispatch @add[%one](inout %zeros, %number) : !words, i32
    vyre.yield %b, %sum, %numbered : !words, !words, !words
  }
  vyre.return %r#0, %r#1, %r#2 : !words, !words, !words
}

// The flag is read after each batch. If it is still set, the cap was reached.
// RUN: %{run} countdown --input start=4 --param cap=100 | FileCheck %s --check-prefix=STOPS
// RUN: %{run} countdown --input start=3 --param cap=9 | FileCheck %s --check-prefix=CAPPED
// STOPS:       left = [0]
// STOPS-NEXT:  inner = [6]
// CAPPED:      left = [4294967290]
// CAPPED-NEXT: inner = [36]
vyre.program @countdown(%start: !words, %cap: i64) -> (left: !words, inner: !words) {
  %one = arith.constant 1 : i64
  %up = arith.constant 1 : i32
  %down = arith.constant -1 : i32
  %zeros = vyre.alloc %one : !words
  %r:2 = vyre.repeat %trip to %cap carry(%left = %start, %total = %zeros) while %left batch 2
      : !words, !words {
    %fewer = vyre.dispatch @add[%one](inout %left, %down) : !words, i32
    %more = vyre.repeat %j to %trip carry(%sum = %total) : !words {
      %next = vyre.dispatch @add[%one](inout %sum, %up) : !words, i32
      vyre.yield %next : !words
    }
    vyre.yield %fewer, %more : !words, !words
  }
  vyre.return %r#0, %r#1 : !words, !words
}

// A length from the device bounds later kernels, and is clamped to the capacity.
// RUN: %{run} lengths --input in=1,2,3,4 --input n=2 | FileCheck %s --check-prefix=SHORT
// RUN: %{run} lengths --input in=1,2,3,4 --input n=99 | FileCheck %s --check-prefix=LONG
// SHORT:      kept = [11, 12]
// SHORT-NEXT: whole = [11, 12, 3, 4]
// SHORT-NEXT: like = [0, 0]
// LONG:       kept = [11, 12, 13, 14]
// LONG:       like = [0, 0, 0]
vyre.program @lengths(%in: !words, %n: !words) -> (kept: !words, whole: !words, like: !words) {
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i32
  %unit = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %word = vyre.alloc uninit %one : !words
  %part = vyre.set_length %in, %n : !words
  %kept = vyre.dispatch @add[%one](inout %part, %ten) : !words, i32
  %full = vyre.dispatch @measure[%one](%in, %zero, inout %word) : !words, i32, !words
  %whole = vyre.set_length %kept, %full : !words
  %most = vyre.dispatch @measure[%one](%in, %unit, inout %word) : !words, i32, !words
  %other = vyre.set_length %in, %most : !words
  %like = vyre.alloc_like %kept, %other : !words, !words -> !words
  vyre.return %kept, %whole, %like : !words, !words, !words
}

// A carried buffer keeps the length that each trip gives it.
// RUN: %{run} shrink --input in=0,0,0,0,0 | FileCheck %s --check-prefix=SHRINK
// SHRINK: out = [3, 3]
vyre.program @shrink(%in: !words) -> (out: !words) {
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %unit = arith.constant 1 : i32
  %out = vyre.repeat %trip to %three carry(%now = %in) : !words {
    %word = vyre.alloc uninit %one : !words
    %length = vyre.dispatch @measure[%one](%now, %unit, inout %word) : !words, i32, !words
    %shorter = vyre.set_length %now, %length : !words
    %next = vyre.dispatch @add[%three](inout %shorter, %unit) : !words, i32
    vyre.yield %next : !words
  }
  vyre.return %out : !words
}

// A count from the device cuts the grid short, also one that has to be split.
// RUN: %{run} counted --input n=1 --param most=2 | FileCheck %s --check-prefix=HALF
// RUN: %{run} counted --input n=9 --param most=1 | FileCheck %s --check-prefix=HALF
// RUN: %{run} counted --input n=1 --param most=70000 | FileCheck %s --check-prefix=HALF
// RUN: %{run} counted --input n=0 --param most=2 | FileCheck %s --check-prefix=IDLE
// HALF: out = [7, 7, 7, 7, 0, 0]
// IDLE: out = [0, 0, 0, 0, 0, 0]
vyre.program @counted(%n: !words, %most: i64) -> (out: !words) {
  %six = arith.constant 6 : i64
  %seven = arith.constant 7 : i32
  %zeros = vyre.alloc %six : !words
  %out = vyre.dispatch @add[%most] count %n (inout %zeros, %seven) : !words, i32
  vyre.return %out : !words
}

// States may trade places, and a result may be a state's old value.
// RUN: %{run} stateful --input a=1,2 --input b=5,6 | FileCheck %s --check-prefix=STATE
// RUN: not %{run} stateful --input a=1,2 --input b=5 2>&1 | FileCheck %s --check-prefix=RESIZED
// STATE-DAG: old = [1, 2]
// STATE-DAG: a = [6, 7]
// STATE-DAG: b = [1, 2]
// RESIZED-DAG: the capacity of a state changed
// RESIZED-DAG: programs.mlir
vyre.program @stateful() state(%a: !words, %b: !words) -> (old: !words) {
  %one = arith.constant 1 : i64
  %unit = arith.constant 1 : i32
  %next = vyre.dispatch @add[%one](inout %b, %unit) : !words, i32
  vyre.return %a, %next, %a : !words, !words, !words
}

// RUN: %{run} pairs --input in=1,2 | FileCheck %s --check-prefix=EVEN
// RUN: not %{run} pairs --input in=1,2,3 2>&1 | FileCheck %s --check-prefix=ODD
// EVEN: result0 = [1, 2]
// ODD: the input must hold pairs
vyre.program @pairs(%in: !words) -> !words {
  %n = vyre.capacity %in : !words
  %odd = arith.trunci %n : i64 to i1
  %true = arith.constant true
  %even = arith.xori %odd, %true : i1
  vyre.require %even, "the input must hold pairs"
  vyre.return %in : !words
}
