// Decodes base64url a character at a time, by one invocation. The library's
// vyre.decode.base64url does the same in parallel.
//
//   vyre-run examples/base64url.mlir --input text=100,110,108,121,90,81 --param capacity=16
//
// `status` is a code and a detail. On failure there are no bytes. Of several
// faults the first in this list counts, except that 2 and 5 count as they are met:
//   3  bad padding                            the offset
//   1  the data's length is 1 modulo 4        0
//   2  a character outside the alphabet       the offset
//   5  there are more than `capacity` bytes   0
//   0  success                                the number of bytes

!text = !vyre.buffer<i8>
!bytes = !vyre.buffer<i8, read_write>
!words = !vyre.buffer<i32, read_write>

vyre.program @base64url(%text: !text, %capacity: i32)
    -> (bytes: !vyre.buffer<i8>, status: !vyre.buffer<i32>) {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  // There are never more bytes than characters.
  %characters = vyre.capacity %text : !text
  %allowed = arith.extui %capacity : i32 to i64
  %room = arith.minui %characters, %allowed : i64
  %no_bytes = vyre.alloc %room : !vyre.buffer<i8>
  %no_length = vyre.alloc %one : !vyre.buffer<i32>
  %no_status = vyre.alloc %two : !vyre.buffer<i32>
  %written, %length, %status =
      vyre.dispatch @run[%one](%text, inout %no_bytes, inout %no_length, inout %no_status)
      : !text, !vyre.buffer<i8>, !vyre.buffer<i32>, !vyre.buffer<i32>
  %bytes = vyre.set_length %written, %length : !vyre.buffer<i8>
  vyre.return %bytes, %status : !vyre.buffer<i8>, !vyre.buffer<i32>
}

vyre.kernel private @run(%text: !text, %bytes: !bytes, %length: !words, %status: !words)
    workgroup_size(1) {
  %zero = arith.constant 0 : i32
  %code, %detail = vyre.call @decode(%text, %bytes) : (!text, !bytes) -> (i32, i32)
  vyre.store %code, %detail, %status[%zero] : !words
  %succeeded = arith.cmpi eq, %code, %zero : i32
  vyre.if %succeeded { vyre.store %detail, %length[%zero] : !words }
}

// Gives the status.
vyre.func @decode(%text: !text, %bytes: !bytes) -> (i32, i32) {
  %success = arith.constant 0 : i32
  %bad_length = arith.constant 1 : i32
  %bad_character = arith.constant 2 : i32
  %bad_padding = arith.constant 3 : i32
  %output_full = arith.constant 5 : i32
  %false = arith.constant false
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %six = arith.constant 6 : i32

  // Padding, if there is any, ends the text and makes its length a multiple of 4.
  %size = vyre.length %text : !text
  %data_end = vyre.call @skip(%text, %zero, %false) : (!text, i32, i1) -> i32
  %padding_end = vyre.call @skip(%text, %data_end, %true) : (!text, i32, i1) -> i32
  %goes_on = arith.cmpi ult, %padding_end, %size : i32
  vyre.if %goes_on { vyre.return %bad_padding, %padding_end : i32, i32 }
  %is_padded = arith.cmpi ult, %data_end, %size : i32
  %excess = arith.andi %size, %three : i32
  %is_ragged = arith.cmpi ne, %excess, %zero : i32
  %falls_short = arith.andi %is_padded, %is_ragged : i1
  vyre.if %falls_short { vyre.return %bad_padding, %data_end : i32, i32 }

  %last_group = arith.andi %data_end, %three : i32
  %is_lone = arith.cmpi eq, %last_group, %one : i32
  vyre.if %is_lone { vyre.return %bad_length, %zero : i32, i32 }

  %capacity = vyre.length %bytes : !bytes
  %cursor = vyre.var %zero : i32
  %count = vyre.var %zero : i32
  %recent = vyre.var %zero : i32
  vyre.loop {
    %at = vyre.get %cursor : i32
    %finished = arith.cmpi eq, %at, %data_end : i32
    vyre.if %finished { vyre.break }
    %following = arith.addi %at, %one : i32
    vyre.set %cursor, %following : i32

    %character = vyre.load %text[%at] : !text
    %sextet = vyre.call @sextet_of(%character) : (i8) -> i32
    %is_foreign = arith.cmpi slt, %sextet, %zero : i32
    vyre.if %is_foreign { vyre.return %bad_character, %at : i32, i32 }
    %older = vyre.get %recent : i32
    %raised = vyre.shl %older, %six : i32
    %bits = arith.ori %raised, %sextet : i32
    vyre.set %recent, %bits : i32

    // In a group of four, each character but the first completes a byte, and has
    // 4, 2 or 0 bits to spare.
    %phase = arith.andi %at, %three : i32
    %is_first = arith.cmpi eq, %phase, %zero : i32
    vyre.if %is_first { vyre.continue }
    %place = vyre.get %count : i32
    %is_full = arith.cmpi uge, %place, %capacity : i32
    vyre.if %is_full { vyre.return %output_full, %zero : i32, i32 }
    %taken = arith.addi %phase, %phase : i32
    %spare = arith.subi %six, %taken : i32
    %lowered = vyre.shru %bits, %spare : i32
    %byte = arith.trunci %lowered : i32 to i8
    vyre.store %byte, %bytes[%place] : !bytes
    %next_place = arith.addi %place, %one : i32
    vyre.set %count, %next_place : i32
  }
  %total = vyre.get %count : i32
  vyre.return %success, %total : i32, i32
}

// Gives the end of the run of '=', or of other characters, that begins at `start`.
vyre.func @skip(%text: !text, %start: i32, %over_padding: i1) -> i32 {
  %one = arith.constant 1 : i32
  %equals_sign = arith.constant 61 : i8
  %size = vyre.length %text : !text
  %cursor = vyre.var %start : i32
  vyre.loop {
    %at = vyre.get %cursor : i32
    %finished = arith.cmpi eq, %at, %size : i32
    vyre.if %finished { vyre.break }
    %character = vyre.load %text[%at] : !text
    %is_padding = arith.cmpi eq, %character, %equals_sign : i8
    %differs = arith.cmpi ne, %is_padding, %over_padding : i1
    vyre.if %differs { vyre.return %at : i32 }
    %following = arith.addi %at, %one : i32
    vyre.set %cursor, %following : i32
  }
  vyre.return %size : i32
}

// Gives a character's six bits, or -1.
vyre.func @sextet_of(%character: i8) -> i32 {
  // For each ASCII character, 1 more than its value. Everything else is 0, as is
  // a load past the table's end.
  %table = vyre.table dense<[
       0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
       0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,
       0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0, 63,  0,  0,  // -
      53, 54, 55, 56, 57, 58, 59, 60, 61, 62,  0,  0,  0,  0,  0,  0,  // 0 to 9
       0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15,  // A to O
      16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,  0,  0,  0,  0, 64,  // P to Z, _
       0, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41,  // a to o
      42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52                       // p to z
  ]> : tensor<123xi8>
  %one = arith.constant 1 : i32
  %index = arith.extui %character : i8 to i32
  %entry = vyre.load %table[%index] : !vyre.array<123 x i8, constant>
  %wide = arith.extui %entry : i8 to i32
  %sextet = arith.subi %wide, %one : i32
  vyre.return %sextet : i32
}
