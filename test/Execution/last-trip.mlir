// What a loop computed in its last trip survives while other lanes go on.
// RUN: %run %s --grid 1 --input data=0,1,6,27 | FileCheck %s
// CHECK: data = [999, 0, 8, 111]

!data = !vyre.buffer<i32, read_write>

// Collatz's steps from each number down to 1, or 999 from 0.
vyre.kernel @steps(%data: !data) workgroup_size(4) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %never = arith.constant 999 : i32
  %i = vyre.global_id x
  %start = vyre.load %data[%i] : !data
  %last:3 = scf.while (%n = %start, %steps = %zero) : (i32, i32) -> (i32, i32, i32) {
    %goesOn = arith.cmpi ugt, %n, %one : i32
    %isZero = arith.cmpi eq, %n, %zero : i32
    %answer = arith.select %isZero, %never, %steps : i32
    %isOdd = arith.trunci %n : i32 to i1
    %tripled = arith.muli %n, %three : i32
    %up = arith.addi %tripled, %one : i32
    %down = arith.shrui %n, %one : i32
    %next = arith.select %isOdd, %up, %down : i32
    %more = arith.addi %steps, %one : i32
    scf.condition(%goesOn) %next, %more, %answer : i32, i32, i32
  } do {
  ^bb0(%n: i32, %steps: i32, %answer: i32):
    scf.yield %n, %steps : i32, i32
  }
  vyre.store %last#2, %data[%i] : !data
}
