// CHECK: spirv.GroupNonUniformShuffle
// CHECK-NOT: spirv.GroupNonUniformShuffle
func.func @twice(%x: i32, %lane: i32, %takes_part: i1) -> (i32, i32) {
  %from_all = spirv.GroupNonUniformShuffle <Subgroup> %x, %lane : i32, i32
  %chosen = scf.if %takes_part -> i32 {
    %from_some = spirv.GroupNonUniformShuffle <Subgroup> %x, %lane : i32, i32
    scf.yield %from_some : i32
  } else {
    scf.yield %x : i32
  }
  return %from_all, %chosen : i32, i32
}
