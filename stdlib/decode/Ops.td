//===- Ops.td - Decoders of text ---------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_DecodeBase64UrlOp : Vyre_PortedOp<
    "decode.base64url", "decode::expandBase64Url",
    [Vyre_Input<"text", Vyre_I8, "The characters to decode">,
     Vyre_ScalarInput<"capacity", I32, "The most bytes to give; by default, all">],
    [Vyre_Flag<"skip_whitespace",
               "Ignore ASCII white space and a leading UTF-8 byte-order mark",
               /*onCommandLine=*/true>,
     Vyre_Flag<"canonical", "Refuse surplus padding and stray trailing bits">],
    [Vyre_Output<"bytes", Vyre_I8, "The decoded bytes; none on failure">,
     Vyre_Status]> {
  let summary = "Decodes base64url (RFC 4648, section 5)";
  let description = [{
    Padding is optional. If there is any, it ends the text and makes its length
    a multiple of 4. With `canonical`, it may not be a whole group of four, and
    the bits of the last character that are in no byte must be 0.

    Of several faults, code 3 comes first, then code 1, then whichever of 2 and
    5 a reader would meet first. Offsets count every byte of `text`, white space
    too.

    | Code | Meaning | Detail |
    |---|---|---|
    | 0 | success | the number of bytes |
    | 3 | bad padding | the offset of the first character that follows padding, else of the padding |
    | 1 | the data's length is 1 modulo 4 | 0 |
    | 2 | a character outside the alphabet, or one with stray bits | its offset |
    | 5 | the bytes exceed `capacity` | 0 |

    The op reads the text once, or twice with `skip_whitespace`, which also
    takes 8 bytes of scratch for each 16 KiB of text.

    ```mlir
    %bytes, %status = vyre.decode.base64url %text {skip_whitespace}
    %head, %fits = vyre.decode.base64url %text capacity(%n)
    ```
  }];
  let explain = "decode::explainBase64Url";
}
