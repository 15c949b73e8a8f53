// A float that is narrowed has been rounded, even if it is widened again at once.
// RUN: %run %s --input x=2049,2051,16777217 | FileCheck %s

// CHECK: halves = [2048, 2052, 4294967295]
// CHECK: singles = [2049, 2051, 16777216]
!words = !vyre.buffer<i32>
vyre.program @round(%x: !words) -> (halves: !words, singles: !words) {
  %halves = vyre.map %x : !words -> !words {
  ^bb0(%n: i32):
    %single = arith.sitofp %n : i32 to f32
    %half = arith.truncf %single : f32 to f16
    %again = arith.extf %half : f16 to f32
    %rounded = arith.fptoui %again : f32 to i32
    vyre.yield %rounded : i32
  }
  %singles = vyre.map %x : !words -> !words {
  ^bb0(%n: i32):
    %double = arith.sitofp %n : i32 to f64
    %single = arith.truncf %double : f64 to f32
    %again = arith.extf %single : f32 to f64
    %rounded = arith.fptoui %again : f64 to i32
    vyre.yield %rounded : i32
  }
  vyre.return %halves, %singles : !words, !words
}
