// Upstream calls SPIR-V's shuffles pure, so a pass after the conversion could
// merge or move one, although its result depends on which lanes are active.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: mlir-opt --cse %S/Inputs/moved-shuffle.mlir | FileCheck %S/Inputs/moved-shuffle.mlir

// RUN: vyre-opt %s --vyre-to-spirv --dump-pass-pipeline -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PASSES
// PASSES: convert-vyre-gpu-to-spirv
// PASSES-NEXT: {{^\)}}

// In the branch, lane 0 is inactive.
// RUN: %run %s --grid 1 --input given=70,71,72,73 --input sources=0,0,1,0 \
// RUN:   --size outside=4 --input inside=9,9,9,9 | FileCheck %s
// CHECK: outside = [70, 70, 71, 70]
// CHECK: inside = [9, 0, 71, 0]

!words = !vyre.buffer<i32, read_write>
vyre.kernel @twice(%given: !vyre.buffer<i32>, %sources: !vyre.buffer<i32>, %outside: !words,
                   %inside: !words) workgroup_size(4) {
  %zero = arith.constant 0 : i32
  %lane = vyre.lane_id
  %mine = vyre.load %given[%lane] : !vyre.buffer<i32>
  %source = vyre.load %sources[%lane] : !vyre.buffer<i32>
  %from_all = vyre.shuffle %mine from %source : i32
  vyre.store %from_all, %outside[%lane] : !words
  %takes_part = arith.cmpi ne, %lane, %zero : i32
  vyre.if %takes_part {
    %from_some = vyre.shuffle %mine from %source : i32
    vyre.store %from_some, %inside[%lane] : !words
  }
}
