// DEFINE: %{lower} = vyre-opt %s --vyre-to-gpu --target portable
// RUN: %{lower} | FileCheck %s --check-prefix=FITS --implicit-check-not=vyre.pooled --implicit-check-not=vyre.spills
// RUN: %{lower}+max_push_constant_bytes=60 | FileCheck %s --check-prefix=FITS --implicit-check-not=vyre.spills
// FITS: #vyre.binding<7, read_write>

// The fault flag is one buffer too many, so the last two that are only read share a binding.
// RUN: %{lower}+check_loops | FileCheck %s --check-prefix=POOL --implicit-check-not=vyre.spills
// POOL: vyre.pooled = array<i32: 5, 6>
// POOL: gpu.func @full({{.*}}#vyre.binding<5, read_write>{{.*}}#vyre.binding<6, read_write>{{.*}}#vyre.binding<7, read>

// RUN: %{lower}+max_push_constant_bytes=56 | FileCheck %s --check-prefix=SPILL --implicit-check-not=vyre.pooled
// SPILL: vyre.spills
// SPILL: gpu.func @full({{.*}}%[[SPILL:[^ ]*]]: memref<1024x4xi32, #spirv.storage_class<Uniform>> {vyre.binding = #vyre.binding<0, uniform>})
// SPILL: memref.load %[[SPILL]]

// RUN: vyre-translate %s --vyre-reflect --target portable+check_loops+max_push_constant_bytes=24 \
// RUN:   | python3 -m json.tool --compact --sort-keys | FileCheck %s --check-prefix=JSON
// JSON:      "binding":8,{{[^}]*}}"name":"f"
// JSON-SAME: "binding":8,{{[^}]*}}"name":"g"
// JSON-SAME: "binding":6,{{[^}]*}}"name":"out"
// JSON-SAME: "fault_binding":7,{{.*}}"pool_binding":8,"push_constant_bytes":24,
// JSON-SAME: "spill":{"binding":0,"bytes":48,"fields":[{"kind":"length","name":"a","offset":0,
// JSON-SAME: {"kind":"scalar","name":"n","offset":32,
// JSON-SAME: {"kind":"loop_probe","offset":36,
// JSON-SAME: {"kind":"pool_offset","name":"f","offset":40,
// JSON-SAME: {"kind":"pool_offset","name":"g","offset":44,

// RUN: fails.sh %{lower}+check_loops+max_storage_buffers=1 | FileCheck %s --check-prefix=BUFFERS
// RUN: fails.sh %{lower}+max_push_constant_bytes=20 | FileCheck %s --check-prefix=BYTES
// BUFFERS: kernel 'full' needs 2 storage buffers; the limit of {{.*}} is 1
// BYTES: kernel 'full' needs 24 bytes of push constants; the limit of {{.*}} is 20

!in = !vyre.buffer<i32>
vyre.kernel @full(%a: !in, %b: !in, %c: !in, %d: !in, %e: !in, %f: !in, %g: !in,
                  %out: !vyre.buffer<i32, read_write>, %n: i32) workgroup_size(1) {
  %one = arith.constant 1 : i32
  scf.for %i = %one to %n step %one : i32 {
    %x = vyre.load %g[%i] : !in
    vyre.store %x, %out[%i] : !vyre.buffer<i32, read_write>
  }
}
