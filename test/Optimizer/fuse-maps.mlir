// RUN: vyre-opt %s --vyre-fuse-maps --remarks-filter-missed=fusion 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY --implicit-check-not=remark: < %t

!words = !vyre.buffer<i32>

// CHECK-LABEL: @into_a_reduction
// CHECK-NEXT: %[[mapped:.*]] = vyre.map %a, %b
// CHECK:        arith.addi
// CHECK-NEXT:   arith.muli
// CHECK:      } {into_consumer}
// CHECK-NEXT: vyre.reduce.sum %[[mapped]]
vyre.program @into_a_reduction(%a: !words, %b: !words) -> (sum: !words) {
  %sums, %unused = vyre.map %a, %b : !words, !words -> !words, !words {
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    vyre.yield %z, %y : i32, i32
  }
  %products = vyre.map %sums, %a : !words, !words -> !words {
  ^bb0(%x: i32, %y: i32):
    %z = arith.muli %x, %y : i32
    vyre.yield %z : i32
  }
  %sum = vyre.reduce.sum %products : !words
  vyre.return %sum : !words
}

// Its size is no use of a result.
// CHECK-LABEL: @around_a_scan
// CHECK: } {into_consumer}
// CHECK-NEXT: vyre.scan.prefix_sum
// CHECK: vyre.capacity %a
// CHECK: } {into_producer}
vyre.program @around_a_scan(%a: !words) -> (out: !words) {
  %copy = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %sums = vyre.scan.prefix_sum %copy : !words
  %count = vyre.capacity %copy : !words
  %n = arith.trunci %count : i64 to i32
  %out = vyre.map %sums : !words -> !words {
  ^bb0(%x: i32):
    %mean = vyre.divu %x, %n : i32
    vyre.yield %mean : i32
  }
  vyre.return %out : !words
}

// CHECK-LABEL: @both_results_stored
// CHECK-NEXT: %[[both:.*]]:2 = vyre.map %a
// CHECK-NOT: vyre.map
// CHECK: vyre.return %[[both]]#0, %[[both]]#1
vyre.program @both_results_stored(%a: !words) -> (first: !words, second: !words) {
  %first = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %second = vyre.map %first : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  vyre.return %first, %second : !words, !words
}

// Nothing below may fuse.
// CHECK-LABEL: @lengths_differ
// CHECK-COUNT-2: vyre.map
// WHY: remark: {{.*}}may be longer than the consumer's
vyre.program @lengths_differ(%a: !words, %b: !words) -> (first: !words, second: !words) {
  %first = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %second = vyre.map %first, %b : !words, !words -> !words {
  ^bb0(%x: i32, %y: i32):
    vyre.yield %y : i32
  }
  vyre.return %first, %second : !words, !words
}

// CHECK-LABEL: @gathered
// CHECK-COUNT-2: vyre.map
// WHY: remark: {{.*}}needed in memory by then
vyre.program @gathered(%a: !words) -> (out: !words) {
  %next = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %out = vyre.map %next : !words -> !words {
  ^bb0(%x: i32):
    %y = vyre.load %next[%x] : !words
    vyre.yield %y : i32
  }
  vyre.return %out : !words
}

// CHECK-LABEL: @used_twice
// CHECK-NOT: {into_
// WHY: remark: {{.*}}vyre.map does not fuse with this vyre.scan.prefix_sum: its result has another use
// WHY: remark: {{.*}}vyre.scan.prefix_sum does not fuse with this vyre.map: its result has another use
vyre.program @used_twice(%a: !words) -> (copy: !words, sums: !words, out: !words) {
  %copy = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %sums = vyre.scan.prefix_sum %copy : !words
  %out = vyre.map %sums : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  vyre.return %copy, %sums, %out : !words, !words, !words
}

// WHY: remark: {{.*}}the consumer must read it from memory
// WHY: remark: {{.*}}the producer must write it to memory
vyre.program @sorted(%a: !words) -> (out: !words) {
  %copy = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %keys, %none = vyre.sort.radix %copy : !words
  %out = vyre.map %keys : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  vyre.return %out : !words
}

// WHY: remark: {{.*}}only the consumer is in the repeat
vyre.program @repeated(%a: !words, %one: !words, %n: i64) -> (out: !words) {
  %copy = vyre.map %a : !words -> !words { ^bb0(%x: i32): vyre.yield %x : i32 }
  %out = vyre.repeat %trip to %n carry(%old = %one) : !words {
    %sum = vyre.reduce.sum %copy : !words
    vyre.yield %sum : !words
  }
  vyre.return %out : !words
}

// WHY: remark: {{.*}}together they need 9 buffers, of 8
vyre.program @crowded(%a: !words, %b: !words, %c: !words, %d: !words, %e: !words) -> (sums: !words) {
  %picked = vyre.map %a, %b, %c, %d, %e : !words, !words, !words, !words, !words -> !words {
  ^bb0(%v: i32, %w: i32, %x: i32, %y: i32, %z: i32):
    vyre.yield %z : i32
  }
  %sums = vyre.scan.prefix_sum %picked : !words
  vyre.return %sums : !words
}

vyre.func @with_an_array(%i: i32) -> i32 {
  %array = vyre.array : !vyre.array<200 x i32, private>
  %x = vyre.load %array[%i] : !vyre.array<200 x i32, private>
  vyre.return %x : i32
}

// WHY: remark: {{.*}}a region has a private array
vyre.program @copies_of_an_array(%a: !words) -> (sums: !words) {
  %looked = vyre.map %a : !words -> !words {
  ^bb0(%x: i32):
    %y = vyre.call @with_an_array(%x) : (i32) -> i32
    vyre.yield %y : i32
  }
  %sums = vyre.scan.prefix_sum %looked : !words
  vyre.return %sums : !words
}
