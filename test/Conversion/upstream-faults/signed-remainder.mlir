// Vulkan leaves OpSRem and OpSMod undefined for negative operands. Some drivers
// give the right answer anyway, so the binary is checked as well as the result.
// Upstream's pattern for `remsi` is right, so there is no fault of its own to show.

// RUN: validate-kernels.sh %s \
// RUN:   | FileCheck %s --check-prefix=BINARY --implicit-check-not='OpS{{Rem|Mod}}'
// RUN: validate-kernels.sh %s --target desktop \
// RUN:   | FileCheck %s --check-prefix=BINARY --implicit-check-not='OpS{{Rem|Mod}}'
// BINARY: OpUMod

// RUN: %run %s --grid 1 --input divisors=3,3,-3,-3 --input words=7,-7,7,-7 \
// RUN:   --input longs=7,-7,7,-7 | FileCheck %s
// CHECK: words = [1, -1, 1, -1]
// CHECK: longs = [1, -1, 1, -1]

vyre.kernel @remainders(%divisors: !vyre.buffer<i32>, %words: !vyre.buffer<i32, read_write>,
                        %longs: !vyre.buffer<i64, read_write>) workgroup_size(16) {
  %i = vyre.global_id x
  %divisor = vyre.load %divisors[%i] : !vyre.buffer<i32>
  %word = vyre.load %words[%i] : !vyre.buffer<i32, read_write>
  %short_rest = arith.remsi %word, %divisor : i32
  vyre.store %short_rest, %words[%i] : !vyre.buffer<i32, read_write>
  %long_divisor = arith.extsi %divisor : i32 to i64
  %long = vyre.load %longs[%i] : !vyre.buffer<i64, read_write>
  %long_rest = vyre.rems %long, %long_divisor : i64
  vyre.store %long_rest, %longs[%i] : !vyre.buffer<i64, read_write>
}
