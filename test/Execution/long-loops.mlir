// Old lavapipe stops a shader's loops after 65,535 trips, and says nothing.
// RUN: %run %s --entry count --grid 1 --param n=60000 --size out=1 | FileCheck %s --check-prefix=SHORT
// RUN: %if long-loops %{ \
// RUN:   %run %s --entry count --grid 1 --param n=70000 --size out=1 | FileCheck %s --check-prefix=LONG \
// RUN: %} %else %{ \
// RUN:   not %run %s --entry count --grid 1 --param n=70000 --size out=1 2>&1 \
// RUN:     | FileCheck %s --check-prefix=CUT --implicit-check-not="out =" \
// RUN: %}
// SHORT: out = [60000]
// LONG: out = [70000]
// CUT: error: {{.*}}cut a loop
vyre.kernel @count(%n: i32, %out: !vyre.buffer<i32, read_write>) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %zero to %n step %one : i32 {
    %0 = vyre.atomic add %out[%zero], %one : !vyre.buffer<i32, read_write>
  }
}

// It also runs the lanes that a small workgroup lacks, where this loop would not end.
// RUN: %run %s --entry search --grid 1 --input in=0,0,7 --size out=1 | FileCheck %s --check-prefix=FOUND
// FOUND: out = [2]
vyre.kernel @search(%in: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>) workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %position = vyre.var %zero : i32
  vyre.loop {
    %i = vyre.get %position : i32
    %value = vyre.load %in[%i] : !vyre.buffer<i32>
    %is_set = arith.cmpi ne, %value, %zero : i32
    vyre.if %is_set {
      vyre.store %i, %out[%zero] : !vyre.buffer<i32, read_write>
      vyre.return
    }
    %next = arith.addi %i, %one : i32
    vyre.set %position, %next : i32
  }
}

// The counter stops at the bound, where adding the step would overflow.
// RUN: %run %s --entry near_the_top --grid 1 --input bounds=2147483640,2147483647,5 --size out=1 \
// RUN:   | FileCheck %s --check-prefix=FOUND
vyre.kernel @near_the_top(%bounds: !vyre.buffer<i32>, %out: !vyre.buffer<i32, read_write>)
    workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %b:3 = vyre.load %bounds[%zero] : !vyre.buffer<i32>
  scf.for %i = %b#0 to %b#1 step %b#2 : i32 {
    %0 = vyre.atomic add %out[%zero], %one : !vyre.buffer<i32, read_write>
  }
}
