!words = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

// Each workgroup reads its arrays, then dirties them for whoever runs there next.
// RUN: %run %s --entry zeroed --grid 300 --size dirt=1 | FileCheck %s --check-prefix=ZEROED
// ZEROED: dirt = [0]
vyre.kernel @zeroed(%dirt: !out) workgroup_size(16) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %stride = vyre.workgroup_size x
  %me = vyre.local_index
  %large = vyre.array : !vyre.array<1001 x i32, workgroup>
  %small = vyre.array : !vyre.array<21 x i8, workgroup>
  %end = vyre.length %large : !vyre.array<1001 x i32, workgroup>
  %junk = arith.constant 77 : i8
  scf.for %i = %me to %end step %stride : i32 {
    %word = vyre.load %large[%i] : !vyre.array<1001 x i32, workgroup>
    %byte = vyre.load %small[%i] : !vyre.array<21 x i8, workgroup>
    %wide = arith.extui %byte : i8 to i32
    %either = arith.ori %word, %wide : i32
    %0 = vyre.atomic or %dirt[%zero], %either : !out
    vyre.store %end, %large[%i] : !vyre.array<1001 x i32, workgroup>
    vyre.store %junk, %small[%i] : !vyre.array<21 x i8, workgroup>
  }
  // A private array is zeroed each time that its declaration runs.
  scf.for %trip = %zero to %two step %one : i32 {
    %own = vyre.array : !vyre.array<40 x i32, private>
    %word = vyre.load %own[%me] : !vyre.array<40 x i32, private>
    %0 = vyre.atomic or %dirt[%zero], %word : !out
    vyre.store %end, %own[%me] : !vyre.array<40 x i32, private>
  }
}

// RUN: %run %s --entry tables --grid 4 --input at=2,0,3,-1 --size out=4 \
// RUN:   | FileCheck %s --check-prefix=TABLES
// TABLES: out = [(3, 21474836480, 2.5), (255, 1, -0.5), (0, 0, 0), (0, 0, 0)]
!row = !vyre.struct<small: i8, large: i64, real: f32>
vyre.kernel @tables(%at: !words, %out: !vyre.buffer<!row, read_write>) workgroup_size(1) {
  %i = vyre.global_id x
  %k = vyre.load %at[%i] : !words
  %bytes = vyre.table dense<[-1, 2, 3]> : tensor<3xi8>
  %longs = vyre.table dense<[1, 2, 0x500000000]> : tensor<3xi64>
  %reals = vyre.table dense<[-0.5, 1.0, 2.5]> : tensor<3xf32>
  %a = vyre.load %bytes[%k] : !vyre.array<3 x i8, constant>
  %b = vyre.load %longs[%k] : !vyre.array<3 x i64, constant>
  %c = vyre.load %reals[%k] : !vyre.array<3 x f32, constant>
  %row = vyre.pack %a, %b, %c : !row
  vyre.store %row, %out[%i] : !vyre.buffer<!row, read_write>
}

// A plain barrier orders storage too: each invocation reads what another wrote.
// RUN: %run %s --entry relay --grid 1 --size scratch=256 --size wrong=1 \
// RUN:   | FileCheck %s --check-prefix=RELAY
// RELAY: wrong = [0]
vyre.kernel @relay(%scratch: !out, %wrong: !out) workgroup_size(256) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last = arith.constant 255 : i32
  %rounds = arith.constant 20 : i32
  %me = vyre.local_index
  %other = arith.subi %last, %me : i32
  scf.for %round = %zero to %rounds step %one : i32 {
    %mine = arith.addi %me, %round : i32
    vyre.store %mine, %scratch[%me] : !out
    vyre.barrier
    %theirs = vyre.load %scratch[%other] : !out
    %wanted = arith.addi %other, %round : i32
    %difference = arith.xori %theirs, %wanted : i32
    %0 = vyre.atomic or %wrong[%zero], %difference : !out
    vyre.barrier storage
  }
}

// Between fences, the last workgroup to take a ticket sees what all the others wrote.
// RUN: %run %s --entry last_one_adds --grid 200 --size parts=200 --size tickets=1 --size sum=1 \
// RUN:   | FileCheck %s --check-prefix=FENCE
// FENCE: sum = [19900]
vyre.kernel @last_one_adds(%parts: !out, %tickets: !out, %sum: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.workgroup_id x
  %count = vyre.num_workgroups x
  vyre.store %me, %parts[%me] : !out
  vyre.fence device
  %before = vyre.atomic add %tickets[%zero], %one : !out
  %taken = arith.addi %before, %one : i32
  %is_early = arith.cmpi ne, %taken, %count : i32
  vyre.if %is_early { vyre.return }
  vyre.fence device
  %total = scf.for %i = %zero to %count step %one iter_args(%so_far = %zero) -> i32 : i32 {
    %part = vyre.load %parts[%i] : !out
    %next = arith.addi %so_far, %part : i32
    scf.yield %next : i32
  }
  vyre.store %total, %sum[%zero] : !out
}

// A driver may load from a constant address before it looks at the guard.
// RUN: %run %s --entry far --grid 1 --input out=5,6 | FileCheck %s --check-prefix=FAR
// FAR: out = [0, 6]
vyre.kernel @far(%out: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %far = arith.constant 0x10000000 : i32
  %x = vyre.load %out[%far] : !out
  vyre.store %x, %out[%zero] : !out
}
