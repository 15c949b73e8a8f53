// DEFINE: %{checked} = vyre-opt %s --vyre-to-gpu --target portable+check_loops
// RUN: %{checked}+max_storage_buffers=9+max_push_constant_bytes=64 > /dev/null
// RUN: fails.sh %{checked} | FileCheck %s --check-prefix=BUFFERS
// RUN: fails.sh %{checked}+max_storage_buffers=9+max_push_constant_bytes=60 | FileCheck %s --check-prefix=BYTES
// BUFFERS: kernel 'full' needs 9 storage buffers, with the check of its loops; the limit of {{.*}} is 8
// BYTES: kernel 'full' needs 64 bytes of push constants, with the check of its loops; the limit of {{.*}} is 60

// The variant that a bundle gets unasked says what it needs.
// RUN: vyre-translate %s --vyre-to-bundle | grep -a 'portable+check_loops+max_storage_buffers=9' > /dev/null

!in = !vyre.buffer<i32>
vyre.kernel @full(%a: !in, %b: !in, %c: !in, %d: !in, %e: !in, %f: !in, %g: !in,
                  %out: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(1) {
  %one = arith.constant 1 : i32
  scf.for %i = %one to %n step %one : i32 {
    vyre.store %i, %out[%i] : !vyre.buffer<i32, read_write>
  }
}
