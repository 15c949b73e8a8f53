// CHECK: error: {{.*}}OpPhi
gpu.func @k(%data: memref<8xi32>) kernel
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %i = gpu.thread_id x
  %x = memref.load %data[%i] : memref<8xi32>
  %end = scf.while (%n = %x) : (i32) -> i32 {
    %inner = scf.while (%m = %n) : (i32) -> i32 {
      %is_small = arith.cmpi ult, %m, %x : i32
      scf.condition(%is_small) %m : i32
    } do {
    ^bb0(%m: i32):
      %twice = arith.addi %m, %m : i32
      scf.yield %twice : i32
    }
    %goes_on = arith.cmpi ne, %inner, %x : i32
    scf.condition(%goes_on) %inner : i32
  } do {
  ^bb0(%n: i32):
    %next = arith.muli %n, %n : i32
    scf.yield %next : i32
  }
  memref.store %end, %data[%i] : memref<8xi32>
  gpu.return
}
