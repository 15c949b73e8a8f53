// RUN: vyre-opt %s --vyre-emulate-int64 | FileCheck %s --implicit-check-not=i64
// RUN: vyre-opt %s --vyre-emulate-int64 --target portable+int64 \
// RUN:   | FileCheck %s --check-prefix=NATIVE --implicit-check-not=vector

gpu.module @m {
  // CHECK: arith.mului_extended %{{.*}} : i32
  // CHECK: scf.if %{{.*}} -> (vector<2xi32>)
  // CHECK: arith.addui_extended %{{.*}} : i32, i1
  // CHECK: arith.constant dense<[2, 1]> : vector<2xi32>

  // NATIVE: arith.muli %{{.*}} : i64
  // NATIVE: scf.if %{{.*}} -> (i64)
  // NATIVE: arith.addi %{{.*}} : i64
  gpu.func @f(%n: i32, %c: i1) -> i32 {
    %long = arith.extsi %n : i32 to i64
    %square = arith.muli %long, %long : i64
    %chosen = scf.if %c -> i64 {
      %sum = arith.addi %square, %long : i64
      scf.yield %sum : i64
    } else {
      %k = arith.constant 0x100000002 : i64
      scf.yield %k : i64
    }
    %low = arith.trunci %chosen : i64 to i32
    gpu.return %low : i32
  }
}
