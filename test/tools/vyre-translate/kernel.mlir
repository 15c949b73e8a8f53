// RUN: vyre-translate %s --vyre-to-spirv --kernel second -o %t.spv
// RUN: %spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=BINARY --implicit-check-not=first
// BINARY: OpEntryPoint GLCompute %second "second"
// BINARY: LocalSize 2 1 1

// RUN: vyre-translate %s --extract-spirv --kernel first \
// RUN:   | FileCheck %s --check-prefix=TEXT --implicit-check-not=second
// TEXT: spirv.module @first

// RUN: fails.sh vyre-translate %s --vyre-to-spirv | FileCheck %s --check-prefix=SEVERAL
// RUN: fails.sh vyre-translate %s --extract-spirv | FileCheck %s --check-prefix=SEVERAL
// SEVERAL: error: choose a kernel with --kernel; the kernels are first, second

// RUN: fails.sh vyre-translate %s --vyre-to-spirv --kernel helper \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no kernel 'helper'; the kernels are first, second

// RUN: echo | fails.sh vyre-translate --vyre-to-spirv | FileCheck %s --check-prefix=NONE
// NONE: error: the module has no kernel

vyre.kernel @first() workgroup_size(1) {}
vyre.kernel @second() workgroup_size(2) {}
vyre.func @helper() {}
