vyre.program @search(%text: !vyre.buffer<i8>, %most: i32)
    -> (first: !vyre.buffer<i32>, words: !vyre.buffer<i32>, ends: !vyre.buffer<i32>, lines: !vyre.buffer<i32>) {
  %first, %s0 = vyre.match.substring %text capacity(%most) {pattern = "B", first, ignore_case}
  %words, %i1, %s1 = vyre.match.aho_corasick %text capacity(%most) {patterns = ["ab"]}
  %ends, %i2, %s2 = vyre.match.regex %text capacity(%most) {patterns = ["B+"], ignore_case}
  %lines, %i3, %s3 = vyre.match.glob %text capacity(%most) {patterns = ["a*"]}
  vyre.return %first, %words, %ends, %lines : !vyre.buffer<i32>, !vyre.buffer<i32>, !vyre.buffer<i32>, !vyre.buffer<i32>
}
