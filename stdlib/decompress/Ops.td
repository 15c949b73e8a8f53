//===- Ops.td - Decompressors ------------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

class Vyre_DecompressOp<string name, string expansion, string text,
                        list<Vyre_Flag> flags = [],
                        list<Vyre_OperandPort> inputs = []> : Vyre_PortedOp<
    "decompress." # name, "decompress::" # expansion,
    [Vyre_Input<"data", Vyre_I8, "One stream, or the bytes of a batch">,
     Vyre_CapacityInput<"The most bytes that each stream may give">,
     Vyre_BatchInput<"The n + 1 bounds of a batch of n streams">] # inputs,
    flags,
    [Vyre_Output<"bytes", Vyre_I8, "The streams' outputs; none on failure">,
     Vyre_Output<"bounds", Vyre_Word<"Bounds">, "Their n + 1 offsets; none on failure">,
     Vyre_Status]> {
  let description = text # " Batches and codes are as for "
      "`vyre.decompress.deflate`.\n\n```mlir\n%bytes, %bounds, %status = "
      "vyre.decompress." # name # " %data capacity(%most)\n```";
  let explain = "decompress::explain";
  let pieceOp = "decompress.piece";
}

def Vyre_DecompressDeflateOp : Vyre_DecompressOp<"deflate", "expandDeflate", ""> {
  let summary = "Decompresses bare DEFLATE streams (RFC 1951)";
  let description = [{
    Without `offsets`, all of `data` is one stream. With them, it is cut as for
    `vyre.hash.xxhash64`, and the status is that of the first stream that fails.
    A failure's detail is an offset in `data`.

    | Code | Meaning |
    |---|---|
    | 0 | success; the detail is the number of bytes |
    | 1 | the stream is cut short |
    | 2 | the compressed data is not valid |
    | 3 | the header is not valid, or asks for a dictionary |
    | 4 | a checksum or a length does not match |
    | 5 | a stream gives more than `capacity` |
    | 6 | other data follows the stream |

    In a batch a stream takes one workgroup of 32, so thousands are needed to fill a
    GPU. Every few MiB of the longest take a submission. `bytes` has `capacity` for each
    stream, and a batch needs as much again in scratch.

    One stream alone is spread over the device. The op finds where its blocks start,
    decodes from each such place without knowing the bytes before it, and fills those in
    afterwards. That takes `capacity` in scratch. Blocks with fixed codes cannot be found,
    so a stream of only those, or of one long block, takes one workgroup, and is much
    faster on a CPU.

    ```mlir
    %bytes, %bounds, %status = vyre.decompress.deflate %data capacity(%most)
        offsets(%offsets)
    ```
  }];
}

let summary = "Decompresses zlib streams (RFC 1950)" in
def Vyre_DecompressZlibOp : Vyre_DecompressOp<
    "zlib", "expandZlib", "The checksum is verified.">;

let summary = "Decompresses gzip files (RFC 1952)", magics = ["1f8b"] in
def Vyre_DecompressGzipOp : Vyre_DecompressOp<
    "gzip", "expandGzip",
    "A file may have several members, and zeros after each. Names, comments and "
    "extra fields are skipped, and each must be under 64 KiB. Checksums and lengths "
    "are verified.">;

defvar Vyre_OneWorkgroup =
    " A stream takes one workgroup even if it is alone, and is then much faster on a CPU.";

let summary = "Decompresses LZ4 frames or blocks", magics = ["04224d18", "02214c18"] in
def Vyre_DecompressLz4Op : Vyre_DecompressOp<
    "lz4", "expandLz4", !strconcat(
    "A stream is one or more frames, which may be skippable or legacy ones, with linked or "
    "independent blocks. Checksums and sizes are verified. A frame that names a "
    "dictionary gives code 3 if it uses it. A distance of 0 is refused, and so is a match "
    "with fewer than five literals after it, though liblz4 lets some of those pass.",
    Vyre_OneWorkgroup),
    [Vyre_Flag<"block", "Each stream is one bare block">]>;

let summary = "Decompresses Snappy, framed or raw", magics = ["ff060000734e61507059"] in
def Vyre_DecompressSnappyOp : Vyre_DecompressOp<
    "snappy", "expandSnappy", !strconcat(
    "A stream is framed if it starts with the identifier of the framing format, as no raw "
    "one can. Checksums and lengths are verified.", Vyre_OneWorkgroup)>;

def Vyre_ZstdDictionary : Vyre_Input<
    "dictionary", Vyre_I8, "A dictionary of zstd, or any bytes that precede each frame", true>;

let summary = "Decompresses Zstandard frames (RFC 8878)", magics = ["28b52ffd", "502a4d18"] in
def Vyre_DecompressZstdOp : Vyre_DecompressOp<
    "zstd", "expandZstd", !strconcat(
    "A stream is one or more frames, which may be skippable. Checksums and sizes are "
    "verified. A frame that names a dictionary other than `dictionary`, or whose window is "
    "over 2 GiB, gives code 3. The place of damage is the header of its block. Each compressed "
    "block takes a submission. Up to 16,384 streams are decoded together, and each takes 6 KiB "
    "of scratch and twice its `capacity`, up to 256 KiB.", Vyre_OneWorkgroup),
    [], [Vyre_ZstdDictionary]>;

let role = "Partial" in
def Vyre_MoreInput : Vyre_ScalarInput<"more", I32, "1 if more input follows; by default, 0">;

def Vyre_DecompressPieceOp : Vyre_PortedOp<
    "decompress.piece", "decompress::expandPiece",
    [Vyre_Input<"data", Vyre_I8, "The stream, from the first byte that was not taken">,
     Vyre_CapacityInput<"The most bytes to give">,
     Vyre_Input<"resume", Vyre_Byte<"Resume">, "The last run's state; at first, empty", true>,
     Vyre_MoreInput, Vyre_ZstdDictionary],
    [Vyre_Choice<"format", ["gzip", "zlib", "deflate", "lz4", "snappy", "zstd"],
                 "The op whose stream it is">],
    [Vyre_Output<"bytes", Vyre_I8, "The next of the stream's output">,
     Vyre_Output<"state", Vyre_Byte<"Resume">, "For the next run; empty once the stream has ended">,
     Vyre_StatusWith<": on success, how many bytes of 'data' were taken">]> {
  let summary = "Decompresses the next piece of a stream of any size";
  let description = [{
    It goes on until the stream ends, `bytes` is nearly full, or with `more` the rest of
    `data` is too short to go on with. Give the next run `state` as its `resume`, and the
    input from the first byte that was not taken. The engine and `vyre-run` do this for
    the other decompressors by themselves.

    A run that takes and gives nothing needs more `data` or more `capacity`: LZ4, Snappy
    and zstd stop only between blocks, and raw Snappy is one block. The codes are those
    of `vyre.decompress.deflate`, but for 5, which never comes.

    A state has the latest output, as far back as a match may reach. It is only for the
    version of vyre that made it. Only zstd reads `dictionary`.

    ```mlir
    %bytes, %state, %status = vyre.decompress.piece %data capacity(%most) resume(%last)
        more(%one) {format = "zstd"}
    ```
  }];
  let explain = "decompress::explain";
}
