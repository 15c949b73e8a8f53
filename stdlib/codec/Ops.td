//===- Ops.td - Decoders and encoders of text --------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_Text : Vyre_Input<"text", Vyre_I8, "The characters to decode">;
def Vyre_Decoded : Vyre_Output<"bytes", Vyre_I8, "The decoded bytes; none on failure">;

class Vyre_DecodeOp<string name, string title, string text> : Vyre_PortedOp<
    "decode." # name, "codec::expandDecode",
    [Vyre_Text,
     Vyre_CapacityInput<"The most bytes to give; by default, all", /*optional=*/true>],
    [Vyre_Flag<"skip_whitespace",
               "Ignore ASCII white space and a leading UTF-8 byte-order mark",
               /*onCommandLine=*/true>,
     Vyre_Flag<"canonical", "Refuse surplus padding and stray trailing bits">],
    [Vyre_Decoded, Vyre_Status]> {
  let summary = "Decodes " # title;
  let description = text # " The codes are those of `vyre.decode.base64url`, "
      "but the fault is the first that a reader meets, and the detail of code 1 "
      "is the offset of the last digit.\n\n```mlir\n%bytes, %status = vyre.decode."
      # name # " %text {skip_whitespace}\n```";
  let explain = "[](const Failure &failure) { return codec::explainDecode(\""
      # name # "\", failure); }";
  let findCut = "[](codec::Piece text) { return codec::cutDigits(\"" # name
      # "\", text); }";
}

def Vyre_DecodeBase64UrlOp
    : Vyre_DecodeOp<"base64url", "base64url (RFC 4648, section 5)", ""> {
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
}

defvar Vyre_Joined = "Padding is optional. Unless the op is `canonical`, padded "
    "texts may be joined end to end, which takes a slower path.";

def Vyre_DecodeBase64Op : Vyre_DecodeOp<
    "base64", "base64 (RFC 4648, section 4)", Vyre_Joined>;
def Vyre_DecodeBase32Op : Vyre_DecodeOp<
    "base32", "base32 (RFC 4648, section 6)",
    !strconcat("Letters may be of either case. ", Vyre_Joined)>;
def Vyre_DecodeHexOp : Vyre_DecodeOp<
    "hex", "hexadecimal", "Letters may be of either case, and there is no padding.">;

def Vyre_Plain : Vyre_Input<"bytes", Vyre_I8, "The bytes to encode">;
def Vyre_Encoded : Vyre_Output<"text", Vyre_I8, "Their characters">;
def Vyre_Unpadded : Vyre_Flag<"unpadded", "Leave out the padding">;

class Vyre_EncodeOp<string name, string title, Vyre_Flag flag>
    : Vyre_PortedOp<"encode." # name, "codec::expandEncode", [Vyre_Plain], [flag],
                    [Vyre_Encoded]> {
  let summary = "Encodes in " # title;
  let description = "The text is one line, with no line end.\n\n```mlir\n"
      "%text = vyre.encode." # name # " %bytes\n```";
  let findCut = "codec::cutBytes";
}

def Vyre_EncodeBase64Op
    : Vyre_EncodeOp<"base64", "base64 (RFC 4648, section 4)", Vyre_Unpadded>;
def Vyre_EncodeBase64UrlOp
    : Vyre_EncodeOp<"base64url", "base64url (RFC 4648, section 5)", Vyre_Unpadded>;
def Vyre_EncodeBase32Op
    : Vyre_EncodeOp<"base32", "base32 (RFC 4648, section 6)", Vyre_Unpadded>;
def Vyre_EncodeHexOp : Vyre_EncodeOp<
    "hex", "hexadecimal", Vyre_Flag<"uppercase", "Use A to F, not a to f">>;

//===----------------------------------------------------------------------===//
// Escapes and UTF-8
//===----------------------------------------------------------------------===//

def Vyre_Form : Vyre_Flag<"form", "A plus sign stands for a space, as in HTML forms">;

def Vyre_DecodeUrlPercentOp : Vyre_PortedOp<
    "decode.url_percent", "codec::expandPercentDecode", [Vyre_Text], [Vyre_Form],
    [Vyre_Decoded, Vyre_Status]> {
  let summary = "Decodes the percent escapes of a URL (RFC 3986)";
  let description = [{
    Code 2 is a percent sign without two hexadecimal digits, and the detail is
    its offset. On success the detail is the number of bytes.

    ```mlir
    %bytes, %status = vyre.decode.url_percent %query {form}
    ```
  }];
  let explain = "codec::explainEscape";
  let findCut = "codec::cutPercent";
}

def Vyre_EncodeUrlPercentOp : Vyre_PortedOp<
    "encode.url_percent", "codec::expandPercentEncode", [Vyre_Plain], [Vyre_Form],
    [Vyre_Encoded]> {
  let summary = "Escapes bytes for a URL (RFC 3986)";
  let description = [{
    Letters, digits and `-._~` stay as they are. The text's capacity is three
    times that of the bytes.

    ```mlir
    %text = vyre.encode.url_percent %bytes
    ```
  }];
  let findCut = "codec::cutBytes";
}

def Vyre_DecodeUnicodeEscapesOp : Vyre_PortedOp<
    "decode.unicode_escapes", "codec::expandUnicodeEscapes", [Vyre_Text], [],
    [Vyre_Decoded, Vyre_Status]> {
  let summary = "Decodes backslash escapes, as in JSON, to UTF-8";
  let description = [{
    `\xHH`, `\uHHHH` and `\UHHHHHHHH` are code points, and two `\u` may be a pair
    of surrogates. A backslash may also come before one of `0abfnrtv\"'/`. Other
    bytes are copied.

    Code 2 is any other escape, a lone surrogate or a code point past U+10FFFF,
    and the detail is the offset of its backslash. On success the detail is the
    number of bytes. Scratch is a sixteenth of the text.

    ```mlir
    %bytes, %status = vyre.decode.unicode_escapes %text
    ```
  }];
  let explain = "codec::explainEscape";
  let findCut = "codec::cutEscapes";
}

def Vyre_DecodeUtf8ValidateOp : Vyre_PortedOp<
    "decode.utf8_validate", "codec::expandUtf8Validate", [Vyre_Text], [],
    [Vyre_Status]> {
  let summary = "Checks that a text is UTF-8 (RFC 3629)";
  let description = [{
    Code 2 is a sequence that is cut short, too long, a surrogate or past
    U+10FFFF, or a byte that starts none. The detail is where it starts.

    ```mlir
    %status = vyre.decode.utf8_validate %text
    ```
  }];
  let explain = "codec::explainUtf8";
  let findCut = "codec::cutUtf8";
}
