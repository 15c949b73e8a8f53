// A state or a length that only the device knows to be wrong fails the run.

// RUN: not %run %s --entry foreign --input data=1,2,3 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: 'resume' comes from another op or another seed
// RUN: not %run %s --entry ragged --input length=31 2>&1 | FileCheck %s --check-prefix=RAGGED
// RAGGED: a partial piece's length must be a multiple of 32
// RUN: %run %s --entry ragged --input length=32 | FileCheck %s --check-prefix=WHOLE
// WHOLE: state = [32, 0,

!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>

vyre.program @foreign(%data: !bytes) -> (hash: !words) {
  %state = vyre.hash.crc32 %data {partial}
  %hash = vyre.hash.crc32c %data resume(%state)
  vyre.return %hash : !words
}

vyre.program @ragged(%length: !words) -> (state: !words) {
  %size = arith.constant 64 : i64
  %room = vyre.alloc %size : !bytes
  %data = vyre.set_length %room, %length : !bytes
  %state = vyre.hash.fnv1a32 %data {partial}
  vyre.return %state : !words
}
