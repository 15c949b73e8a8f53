// RUN: vyre-translate %s --print-plan -o %t.txt
// RUN: FileCheck %s --match-full-lines < %t.txt

// A stored bundle is printed in the same way, once the runtime has accepted it.
// RUN: vyre-translate %s --vyre-to-bundle --target portable -o %t.vyre
// RUN: vyre-translate %t.vyre --print-plan | diff - %t.txt
// RUN: head -c 500 %t.vyre > %t.cut.vyre
// RUN: fails.sh vyre-translate %t.cut.vyre --print-plan | FileCheck %s --check-prefix=CUT
// CUT: cut.vyre: {{.*}}damaged

!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

// A public kernel is an entry of one dispatch.
// CHECK:      variant "portable" {
// CHECK-NEXT:   kernel @add workgroup_size(4, 1, 1)
// CHECK:        entry @add {
// CHECK-NEXT:     input amounts: i32 in $0
// CHECK-NEXT:     state values: i32 in $1
// CHECK:          dispatch @add[grid.x, grid.y, grid.z]($0, inout $1)
// CHECK-NEXT:   }
vyre.kernel @add(%amounts: !words, %values: !out) workgroup_size(4) {
  %i = vyre.global_id x
  %amount = vyre.load %amounts[%i] : !words
  %old = vyre.atomic add %values[%i], %amount : !out
}

// An input is never written, and the last use of any other value is in place.
// CHECK-LABEL: entry @in_place {
// CHECK-NEXT:    input in: i32 in $0
// CHECK-NEXT:    scalar n: i64
// CHECK-NEXT:    result out: i32 in $1
// CHECK-NEXT:    [[GROUPS:%[0-9]+]] = add n, length(in)
// CHECK-NEXT:    $0 = slot of length(in) x 4 bytes
// CHECK-NEXT:    $1 = slot of length(in) x 4 bytes
// CHECK-NEXT:    copy $0 to $1
// CHECK-NEXT:    dispatch @add[[[GROUPS]], 1, 1]($0, inout $1)
// CHECK-NEXT:    dispatch @add[n, 1, 1]($0, inout $1)
// CHECK-NEXT:  }
vyre.program @in_place(%in: !words, %n: i64) -> (out: !words) {
  %capacity = vyre.capacity %in : !words
  %groups = arith.addi %n, %capacity : i64
  %once = vyre.dispatch @add[%groups](%in, inout %in) : !words, !words
  %twice = vyre.dispatch @add[%n](%in, inout %once) : !words, !words
  vyre.return %twice : !words
}

// A value that is needed again is copied, but zeros are made again instead.
// CHECK-LABEL: entry @needed_again {
// CHECK:         clear $1
// CHECK-NEXT:    dispatch @add[n, 1, 1]($0, inout $1)
// CHECK-NEXT:    copy $1 to $2
// CHECK-NEXT:    dispatch @add[n, 1, 1]($0, inout $2)
// CHECK-NEXT:    clear $3
// CHECK-NEXT:  }
vyre.program @needed_again(%in: !words, %n: i64) -> (a: !words, b: !words, c: !words) {
  %zeros = vyre.alloc %n : !words
  %once = vyre.dispatch @add[%n](%in, inout %zeros) : !words, !words
  %twice = vyre.dispatch @add[%n](%in, inout %once) : !words, !words
  vyre.return %once, %twice, %zeros : !words, !words, !words
}

// Carried buffers trade places with no copy.
// CHECK-LABEL: entry @carried {
// CHECK:         upload 4 bytes to $0
// CHECK-NEXT:    clear $1
// CHECK-NEXT:    repeat trips while $0 batch 3 {
// CHECK-NEXT:      dispatch @add[trip0, 1, 1]($0, inout $1)
// CHECK-NEXT:      swap $1, $0
// CHECK-NEXT:    }
// CHECK-NEXT:  }
vyre.program @carried(%trips: i64) -> (last: !words) {
  %one = arith.constant 1 : i64
  %first = vyre.embed dense<1> : tensor<1xi32>
  %zeros = vyre.alloc %one : !words
  %r:2 = vyre.repeat %trip to %trips carry(%a = %first, %b = %zeros) while %a batch 3 : !words, !words {
    %sum = vyre.dispatch @add[%trip](%a, inout %b) : !words, !words
    vyre.yield %sum, %a : !words, !words
  }
  vyre.return %r#0 : !words
}

// CHECK-LABEL: entry @checked {
// CHECK:         result out: i32 in $2, length in $1
// CHECK:         require fits, "a \22quoted\22 reason"
// CHECK-NEXT:    fail_if $0, "the flag is raised"
vyre.program @checked(%word: !words, %fits: i1) -> (out: !words) {
  vyre.require %fits, "a \"quoted\" reason"
  vyre.fail_if %word, "the flag is raised"
  %sized = vyre.set_length %word, %word : !words
  vyre.return %sized : !words
}
