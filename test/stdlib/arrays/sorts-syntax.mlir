// RUN: round-trip.sh %s | FileCheck %s --check-prefixes=CHECK,NEW

// The first program, as version 1 of the bytecode has it, with fewer flags.
// RUN: basenc --base16 --decode %S/Inputs/sorts-version-1.hex | vyre-opt | FileCheck %s

!words = !vyre.buffer<i32>
!wide = !vyre.buffer<f64>

// CHECK: %unique = vyre.sort.unique %x {is_signed} : !vyre.buffer<i32>
// CHECK: vyre.sort.radix %unique values(%x) {descending} : !vyre.buffer<i32>
vyre.program @stored(%x: !words) -> !words {
  %0 = vyre.sort.unique %x {is_signed} : !words
  %1:2 = vyre.sort.radix %0 values(%x) {descending} : !words
  vyre.return %1#1 : !words
}

// NEW: %unique, %inverse = vyre.sort.unique %y {with_inverse} : !vyre.buffer<f64>
// NEW: %unique_0, %counts, %inverse_1 = vyre.sort.unique %x {with_counts, with_inverse}
// NEW: vyre.sort.segmented %x, %x values(%y : !vyre.buffer<f64>) : !vyre.buffer<i32>
// NEW: vyre.reduce.sum_by_key %y, %x {widen} : !vyre.buffer<f64>, !vyre.buffer<i32>
// NEW: vyre.sort.merge %y, %y : !vyre.buffer<f64>{{$}}
// NEW: vyre.sort.merge %x, %x : !vyre.buffer<i32> less {
vyre.program @added(%x: !words, %y: !wide) -> (!wide, !vyre.buffer<i64>) {
  %0:2 = vyre.sort.unique %y {with_inverse} : !wide
  %1:3 = vyre.sort.unique %x {with_counts, with_inverse} : !words
  %2:2 = vyre.sort.segmented %x, %x values(%y : !wide) : !words
  %3:2 = vyre.reduce.sum_by_key %y, %x {widen} : !wide, !words
  %4 = vyre.sort.merge %y, %y : !wide
  %5 = vyre.sort.merge %x, %x : !words less {
  ^bb0(%a: i32, %b: i32):
    %is_above = arith.cmpi ugt, %a, %b : i32
    vyre.yield %is_above : i1
  }
  vyre.return %2#1, %3#1 : !wide, !vyre.buffer<i64>
}
