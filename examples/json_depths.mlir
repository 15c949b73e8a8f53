// The offset and the depth of each value in a JSON file, and for an array or an
// object the offset of its closing bracket.
//
//   vyre-run examples/json_depths.mlir --input json=@FILE
//
// It expects valid JSON: only a close with no open is reported.
!words = !vyre.buffer<i32>
!flags = !vyre.buffer<i8>

vyre.program @json_depths(%json: !vyre.buffer<i8>)
    -> (offsets: !words, depths: !words, closes: !words, status: !words) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %colon = arith.constant 4 : i32
  %size = vyre.capacity %json : !vyre.buffer<i8>
  %room = arith.trunci %size : i64 to i32

  // A token's first byte, after any number of whole strings. The kinds are an
  // open, a close, a string, a number or a word, and a colon. No two can match
  // one byte, so there is always room.
  %ends, %kinds, %fits = vyre.match.regex %json capacity(%room) {patterns = [
      "\\A([^\"]|\"([^\"\\\\]|\\\\.)*\")*[{[]",
      "\\A([^\"]|\"([^\"\\\\]|\\\\.)*\")*[]}]",
      "\\A([^\"]|\"([^\"\\\\]|\\\\.)*\")*\"",
      "\\A(\\xef\\xbb\\xbf|([^\"]|\"([^\"\\\\]|\\\\.)*\")*[,:\\s[])?[-0-9tfn]",
      "\\A([^\"]|\"([^\"\\\\]|\\\\.)*\")*:"]}
  %partners, %parents, %status = vyre.tree.match_brackets %kinds

  %steps, %ones = vyre.map %kinds : !words -> !words, !words {
  ^bb0(%kind: i32):
    %is_open = arith.cmpi eq, %kind, %c0 : i32
    %is_close = arith.cmpi eq, %kind, %c1 : i32
    %down = arith.extsi %is_close : i1 to i32
    %step = arith.select %is_open, %c1, %down : i32
    vyre.yield %step, %c1 : i32, i32
  }
  %all_depths = vyre.scan.prefix_sum %steps {exclusive} : !words
  %following = vyre.scan.prefix_sum %ones : !words

  // A string before a colon is a key.
  %is_value = vyre.map %kinds, %following : !words, !words -> !flags {
  ^bb0(%kind: i32, %index: i32):
    %next = vyre.load %kinds[%index] : !words
    %no_close = arith.cmpi ne, %kind, %c1 : i32
    %no_colon = arith.cmpi ne, %kind, %colon : i32
    %no_key = arith.cmpi ne, %next, %colon : i32
    %starts = arith.andi %no_close, %no_colon : i1
    %keep = arith.andi %starts, %no_key : i1
    %flag = arith.extui %keep : i1 to i8
    vyre.yield %flag : i8
  }
  // A missing partner is out of range, so its offset comes out as 2^32 - 1.
  %all_offsets, %all_closes = vyre.map %ends, %partners : !words, !words -> !words, !words {
  ^bb0(%end: i32, %partner: i32):
    %partner_end = vyre.load %ends[%partner] : !words
    %offset = arith.subi %end, %c1 : i32
    %close = arith.subi %partner_end, %c1 : i32
    vyre.yield %offset, %close : i32, i32
  }
  %offsets = vyre.data.compact %all_offsets, %is_value : !words
  %depths = vyre.data.compact %all_depths, %is_value : !words
  %closes = vyre.data.compact %all_closes, %is_value : !words
  vyre.return %offsets, %depths, %closes, %status : !words, !words, !words, !words
}
