// Where each of some runs starts, given their lengths.
vyre.program @offsets(%counts: !vyre.buffer<i32>) -> (offsets: !vyre.buffer<i32>) {
  %offsets = vyre.scan.prefix_sum %counts {exclusive} : !vyre.buffer<i32>
  vyre.return %offsets : !vyre.buffer<i32>
}
