// The body should add what @advance gives to itself.
// CHECK: ^bb0(%[[OLD:.*]]: i32):
// CHECK-NEXT: %[[NEW:.*]] = func.call @advance
// CHECK-NEXT: arith.addi %[[NEW]], %[[OLD]]
func.func @grows(%first: i32, %ten: i32) -> (i32, i32) {
  %last:2 = scf.while (%x = %first) : (i32) -> (i32, i32) {
    %small = arith.cmpi ult, %x, %ten : i32
    %y = scf.if %small -> i32 {
      %next = func.call @advance(%x) : (i32) -> i32
      scf.yield %next : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%small) %y, %y : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  return %last#0, %last#1 : i32, i32
}
func.func private @advance(i32) -> i32
