// Upstream's serialiser can give the id 0 to a result of spirv.mlir.loop or
// spirv.mlir.selection that goes on to another region. So neither may have one.

// Upstream alone still fails. Once it does not, our way round can go.
// RUN: upstream-spirv.sh %S/Inputs/region-results.mlir | FileCheck %S/Inputs/region-results.mlir

// RUN: vyre-opt %s --vyre-to-spirv \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not='= spirv.mlir.{{loop|selection}}'
// IR: spirv.mlir.selection {
// IR: spirv.mlir.loop {
// RUN: validate-kernels.sh %s

// RUN: %run %s --grid 1 --input data=3,50,0,101 | FileCheck %s
// CHECK: data = [144, 150, 128, 101]

vyre.kernel @chained(%data: !vyre.buffer<i32, read_write>) workgroup_size(16) {
  %one = arith.constant 1 : i32
  %bound = arith.constant 100 : i32
  %i = vyre.global_id x
  %given = vyre.load %data[%i] : !vyre.buffer<i32, read_write>
  %is_zero = arith.cmpi ult, %given, %one : i32
  %is_large = arith.cmpi ugt, %given, %bound : i32
  %keeps = arith.ori %is_zero, %is_large : i1
  %start = scf.if %keeps -> i32 {
    %positive = arith.maxui %given, %one : i32
    scf.yield %positive : i32
  } else {
    %twice = arith.addi %given, %given : i32
    %thrice = arith.addi %twice, %given : i32
    scf.yield %thrice : i32
  }
  %last = scf.while (%now = %start) : (i32) -> i32 {
    %small = arith.cmpi ult, %now, %bound : i32
    scf.condition(%small) %now : i32
  } do {
  ^bb0(%now: i32):
    %next = arith.addi %now, %now : i32
    scf.yield %next : i32
  }
  vyre.store %last, %data[%i] : !vyre.buffer<i32, read_write>
}
