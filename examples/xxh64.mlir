// XXH64 of any bytes with a seed, by one invocation.
//
//   vyre-run examples/xxh64.mlir --grid 1 --input data=97,98,99 --param seed=0 --size hash=1
//
// The code is the same for a device that has no 64-bit integers: there, the
// compiler computes on pairs of i32.

!bytes = !vyre.buffer<i8>
// The four accumulators that take 32 bytes at a time.
!lanes = vector<4xi64>

vyre.kernel @xxh64(%data: !bytes, %seed: i64, %hash: !vyre.buffer<i64, read_write>)
    workgroup_size(1) {
  %p1, %p2, %p3, %p4, %p5 = vyre.call @primes() : () -> (i64, i64, i64, i64, i64)
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %eight = arith.constant 8 : i32

  // The data is stripes of 32 bytes, then words of 8, at most one of 4, then bytes.
  %length = vyre.length %data : !bytes
  %mask32 = arith.constant -32 : i32
  %mask8 = arith.constant -8 : i32
  %mask4 = arith.constant -4 : i32
  %end32 = arith.andi %length, %mask32 : i32
  %end8 = arith.andi %length, %mask8 : i32
  %end4 = arith.andi %length, %mask4 : i32

  %has_stripes = arith.cmpi ne, %end32, %zero : i32
  %head = scf.if %has_stripes -> i64 {
    %long = vyre.call @hash_stripes(%data, %end32, %seed) : (!bytes, i32, i64) -> i64
    scf.yield %long : i64
  } else {
    %short = arith.addi %seed, %p5 : i64
    scf.yield %short : i64
  }
  %wide_length = arith.extui %length : i32 to i64
  %sized = arith.addi %head, %wide_length : i64

  %nothing = arith.constant 0 : i64
  %after8 = scf.for unsigned %at = %end32 to %end8 step %eight
      iter_args(%h = %sized) -> i64 : i32 {
    %word = vyre.call @read64(%data, %at) : (!bytes, i32) -> i64
    %input = vyre.call @accumulate(%nothing, %word) : (i64, i64) -> i64
    %turn = arith.constant 27 : i64
    %next = vyre.call @mix(%h, %input, %turn, %p1, %p4) : (i64, i64, i64, i64, i64) -> i64
    scf.yield %next : i64
  }
  %after4 = scf.for unsigned %at = %end8 to %end4 step %four
      iter_args(%h = %after8) -> i64 : i32 {
    %word = vyre.load_words %data[%at] : !bytes -> i32
    %wide = arith.extui %word : i32 to i64
    %input = arith.muli %wide, %p1 : i64
    %turn = arith.constant 23 : i64
    %next = vyre.call @mix(%h, %input, %turn, %p2, %p3) : (i64, i64, i64, i64, i64) -> i64
    scf.yield %next : i64
  }
  %after1 = scf.for unsigned %at = %end4 to %length step %one
      iter_args(%h = %after4) -> i64 : i32 {
    %byte = vyre.load %data[%at] : !bytes
    %wide = arith.extui %byte : i8 to i64
    %input = arith.muli %wide, %p5 : i64
    %turn = arith.constant 11 : i64
    %next = vyre.call @mix(%h, %input, %turn, %p1, %nothing) : (i64, i64, i64, i64, i64) -> i64
    scf.yield %next : i64
  }

  %result = vyre.call @scramble(%after1) : (i64) -> i64
  vyre.store %result, %hash[%zero] : !vyre.buffer<i64, read_write>
}

// Hashes the bytes before `end`, a multiple of 32.
vyre.func @hash_stripes(%data: !bytes, %end: i32, %seed: i64) -> i64 {
  %p1, %p2, %p3, %p4, %p5 = vyre.call @primes() : () -> (i64, i64, i64, i64, i64)
  %nothing = arith.constant 0 : i64
  %sum = arith.addi %p1, %p2 : i64
  %negated = arith.subi %nothing, %p1 : i64
  %offsets = vector.from_elements %sum, %p2, %nothing, %negated : !lanes
  %seeds = vector.broadcast %seed : i64 to !lanes
  %initial = arith.addi %seeds, %offsets : !lanes

  %zero = arith.constant 0 : i32
  %sixteen = arith.constant 16 : i32
  %stride = arith.constant 32 : i32
  %final = scf.for unsigned %at = %zero to %end step %stride
      iter_args(%lanes = %initial) -> !lanes : i32 {
    %middle = arith.addi %at, %sixteen : i32
    %front = vyre.load_words %data[%at] : !bytes -> vector<4xi32>
    %back = vyre.load_words %data[%middle] : !bytes -> vector<4xi32>
    %front64 = vector.bitcast %front : vector<4xi32> to vector<2xi64>
    %back64 = vector.bitcast %back : vector<4xi32> to vector<2xi64>
    %a, %b, %c, %d = vector.to_elements %lanes : !lanes
    %w, %x = vector.to_elements %front64 : vector<2xi64>
    %y, %z = vector.to_elements %back64 : vector<2xi64>
    %aw = vyre.call @accumulate(%a, %w) : (i64, i64) -> i64
    %bx = vyre.call @accumulate(%b, %x) : (i64, i64) -> i64
    %cy = vyre.call @accumulate(%c, %y) : (i64, i64) -> i64
    %dz = vyre.call @accumulate(%d, %z) : (i64, i64) -> i64
    %next = vector.from_elements %aw, %bx, %cy, %dz : !lanes
    scf.yield %next : !lanes
  }

  // Sum the lanes, each turned by its own amount, then mix in each once more.
  %turns = arith.constant dense<[1, 7, 12, 18]> : !lanes
  %turned = vyre.rotl %final, %turns : !lanes
  %total = vector.reduction <add>, %turned : !lanes into i64
  %first = arith.constant 0 : index
  %last = arith.constant 4 : index
  %step = arith.constant 1 : index
  %merged = scf.for %i = %first to %last step %step iter_args(%h = %total) -> i64 {
    %lane = vector.extract %final[%i] : i64 from !lanes
    %input = vyre.call @accumulate(%nothing, %lane) : (i64, i64) -> i64
    %next = vyre.call @mix(%h, %input, %nothing, %p1, %p4) : (i64, i64, i64, i64, i64) -> i64
    scf.yield %next : i64
  }
  vyre.return %merged : i64
}

// rotl(lane + word * p2, 31) * p1
vyre.func @accumulate(%lane: i64, %word: i64) -> i64 {
  %p1, %p2, %others:3 = vyre.call @primes() : () -> (i64, i64, i64, i64, i64)
  %turn = arith.constant 31 : i64
  %scaled = arith.muli %word, %p2 : i64
  %sum = arith.addi %lane, %scaled : i64
  %turned = vyre.rotl %sum, %turn : i64
  %result = arith.muli %turned, %p1 : i64
  vyre.return %result : i64
}

// rotl(h ^ input, turn) * factor + addend
vyre.func @mix(%h: i64, %input: i64, %turn: i64, %factor: i64, %addend: i64) -> i64 {
  %both = arith.xori %h, %input : i64
  %turned = vyre.rotl %both, %turn : i64
  %scaled = arith.muli %turned, %factor : i64
  %result = arith.addi %scaled, %addend : i64
  vyre.return %result : i64
}

// Makes every bit of the result depend on every bit of `h`.
vyre.func @scramble(%h: i64) -> i64 {
  %p1, %p2, %p3, %others:2 = vyre.call @primes() : () -> (i64, i64, i64, i64, i64)
  %by33 = arith.constant 33 : i64
  %by29 = arith.constant 29 : i64
  %by32 = arith.constant 32 : i64
  %a = vyre.call @fold_down(%h, %by33) : (i64, i64) -> i64
  %b = arith.muli %a, %p2 : i64
  %c = vyre.call @fold_down(%b, %by29) : (i64, i64) -> i64
  %d = arith.muli %c, %p3 : i64
  %e = vyre.call @fold_down(%d, %by32) : (i64, i64) -> i64
  vyre.return %e : i64
}

// h ^ h >> distance
vyre.func @fold_down(%h: i64, %distance: i64) -> i64 {
  %upper = vyre.shru %h, %distance : i64
  %result = arith.xori %h, %upper : i64
  vyre.return %result : i64
}

// Eight bytes, little-endian.
vyre.func @read64(%data: !bytes, %at: i32) -> i64 {
  %words = vyre.load_words %data[%at] : !bytes -> vector<2xi32>
  %low, %high = vector.to_elements %words : vector<2xi32>
  %wide_low = arith.extui %low : i32 to i64
  %wide_high = arith.extui %high : i32 to i64
  %half = arith.constant 32 : i64
  %upper = vyre.shl %wide_high, %half : i64
  %word = arith.ori %upper, %wide_low : i64
  vyre.return %word : i64
}

// Every call is inlined, so these cost nothing.
vyre.func @primes() -> (i64, i64, i64, i64, i64) {
  %p1 = arith.constant 0x9E3779B185EBCA87 : i64
  %p2 = arith.constant 0xC2B2AE3D27D4EB4F : i64
  %p3 = arith.constant 0x165667B19E3779F9 : i64
  %p4 = arith.constant 0x85EBCA77C2B2AE63 : i64
  %p5 = arith.constant 0x27D4EB2F165667C5 : i64
  vyre.return %p1, %p2, %p3, %p4, %p5 : i64, i64, i64, i64, i64
}
