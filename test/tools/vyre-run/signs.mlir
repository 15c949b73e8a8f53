// A sign in the signature, or on the op that gives a result, reaches the caller.

// DEFINE: %{rest} = --input plain=-3,4 --input pairs=-1,4294967295 --input total=0xffffffff
// RUN: %run %s --input stated=2,-1 %{rest} | FileCheck %s --match-full-lines
// RUN: not %run %s --input stated=4294967295 %{rest} 2>&1 | FileCheck %s --check-prefix=LARGE
// LARGE: 'stated': 4294967295 does not fit in i32

// CHECK:      total = [-1]
// CHECK-NEXT: copied = [2, -1]
// CHECK-NEXT: least = [-3]
// CHECK-NEXT: bits = [4294967293, 4]
// CHECK-NEXT: named = [-3, 4]
// CHECK-NEXT: same = [(-1, 4294967295)]
!words = !vyre.buffer<i32>
!pairs = !vyre.buffer<!vyre.struct<change: i32, id: i32>>
vyre.program @signs(%stated: !words {vyre.signed}, %plain: !words,
                    %pairs: !pairs {vyre.signed = array<i1: true, false>})
    state(%total: !words {vyre.signed})
    -> (copied: !words, least: !words, bits: !words, named: !words {vyre.signed}, same: !pairs) {
  %copied = vyre.buffer.copy %stated : !words
  %least = vyre.reduce.min %plain {is_signed} : !words
  vyre.return %copied, %least, %plain, %plain, %pairs, %total
      : !words, !words, !words, !words, !pairs, !words
}
