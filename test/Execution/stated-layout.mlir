// RUN: %run %s --grid 1 --input records=1,2,3,4,5,6,7,8,9,10,11,12 --size words=2 \
// RUN:   --output words=@- | od -An -td4 -w64 | FileCheck %s

// The field `mass` lies in the padding of `place`, and `pair` after a gap.
// CHECK: 1 2 3 6 0 5 6 0 7 8 9 12 0 11 12 0

!pair = !vyre.struct<2 x i32>
!record = !vyre.struct<place: vector<3xi32> at 0, mass: i32 at 12, pair: !pair at 20, size 32>
!copies = !vyre.buffer<!record, read_write>

vyre.kernel @copy(%records: !vyre.buffer<!record>, %words: !copies) workgroup_size(2) {
  %i = vyre.global_id x
  %record = vyre.load %records[%i] : !vyre.buffer<!record>
  %pair = vyre.extract %record["pair"] : !record
  %last = vyre.extract %pair["1"] : !pair
  %changed = vyre.insert %last, %record["mass"] : i32 into !record
  vyre.store %changed, %words[%i] : !copies
}
