module {
  vyre.func @weigh(%pair: !vyre.struct<weight: i8, value: f32>) -> i32 {
    %0 = vyre.extract %pair["weight"] : !vyre.struct<weight: i8, value: f32>
    %1 = vyre.extract %pair["value"] : !vyre.struct<weight: i8, value: f32>
    %2 = arith.uitofp %0 : i8 to f32
    %3 = arith.mulf %2, %1 : f32
    %4 = vyre.fptoui %3 : f32 to i32
    vyre.return %4 : i32
  }
  vyre.kernel private @add(%pairs: !vyre.buffer<!vyre.struct<weight: i8, value: f32>>, %totals: !vyre.buffer<i32, read_write>, %limit: i64) workgroup_size(64) {
    %0 = vyre.global_id x
    %1 = vyre.load %pairs[%0] : !vyre.buffer<!vyre.struct<weight: i8, value: f32>>
    %2 = vyre.call @weigh(%1) : (!vyre.struct<weight: i8, value: f32>) -> i32
    %3 = arith.trunci %limit : i64 to i32
    %c2_i32 = arith.constant 2 : i32
    %4 = vyre.var %2 : i32
    vyre.loop {
      %7 = vyre.get %4 : i32
      %8 = arith.cmpi ule, %7, %3 : i32
      vyre.if %8 {
        vyre.break
      }
      %9 = vyre.divu %7, %c2_i32 : i32
      vyre.set %4, %9 : i32
    }
    %5 = vyre.get %4 : i32
    %6 = vyre.atomic add %totals[%0], %5 : !vyre.buffer<i32, read_write>
  }
  vyre.program @stored(%pairs: !vyre.buffer<!vyre.struct<weight: i8, value: f32>>, %limit: i64, %trips: i64, %text: !vyre.buffer<i8>) state(%totals: !vyre.buffer<i32>) -> (sums: !vyre.buffer<i32>, bytes: !vyre.buffer<i8>, status: !vyre.buffer<i32>) {
    %c1_i64 = arith.constant 1 : i64
    %0 = vyre.repeat %arg0 to %trips carry(%arg1 = %totals) : !vyre.buffer<i32> {
      %1 = vyre.dispatch @add[%c1_i64](%pairs, inout %arg1, %limit) : !vyre.buffer<!vyre.struct<weight: i8, value: f32>>, !vyre.buffer<i32>, i64
      vyre.yield %1 : !vyre.buffer<i32>
    }
    %sums = vyre.scan.prefix_sum %0 : !vyre.buffer<i32>
    %bytes, %status = vyre.decode.hex %text
    vyre.return %sums, %bytes, %status, %0 : !vyre.buffer<i32>, !vyre.buffer<i8>, !vyre.buffer<i32>, !vyre.buffer<i32>
  }
}

