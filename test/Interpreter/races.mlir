// Each kernel is run as it is, and with a flag that opens one hole in it.

// DEFINE: %{entry} =
// DEFINE: %{run} = %interpret %s --entry %{entry} --size data=64 --size flag=2
// DEFINE: %{check} = FileCheck %s --check-prefix

!words = !vyre.buffer<i32, read_write>
!shared = !vyre.array<64 x i32, workgroup>

// Neighbours swap through memory. They are lanes of one subgroup, which orders
// nothing, and a barrier orders only the memory that it names.

// REDEFINE: %{entry} = swap
// RUN: %{run} --grid 1 --param hole=0 | %{check} SWAP
// RUN: fails.sh %{run} --grid 1 --param hole=1 | %{check} SHARED
// RUN: fails.sh %{run} --grid 1 --param hole=2 | %{check} STORAGE
// RUN: fails.sh %{run} --grid 2,2 --param hole=0 | %{check} GROUPS
// SWAP: data = [1, 0, 3, 2,
// GROUPS: error: data race: invocation {{.*}} of workgroup ({{., ., 0}}) {{.*}} of 'data'
vyre.kernel @swap(%data: !words, %flag: !words, %hole: i32) workgroup_size(64) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %me = vyre.local_index
  %other = arith.xori %me, %one : i32
  %array = vyre.array : !shared
  // SHARED: races.mlir:[[@LINE+5]]:8: error: data race: invocation {{0 of workgroup 0 reads element 1|32 of workgroup 0 reads element 33}} of a workgroup array
  // SHARED: races.mlir:[[@LINE+1]]:3: note: invocation {{1|33}} of workgroup 0 writes it here, and nothing orders the two
  vyre.store %me, %array[%me] : !shared
  %first = arith.cmpi eq, %hole, %one : i32
  vyre.if %first { vyre.barrier storage } else { vyre.barrier workgroup }
  %x = vyre.load %array[%other] : !shared

  // STORAGE: races.mlir:[[@LINE+5]]:3: error: data race: {{.*}} writes element {{.*}} of 'data'
  // STORAGE: races.mlir:[[@LINE+1]]:8: note: {{.*}} reads it here
  %y = vyre.load %data[%other] : !words
  %second = arith.cmpi eq, %hole, %two : i32
  vyre.if %second { vyre.barrier workgroup } else { vyre.barrier storage }
  vyre.store %x, %data[%me] : !words
}

// Whichever workgroup ends last adds up what all have written. That takes a
// fence of the right scope on each side of the atomic op.

// REDEFINE: %{entry} = last
// RUN: %{run} --grid 8 --param release=2 --param acquire=2 | %{check} LAST
// RUN: %{run} --grid 8 --param release=2 --param acquire=2 --seed 5 --subgroup-size 4 | %{check} LAST
// RUN: fails.sh %{run} --grid 8 --param release=0 --param acquire=0 | %{check} FENCE
// RUN: fails.sh %{run} --grid 8 --param release=0 --param acquire=2 | %{check} FENCE
// RUN: fails.sh %{run} --grid 8 --param release=2 --param acquire=0 | %{check} FENCE
// RUN: fails.sh %{run} --grid 8 --param release=1 --param acquire=2 | %{check} FENCE
// RUN: fails.sh %{run} --grid 8 --param release=2 --param acquire=1 | %{check} FENCE
// RUN: %{run} --grid 1 --param release=1 --param acquire=1 | %{check} ALONE
// LAST: flag = [8, 2016]
// ALONE: flag = [1, 28]
// FENCE: error: data race: {{.*}} reads element {{.*}} of 'data'
vyre.func @fence(%scope: i32) {
  %one = arith.constant 1 : i32
  %narrow = arith.cmpi eq, %scope, %one : i32
  %wide = arith.cmpi ugt, %scope, %one : i32
  vyre.if %narrow { vyre.fence workgroup }
  vyre.if %wide { vyre.fence device }
}

vyre.kernel @last(%data: !words, %flag: !words, %release: i32, %acquire: i32)
    workgroup_size(8) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %i = vyre.global_id x
  vyre.store %i, %data[%i] : !words
  vyre.barrier
  %me = vyre.local_index
  %leads = arith.cmpi eq, %me, %zero : i32
  %is_last = vyre.array : !vyre.array<1 x i1, workgroup>
  vyre.if %leads {
    vyre.call @fence(%release) : (i32) -> ()
    %before = vyre.atomic add %flag[%zero], %one : !words
    vyre.call @fence(%acquire) : (i32) -> ()
    %ended = arith.addi %before, %one : i32
    %all = vyre.num_workgroups x
    %same = arith.cmpi eq, %ended, %all : i32
    vyre.store %same, %is_last[%zero] : !vyre.array<1 x i1, workgroup>
  }
  vyre.barrier
  %adds = vyre.load %is_last[%zero] : !vyre.array<1 x i1, workgroup>
  vyre.if %adds {
    %n = vyre.length %data : !words
    %size = vyre.workgroup_size x
    scf.for %at = %me to %n step %size : i32 {
      %x = vyre.load %data[%at] : !words
      %old = vyre.atomic add %flag[%one], %x : !words
    }
  }
}

// Every invocation reads a word, and the last to say so overwrites it. One
// reader among many that leaves out its fence is found, whichever it is.

// REDEFINE: %{entry} = readers
// RUN: %{run} --grid 2 --param careless=99 | %{check} READERS
// RUN: fails.sh %{run} --grid 2 --param careless=5 | %{check} CARELESS -DWHO="5 of workgroup 0"
// RUN: fails.sh %{run} --grid 2 --param careless=30 | %{check} CARELESS -DWHO="14 of workgroup 1"
// READERS: data = [1, 0,
// CARELESS: note: invocation [[WHO]] reads it here
vyre.kernel @readers(%data: !words, %flag: !words, %careless: i32) workgroup_size(16) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last = arith.constant 63 : i32
  %x = vyre.load %data[%zero] : !words
  %i = vyre.global_id x
  %careful = arith.cmpi ne, %i, %careless : i32
  vyre.if %careful { vyre.fence device }
  %early = vyre.atomic add %flag[%zero], %one : !words
  // The careless one must not be the writer.
  vyre.if %careful {} else { %r = vyre.atomic add %flag[%zero], %one : !words }
  vyre.if %careful {
    %before = vyre.atomic add %flag[%zero], %one : !words
    %writes = arith.cmpi eq, %before, %last : i32
    vyre.if %writes {
      vyre.fence device
      vyre.store %one, %data[%zero] : !words
    }
  }
}

// A plain load races with an atomic update. A stale one does not, but races
// with a plain store, and under some schedule it does give an old value.

// REDEFINE: %{entry} = stale
// RUN: %{run} --grid 1 --param load=0 --param store=0 | %{check} STALE
// RUN: fails.sh %{run} --grid 1 --param load=1 --param store=0 | %{check} PLAIN
// RUN: fails.sh %{run} --grid 1 --param load=0 --param store=1 | %{check} MIXED
// STALE: data = [{{.*}} 0, {{.*}}]
// STALE: flag = [64, 0]
// PLAIN: error: data race: {{.*}} reads element 0 of 'flag'
// PLAIN: note: {{.*}} atomically updates it here
// MIXED: error: data race: {{.*}} writes element 1 of 'flag'
// MIXED: note: {{.*}} reads it here
vyre.kernel @stale(%data: !words, %flag: !words, %load: i1, %store: i1) workgroup_size(64) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %me = vyre.local_index
  %old = vyre.atomic add %flag[%zero], %one : !words
  vyre.if %load { %plain = vyre.load %flag[%zero] : !words }
  %seen = vyre.load_stale %flag[%zero] : !words
  vyre.store %seen, %data[%me] : !words
  %idle = vyre.load_stale %flag[%one] : !words
  vyre.if %store { vyre.store %one, %flag[%one] : !words }
}
