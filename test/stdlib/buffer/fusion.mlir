// RUN: vyre-opt %s --vyre-to-gpu | FileCheck %s --implicit-check-not=vyre.dispatch

!words = !vyre.buffer<i32>

// CHECK: vyre.dispatch @reduce{{.*}}%indices, %values
// CHECK: vyre.dispatch @reduce
vyre.program @picked_maximum(%values: !words, %indices: !words) -> (max: !words) {
  %picked = vyre.data.gather %values, %indices : !words
  %swapped = vyre.buffer.byte_swap %picked : !words
  %max = vyre.reduce.max %swapped : !words
  vyre.return %max : !words
}
