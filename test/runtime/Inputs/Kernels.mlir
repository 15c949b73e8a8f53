// The kernels and programs of the runtime's tests; see Kernels.h.

!in = !vyre.buffer<i32>
!out = !vyre.buffer<i32, read_write>

vyre.kernel @add(%values: !out, %step: i32) workgroup_size(64) {
  %i = vyre.global_id x
  %old = vyre.load %values[%i] : !out
  %new = arith.addi %old, %step : i32
  vyre.store %new, %values[%i] : !out
}

// Scalars of each width, so that the wide one starts at an odd word.
vyre.kernel @scalars(%out: !out, %byte: i8, %pad: i32, %wide: i64, %real: f32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %half = arith.constant 32 : i64
  %small = arith.extui %byte : i8 to i32
  %low = arith.trunci %wide : i64 to i32
  %shifted = arith.shrui %wide, %half : i64
  %high = arith.trunci %shifted : i64 to i32
  %bits = arith.bitcast %real : f32 to i32
  vyre.store %small, %pad, %low, %high, %bits, %out[%zero] : !out
}

// Counts each workgroup at its place in the grid.
vyre.kernel @visit(%visits: !out) workgroup_size(1) {
  %x = vyre.workgroup_id x
  %y = vyre.workgroup_id y
  %z = vyre.workgroup_id z
  %width = vyre.num_workgroups x
  %height = vyre.num_workgroups y
  %plane = arith.muli %z, %height : i32
  %row = arith.addi %plane, %y : i32
  %start = arith.muli %row, %width : i32
  %i = arith.addi %start, %x : i32
  %one = arith.constant 1 : i32
  %old = vyre.atomic add %visits[%i], %one : !out
}

vyre.kernel @last(%table: !vyre.buffer<i32, uniform>, %out: !out) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %n = vyre.length %table : !vyre.buffer<i32, uniform>
  %i = arith.subi %n, %one : i32
  %value = vyre.load %table[%i] : !vyre.buffer<i32, uniform>
  vyre.store %value, %out[%zero] : !out
}

// Steps a generator that no compiler can put in closed form.
vyre.kernel @churn(%out: !out, %trips: i32) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %result = scf.for unsigned %i = %zero to %trips step %one iter_args(%x = %one) -> i32 : i32 {
    %square = arith.muli %x, %x : i32
    %next = arith.addi %square, %i : i32
    scf.yield %next : i32
  }
  vyre.store %result, %out[%zero] : !out
}

vyre.kernel @lanes(%out: !out) workgroup_size(128) full_subgroups {
  %i = vyre.global_id x
  %one = arith.constant 1 : i32
  %count = vyre.subgroup reduce add %one : i32
  vyre.store %count, %out[%i] : !out
}

vyre.kernel @successor(%from: !in, %to: !out) workgroup_size(64) {
  %i = vyre.global_id x
  %one = arith.constant 1 : i32
  %old = vyre.load %from[%i] : !in
  %new = arith.addi %old, %one : i32
  vyre.store %new, %to[%i] : !out
}

// Adds `trips` to the state, through a second buffer.
vyre.program @advance(%trips: i64) state(%total: !in) {
  %one = arith.constant 1 : i64
  %n = vyre.capacity %total : !in
  %final = vyre.repeat %trip to %trips carry(%old = %total) : !in {
    %fresh = vyre.alloc uninit %n : !in
    %new = vyre.dispatch @successor[%one](%old, inout %fresh) : !in, !in
    vyre.yield %new : !in
  }
  vyre.return %final : !in
}

// Launches as many of 100 workgroups as `count` says, and keeps that many marks.
vyre.program @some(%count: !in) -> (visits: !in, all: !in) {
  %most = arith.constant 100 : i64
  %none = vyre.alloc %most : !in
  %all = vyre.dispatch @visit[%most] count %count (inout %none) : !in
  %visits = vyre.set_length %all, %count : !in
  vyre.return %visits, %all : !in, !in
}

// Sums each run of eight elements.
gpu.module @imported {
  gpu.func @butterfly(%data: memref<32xi32>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %three = arith.constant 3 : i32
    %eight = arith.constant 8 : i32
    %i = gpu.thread_id x
    %own = memref.load %data[%i] : memref<32xi32>
    %total = scf.for %step = %zero to %three step %one iter_args(%sum = %own) -> i32 : i32 {
      %offset = arith.shli %one, %step : i32
      %theirs, %valid = gpu.shuffle xor %sum, %offset, %eight : i32
      %both = arith.addi %sum, %theirs : i32
      scf.yield %both : i32
    }
    memref.store %total, %data[%i] : memref<32xi32>
    gpu.return
  }
}

vyre.kernel @greet(%most: i32) workgroup_size(1) {
  %i = vyre.global_id x
  gpu.printf "hello %d\n", %most : i32
  %is_allowed = arith.cmpi ult, %i, %most : i32
  cf.assert %is_allowed, "too many"
}

vyre.kernel @blend(%a: !in, %b: !in, %to: !out) workgroup_size(64) {
  %i = vyre.global_id x
  %three = arith.constant 3 : i32
  %x = vyre.load %a[%i] : !in
  %y = vyre.load %b[%i] : !in
  %thrice = arith.muli %x, %three : i32
  %sum = arith.addi %thrice, %y : i32
  vyre.store %sum, %to[%i] : !out
}

// Gives 3a + b + 1, through scratch. It fails if `fault` starts with other than 0.
vyre.program @mix(%a: !in, %b: !in, %fault: !in) -> (mixed: !in) {
  %width = arith.constant 64 : i64
  %n = vyre.capacity %a : !in
  %grid = arith.ceildivui %n, %width : i64
  %spare = vyre.alloc uninit %n : !in
  %blended = vyre.dispatch @blend[%grid](%a, %b, inout %spare) : !in, !in, !in
  %fresh = vyre.alloc uninit %n : !in
  %mixed = vyre.dispatch @successor[%grid](%blended, inout %fresh) : !in, !in
  vyre.fail_if %fault, "told to fail"
  vyre.return %mixed : !in
}
