// RUN: round-trip.sh %s | FileCheck %s

// CHECK-LABEL: @branches
// CHECK-NEXT: vyre.if %c {
// CHECK-NEXT: }{{$}}
// CHECK-NEXT: vyre.if %c {
// CHECK-NEXT:   vyre.return
// CHECK-NEXT: } else {
// CHECK-NEXT: } {note}
vyre.func @branches(%c: i1) {
  vyre.if %c { vyre.yield }
  vyre.if %c { vyre.return } else {} {note}
}

// CHECK-LABEL: @loops
// CHECK-NEXT: vyre.loop {
// CHECK-NEXT:   vyre.if %c {
// CHECK-NEXT:     vyre.break
// CHECK-NEXT:   } else {
// CHECK-NEXT:     vyre.continue {note}
// CHECK-NEXT:   }
// CHECK-NEXT:   vyre.loop {
// CHECK-NEXT:     vyre.return %c : i1
// CHECK-NEXT:   }
// CHECK-NEXT: } {note}
vyre.func @loops(%c: i1) -> i1 {
  vyre.loop {
    vyre.if %c { vyre.break } else { vyre.continue {note} }
    vyre.loop { vyre.return %c : i1 }
  } {note}
  vyre.return %c : i1
}

// A terminator is implied only if that loses nothing.
// CHECK-LABEL: @marked_terminators
// CHECK: vyre.yield {note}
// CHECK: vyre.return {note}
vyre.func @marked_terminators() {
  vyre.loop { vyre.yield {note} }
  vyre.return {note}
}
