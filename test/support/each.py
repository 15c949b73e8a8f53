"""Runs ops on many texts in one process, so that a driver compiles them once."""
import itertools

import harness

PROGRAM = """
!bytes = !vyre.buffer<i8>
!words = !vyre.buffer<i32>
!rows = !vyre.buffer<vector<4xi32>>
!out_bytes = !vyre.buffer<i8, read_write>
!out_rows = !vyre.buffer<vector<4xi32>, read_write>
// A case's row is its text's offset and length, and its output's offset and room.
vyre.kernel private @fetch(%all: !bytes, %rows: !rows, %case: i32, %text: !out_bytes,
    %length: !vyre.buffer<i32, read_write>) workgroup_size(256) {
  %i = vyre.global_id x
  %row = vyre.load %rows[%case] : !rows
  %fields:4 = vector.to_elements %row : vector<4xi32>
  %at = arith.addi %fields#0, %i : i32
  %byte = vyre.load %all[%at] : !bytes
  vyre.store %byte, %text[%i] : !out_bytes
  vyre.store %fields#1, %length[%i] : !vyre.buffer<i32, read_write>
}
vyre.kernel private @record(%bytes: !bytes, %status: !words, %rows: !rows, %case: i32,
    %all: !out_bytes, %log: !out_rows) workgroup_size(256) {
  %zero = arith.constant 0 : i32
  %step = arith.constant 256 : i32
  %me = vyre.global_id x
  %row = vyre.load %rows[%case] : !rows
  %fields:4 = vector.to_elements %row : vector<4xi32>
  %n = vyre.length %bytes : !bytes
  %count = arith.minui %n, %fields#3 : i32
  scf.for %i = %me to %count step %step : i32 {
    %at = arith.addi %fields#2, %i : i32
    %byte = vyre.load %bytes[%i] : !bytes
    vyre.store %byte, %all[%at] : !out_bytes
  }
  %is_first = arith.cmpi eq, %me, %zero : i32
  vyre.if %is_first {
    %words:2 = vyre.load %status[%zero] : !words
    %entry = vector.from_elements %words#0, %words#1, %n, %zero : vector<4xi32>
    vyre.store %entry, %log[%case] : !out_rows
  }
}
vyre.program @test(%all: !bytes, %rows: !rows, %longest: i64, %total: i64, %capacity: i32)
    -> (outputs: !bytes, log: !rows) {
  %one = arith.constant 1 : i64
  %size = arith.constant 256 : i64
  %groups = arith.ceildivui %longest, %size : i64
  %cases = vyre.capacity %rows : !rows
  %blank = vyre.alloc %total : !bytes
  %empty = vyre.alloc_like %rows : !rows -> !rows
  %r:2 = vyre.repeat %trip to %cases carry(%outputs = %blank, %log = %empty) : !bytes, !rows {
    %case = arith.trunci %trip : i64 to i32
    %room = vyre.alloc uninit %longest : !bytes
    %word = vyre.alloc uninit %one : !words
    %f:2 = vyre.dispatch @fetch[%groups](%all, %rows, %case, inout %room, inout %word)
        : !bytes, !rows, i32, !bytes, !words
    %text = vyre.set_length %f#0, %f#1 : !bytes
    %success = vyre.alloc %one : !words
    OPS
    %next:2 = vyre.dispatch @record[%one](%bytes, %status, %rows, %case, inout %outputs,
        inout %log) : !bytes, !words, !rows, i32, !bytes, !rows
    vyre.yield %next#0, %next#1 : !bytes, !rows
  }
  vyre.return %r#0, %r#1 : !bytes, !rows
}"""


def check_each(ops, texts, model, capacity=harness.NONE, flags=()):
    """`ops` make %bytes, and maybe %status, from %text and %capacity.

    `model` gives a text's code, detail and bytes. None stands for any code but 0, or any detail.
    """
    if harness.has_feature("interpreter"):
        # It looks for races, which more cases of one shape do not add to.
        texts = sorted(texts, key=len, reverse=True)
        good = itertools.islice((text for text in texts if model(text)[0] == 0), 1)
        texts = list(dict.fromkeys([*good, *texts[::max(len(texts) // 8, 1)]]))
    wanted = [model(text) for text in texts]
    starts, places = harness.bound(texts), harness.bound(data for _, _, data in wanted)
    rows = [word for start, text, place, (_, _, data) in zip(starts, texts, places, wanted)
            for word in (start, len(text), place, len(data))]
    source = PROGRAM if "%status" in ops else PROGRAM.replace("%bytes, %status", "%bytes, %success")
    got = harness.run(source.replace("OPS", ops), ["outputs", "log"],
                      {"all": b"".join(texts), "rows": harness.pack("i32", rows)}, flags=flags,
                      params={"longest": max(map(len, texts)), "total": places[-1],
                              "capacity": capacity})
    log = zip(*[iter(harness.unpack("i32", got["log"]))] * 4)
    for text, place, (code, detail, length, _), model in zip(texts, places, log, wanted):
        label = f"{ops}: {len(text)} bytes, {text[:40]!r}...{text[-12:]!r}"
        harness.expect(label, [code, detail, length],
                       [code or "a fault" if model[0] is None else model[0],
                        detail if model[1] is None else model[1], len(model[2])])
        harness.expect(label, got["outputs"][place:place + length], model[2])
