//===- Ops.td - Decompressors ------------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

class Vyre_DecompressOp<string name, string expansion, string text,
                        list<Vyre_Flag> flags = []> : Vyre_PortedOp<
    "decompress." # name, "decompress::" # expansion,
    [Vyre_Input<"data", Vyre_I8, "One stream, or the bytes of a batch">,
     Vyre_CapacityInput<"The most bytes that each stream may give">,
     Vyre_BatchInput<"The n + 1 bounds of a batch of n streams">],
    flags,
    [Vyre_Output<"bytes", Vyre_I8, "The streams' outputs; none on failure">,
     Vyre_Output<"bounds", Vyre_Word<"Bounds">, "Their n + 1 offsets; none on failure">,
     Vyre_Status]> {
  let description = text # " Batches and codes are as for "
      "`vyre.decompress.deflate`.\n\n```mlir\n%bytes, %bounds, %status = "
      "vyre.decompress." # name # " %data capacity(%most)\n```";
  let explain = "decompress::explain";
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

    A stream takes one workgroup of 32, so one alone is much faster on a CPU, and
    thousands are needed to fill a GPU. Every few MiB of the longest take a
    submission. `bytes` has `capacity` for each stream, and a batch needs as much
    again in scratch.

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

let summary = "Decompresses LZ4 frames or blocks", magics = ["04224d18"] in
def Vyre_DecompressLz4Op : Vyre_DecompressOp<
    "lz4", "expandLz4",
    "A stream is one or more frames, which may be skippable, with linked or "
    "independent blocks. Checksums and sizes are verified. The legacy frame is not "
    "supported, and a frame that names a dictionary gives code 3 if it uses it. A distance of 0 is refused, and so is a match "
    "with fewer than five literals after it, though liblz4 lets some of those pass.",
    [Vyre_Flag<"block", "Each stream is one bare block">]>;
