// RUN: round-trip.sh %s | FileCheck %s --check-prefixes=CHECK,FLAGS

// The first program, as version 1 of the bytecode has it, with fewer flags.
// RUN: basenc --base16 --decode %S/Inputs/sums-version-1.hex | vyre-opt | FileCheck %s

!words = !vyre.buffer<i32>
!wide = !vyre.buffer<i64>

// CHECK: vyre.scan.prefix_sum %x offsets(%x) {exclusive} : !vyre.buffer<i32>
// CHECK: vyre.scan.prefix_sum %sums : !vyre.buffer<i32>
// CHECK: vyre.reduce.sum %sums_0 : !vyre.buffer<i32>
vyre.program @stored(%x: !words) -> !words {
  %0 = vyre.scan.prefix_sum %x offsets(%x) {exclusive} : !words
  %1 = vyre.scan.prefix_sum %0 : !words
  %2 = vyre.reduce.sum %1 : !words
  vyre.return %2 : !words
}

// FLAGS: vyre.scan.prefix_sum %x {is_signed, widen} : !vyre.buffer<i32>
// FLAGS: vyre.scan.prefix_sum %sums {checked} : !vyre.buffer<i64>
// FLAGS: vyre.reduce.sum %x {widen} : !vyre.buffer<i32>
vyre.program @flags(%x: !words) -> (sums: !wide, sum: !wide) {
  %0 = vyre.scan.prefix_sum %x {is_signed, widen} : !words
  %1 = vyre.scan.prefix_sum %0 {checked} : !wide
  %2 = vyre.reduce.sum %x {widen} : !words
  vyre.return %1, %2 : !wide, !wide
}
