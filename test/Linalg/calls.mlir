// RUN: %run %examples/linalg/softmax.mlir --input 'arg0=[[0, 0], [1, 1], [0, -inf]]' | FileCheck %s --check-prefix=SOFTMAX
// SOFTMAX{LITERAL}: result0 = [[0.5, 0.5], [0.5, 0.5], [1, 0]]

// RUN: %run %s --entry add --input 'arg0=[[1, 2], [3, -9]]' --input 'arg1=1,1,1,1' | FileCheck %s --check-prefix=ADD
// ADD{LITERAL}: result0 = [[2, 3], [4, -8]]
// RUN: not %run %s --entry add --input 'arg0=[[1, 2, 3]]' --input 'arg1=1,1' 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: 'arg0': {{.*}}(1, 3){{.*}}(?, 2)
// RUN: not %run %s --entry add --input 'arg0=[[1, 2, 3], [4]]' --input 'arg1=1,1' 2>&1 | FileCheck %s --check-prefix=RAGGED
// RAGGED: 'arg0': one list has 3 items, and another 1
// RUN: not %run %s --entry add --input 'arg0=1,2' --input 'arg1=1,2,3,4' 2>&1 | FileCheck %s --check-prefix=UNEQUAL
func.func @add(%x: tensor<?x2xi32>, %y: tensor<?x2xi32>) -> tensor<?x2xi32> {
  // UNEQUAL: calls.mlir:[[#@LINE+1]]:{{.*}} axis 0 of operand 1 of 'linalg.add' differs in size
  %sum = linalg.add ins(%x, %y : tensor<?x2xi32>, tensor<?x2xi32>) outs(%x : tensor<?x2xi32>) -> tensor<?x2xi32>
  return %sum : tensor<?x2xi32>
}

// RUN: %run %s --entry window --input arg0=1,2,3,4 --input arg1=2 | FileCheck %s --check-prefix=WINDOW
// WINDOW: result0 = [3, 4]
// RUN: not %run %s --entry window --input arg0=1,2,3,4 --input arg1=3 2>&1 | FileCheck %s --check-prefix=OUTSIDE
func.func @window(%x: tensor<4xi32>, %start: tensor<index>) -> tensor<2xi32> {
  %first = tensor.extract %start[] : tensor<index>
  // OUTSIDE: calls.mlir:[[#@LINE+1]]:{{.*}} the slice is out of bounds along axis 0
  %part = tensor.extract_slice %x[%first] [2] [1] : tensor<4xi32> to tensor<2xi32>
  return %part : tensor<2xi32>
}

// RUN: %run %s --entry look_up --input arg0=2,0 | FileCheck %s --check-prefix=FOUND
// FOUND: result0 = [3.5, 1.5]
// RUN: not %run %s --entry look_up --input arg0=2,3 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: no such word
func.func @look_up(%ids: tensor<2xi64>) -> tensor<2xf32> {
  %table = arith.constant dense_resource<table> : tensor<3xf32>
  %three = arith.constant 3 : i64
  %room = tensor.empty() : tensor<2xf32>
  %found = linalg.map ins(%ids : tensor<2xi64>) outs(%room : tensor<2xf32>) (%id: i64, %unused: f32) {
    %is_known = arith.cmpi ult, %id, %three : i64
    cf.assert %is_known, "no such word"
    %place = arith.index_cast %id : i64 to index
    %value = tensor.extract %table[%place] : tensor<3xf32>
    linalg.yield %value : f32
  }
  return %found : tensor<2xf32>
}

// RUN: %run %s --entry double_until --input arg0=3,5 --param arg1=40 | FileCheck %s --check-prefix=SOME
// SOME: result0 = [48, 80]
// SOME: result1 = {{\[?}}4
// RUN: %run %s --entry double_until --input arg0=3,5 --param arg1=1 | FileCheck %s --check-prefix=NONE
// NONE: result0 = [3, 5]
// NONE: result1 = {{\[?}}0
func.func @double_until(%x: tensor<2xi32>, %goal: i32) -> (tensor<2xi32>, i32) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %last:2 = scf.while (%now = %x, %trips = %zero) : (tensor<2xi32>, i32) -> (tensor<2xi32>, i32) {
    %value = tensor.extract %now[%first] : tensor<2xi32>
    %is_short = arith.cmpi slt, %value, %goal : i32
    scf.condition(%is_short) %now, %trips : tensor<2xi32>, i32
  } do {
  ^bb0(%now: tensor<2xi32>, %trips: i32):
    %next = func.call @twice(%now) : (tensor<2xi32>) -> tensor<2xi32>
    %more = arith.addi %trips, %one : i32
    scf.yield %next, %more : tensor<2xi32>, i32
  }
  return %last#0, %last#1 : tensor<2xi32>, i32
}

func.func private @twice(%x: tensor<2xi32>) -> tensor<2xi32> {
  %y = arith.addi %x, %x : tensor<2xi32>
  return %y : tensor<2xi32>
}

// RUN: %run %s --entry diagonal --input arg0=10,20 --input arg1=1,2,3,4,5,6 | FileCheck %s --check-prefix=DIAGONAL
// DIAGONAL{LITERAL}: result0 = [[1, 12, 3], [4, 5, 26]]
func.func @diagonal(%x: tensor<2xi32>, %y: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %z = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i + 1)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%y : tensor<2x3xi32>) {
  ^bb0(%new: i32, %old: i32):
    %sum = arith.addi %new, %old : i32
    linalg.yield %sum : i32
  } -> tensor<2x3xi32>
  return %z : tensor<2x3xi32>
}

// RUN: %run %s --entry cancel --input arg0=1,2 | FileCheck %s --check-prefix=CANCEL
// CANCEL: result0 = [0, 0]
func.func @cancel(%x: tensor<?xi32>) -> tensor<?xi32> {
  %y = arith.xori %x, %x : tensor<?xi32>
  return %y : tensor<?xi32>
}

// RUN: %run %s --entry pack --input arg0=1,2,3,4,5,6 --param arg1=2 | FileCheck %s --check-prefix=PACK
// PACK{LITERAL}: result0 = [[[1, 2], [4, 5]], [[3, -1], [6, -1]]]
// PACK{LITERAL}: result1 = [[1, 2, 3], [4, 5, 6]]
// RUN: not %run %s --entry pack --input arg0=1,2,3,4,5,6 --param arg1=1 2>&1 | FileCheck %s --check-prefix=UNCOVERED
// UNCOVERED: the tiles do not cover axis 1
func.func @pack(%x: tensor<2x3xi32>, %tile: index) -> (tensor<2x2x?xi32>, tensor<2x3xi32>) {
  %padding = arith.constant -1 : i32
  %room = tensor.empty(%tile) : tensor<2x2x?xi32>
  %packed = linalg.pack %x padding_value(%padding : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]
      into %room : tensor<2x3xi32> -> tensor<2x2x?xi32>
  %plain = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%tile]
      into %x : tensor<2x2x?xi32> -> tensor<2x3xi32>
  return %packed, %plain : tensor<2x2x?xi32>, tensor<2x3xi32>
}

// RUN: %run %s --entry branches --input arg0=1,2 --param arg1=3 | FileCheck %s --check-prefix=BRANCHES
// BRANCHES: result0 = [8, 16]
func.func @branches(%x: tensor<2xi32>, %trips: i32) -> tensor<2xi32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^test(%x, %trips : tensor<2xi32>, i32)
^test(%now: tensor<2xi32>, %left: i32):
  %continues = arith.cmpi ne, %left, %zero : i32
  cf.cond_br %continues, ^trip, ^end
^trip:
  %next = arith.addi %now, %now : tensor<2xi32>
  %fewer = arith.subi %left, %one : i32
  cf.br ^test(%next, %fewer : tensor<2xi32>, i32)
^end:
  return %now : tensor<2xi32>
}

// RUN: %run %s --entry tosa --input 'arg0=[[1, -2, 3], [-4, 5, 6]]' | FileCheck %s --check-prefix=TOSA
// TOSA{LITERAL}: result0 = [[6], [15]]
func.func @tosa(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %sizes = tosa.abs %x : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %sums = tosa.reduce_sum %sizes {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %sums : tensor<2x1xf32>
}

{-# dialect_resources: {builtin: {table: "0x040000000000C03F0000204000006040"}} #-}
