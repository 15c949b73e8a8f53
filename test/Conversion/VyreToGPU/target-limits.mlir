// RUN: vyre-opt %s --convert-vyre-to-gpu --split-input-file --verify-diagnostics

vyre.kernel @legal() workgroup_size(16, 4, 4) {}
// expected-error @+1 {{kernel 'wide' needs 257 invocations in a workgroup; the limit of target 'portable' is 256}}
vyre.kernel @wide() workgroup_size(257) {}

// -----

module attributes {vyre.target = "desktop"} {
  vyre.kernel @legal() workgroup_size(1024) {}
  // The product is 0 in 32 bits.
  // expected-error @+1 {{needs 4294967296 invocations in a workgroup; the limit of target 'desktop' is 1024}}
  vyre.kernel @wraps() workgroup_size(65536, 65536) {}
}

// -----

// Vulkan promises a depth of only 64.
vyre.kernel @legal() workgroup_size(1, 1, 64) {}
// expected-error @+1 {{needs 65 invocations along z; the limit is 64}}
vyre.kernel @deep() workgroup_size(1, 1, 65) {}

// -----

vyre.kernel @legal() workgroup_size(1) {
  %0 = vyre.array uninit : !vyre.array<4096 x i32, workgroup>
}
// expected-error @+1 {{needs 16388 bytes of workgroup memory; the limit of target 'portable' is 16384}}
vyre.kernel @one_more_byte() workgroup_size(1) {
  %0 = vyre.array uninit : !vyre.array<4096 x i32, workgroup>
  %1 = vyre.array uninit : !vyre.array<1 x i8, workgroup>
}

// -----

// expected-error @+1 {{needs 4294967296 bytes of workgroup memory}}
vyre.kernel @wraps() workgroup_size(1) {
  %0 = vyre.array uninit : !vyre.array<1073741824 x i32, workgroup>
}

// -----

vyre.kernel @legal() workgroup_size(1) {
  %0 = vyre.array uninit : !vyre.array<4096 x i32, private>
}
// expected-error-re @+1 {{needs 16388 bytes of private arrays; the limit {{.*}}is 16384}}
vyre.kernel @over() workgroup_size(1) {
  %0 = vyre.array uninit : !vyre.array<4097 x i32, private>
}

// -----

!half = !vyre.array<3000 x i32, private>
vyre.kernel @one_after_another(%i: i32) workgroup_size(1) {
  %first = vyre.array : !half
  %x = vyre.load %first[%i] : !half
  %second = vyre.array : !half
  vyre.store %x, %second[%i] : !half
}
// expected-error @+1 {{needs 24000 bytes of private arrays}}
vyre.kernel @both_in_a_loop(%i: i32, %again: i1) workgroup_size(1) {
  %first = vyre.array : !half
  scf.while : () -> () {
    %x = vyre.load %first[%i] : !half
    %second = vyre.array : !half
    vyre.store %x, %second[%i] : !half
    scf.condition(%again)
  } do {
    scf.yield
  }
}

// -----

vyre.kernel @legal() workgroup_size(1) {
  %0 = vyre.table dense<1> : tensor<1024xi32>
}
// expected-error-re @+1 {{needs 4100 bytes of tables; the limit {{.*}}is 4096}}
vyre.kernel @over() workgroup_size(1) {
  %0 = vyre.table dense<1> : tensor<1025xi32>
}

// -----

module attributes {vyre.target = "portable+subgroup_size=32"} {
  vyre.kernel @legal() workgroup_size(64, 3) full_subgroups {}
  vyre.kernel @does_not_ask() workgroup_size(16, 4) {}
  // expected-error @+1 {{kernel 'partial' needs full subgroups, but its 16 invocations along x are not a multiple of the subgroup size, 32}}
  vyre.kernel @partial() workgroup_size(16, 4) full_subgroups {}
}

// -----

!longs = !vyre.buffer<i64, read_write>
module attributes {vyre.target = "portable+int64"} {
  vyre.kernel @long_atomic(%data: !longs, %i: i32) workgroup_size(1) {
    %0 = vyre.load %data[%i] : !longs
    // expected-error @+1 {{needs int64_atomics, which target 'portable+int64' lacks}}
    %1 = vyre.atomic_load %data[%i] : !longs
  }
}

// -----

module attributes {vyre.target = "portable-subgroups"} {
  vyre.kernel @votes(%c: i1) workgroup_size(1) {
    vyre.barrier
    // expected-error @+1 {{'vyre.vote_any' op needs subgroups, which target 'portable-subgroups' lacks}}
    %0 = vyre.vote_any %c
  }
}

// -----

module attributes {vyre.target = "portable+check_loops+subgroup_size=8"} {
  vyre.kernel @one_row() workgroup_size(12) { %0 = vyre.subgroup_id }
  vyre.kernel @whole_rows() workgroup_size(8, 4) { %0 = vyre.subgroup_id }
  vyre.kernel @short_rows() workgroup_size(4, 4) {
    // expected-error @+1 {{this driver misnumbers the subgroups}}
    %0 = vyre.subgroup_id
  }
}
