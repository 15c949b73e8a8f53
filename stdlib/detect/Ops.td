//===- Ops.td - Detectors ----------------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

class Vyre_DetectOp<string name, list<Vyre_Output> more = []> : Vyre_PortedOp<
    "detect." # name, "detect::expandDetectors",
    [Vyre_Input<"text", Vyre_I8, "Any bytes">,
     Vyre_CapacityInput<"The most matches to give; vyre-run finds it">], [],
    [Vyre_Output<"starts", Vyre_I32, "Where each match starts, ascending">,
     Vyre_Output<"ends", Vyre_I32, "The offset after each match">] # more
    # [Vyre_StatusWith<": the number of matches. Code 5 means that it is over 'capacity'">]> {
  let explain = "detect::explain";
}

def Vyre_DetectAllOp
    : Vyre_DetectOp<"all", [Vyre_Output<"ids", Vyre_I32, "The number of each match's detector">]> {
  let summary = "Runs all 22 detectors";
  let description = [{
    It gives what each gives alone, by start and then by id. One detector's matches do not
    overlap, and are found as by `vyre.match.regex_spans`. The detectors read the text one
    after another. `capacity` must also hold the few candidates that a later test drops,
    such as a mailbox that is too long.

    | Id | Detector | Id | Detector |
    |---|---|---|---|
    | 0 | `file_magic` | 11 | `sql_injection` |
    | 1 | `base64_run` | 12 | `command_injection` |
    | 2 | `hex_run` | 13 | `xss` |
    | 3 | `high_entropy_window` | 14 | `xxe` |
    | 4 | `email` | 15 | `ssrf` |
    | 5 | `url` | 16 | `lfi` |
    | 6 | `uuid` | 17 | `rfi` |
    | 7 | `ipv4` | 18 | `path_traversal` |
    | 8 | `ipv6` | 19 | `obfuscated_js` |
    | 9 | `jwt` | 20 | `packed_binary` |
    | 10 | `pem_block` | 21 | `xor_single_byte` |

    Those from 11 on are signatures: they know common forms, miss others, and also match
    harmless text. Use them to sift logs, not to defend a service.
    [Detectors](../detectors.md) has their hit rates.

    ```mlir
    %starts, %ends, %ids, %status = vyre.detect.all %text capacity(%n)
    ```
  }];
}

class Vyre_Detector<string name, string title, string text> : Vyre_DetectOp<name> {
  let summary = title;
  let description = text # " See `vyre.detect.all`.\n\n```mlir\n%starts, %ends, %status = "
      "vyre.detect." # name # " %text capacity(%n)\n```";
}

def Vyre_DetectFileMagicOp : Vyre_Detector<"file_magic", "Finds the magic numbers of files",
    "It knows ELF, Mach-O, Java classes, WebAssembly, PNG, GIF, JPEG, WebP, WAVE, AVI, Ogg, "
    "PDF, OLE, SQLite, ZIP, 7z, RAR, tar, gzip, bzip2, xz, zstd and LZ4 anywhere in the text. "
    "`MZ` and `#!/` are so short that they count only at its start.">;
def Vyre_DetectBase64RunOp : Vyre_Detector<"base64_run", "Finds long runs of base64",
    "A run is 32 or more characters of the standard alphabet, and any padding.">;
def Vyre_DetectHexRunOp : Vyre_Detector<"hex_run", "Finds long runs of hexadecimal",
    "A run is 32 or more digits, of either case.">;
def Vyre_DetectHighEntropyWindowOp : Vyre_Detector<
    "high_entropy_window", "Finds bytes that look compressed or encrypted",
    "The text is cut into whole windows of 256 bytes. A match is a run of those with at "
    "least 6.8 bits of entropy for each byte.">;
def Vyre_DetectEmailOp : Vyre_Detector<"email", "Finds mailboxes (RFC 5321)",
    "The local part may be quoted, and the domain may be one label or an IP address in "
    "brackets. As the RFC has it, `to=` before an address is part of it. One with over 254 "
    "bytes, 64 in its local part or 63 in a label is dropped.">;
def Vyre_DetectUrlOp : Vyre_Detector<"url", "Finds URIs that have an authority (RFC 3986)",
    "The scheme may be any. A match goes as far as the grammar allows, and so includes a "
    "full stop or a closing parenthesis that follows it.">;
def Vyre_DetectUuidOp : Vyre_Detector<"uuid", "Finds UUIDs (RFC 9562)",
    "They may be of any version and case, and are not part of a longer word.">;
def Vyre_DetectIpv4Op : Vyre_Detector<"ipv4", "Finds IPv4 addresses (RFC 3986)",
    "Each of the four numbers is up to 255, with no leading zero. They are not part of a "
    "longer word, or of a longer row of dotted numbers.">;
def Vyre_DetectIpv6Op : Vyre_Detector<"ipv6", "Finds IPv6 addresses (RFC 4291)",
    "They may have `::`, and may end as an IPv4 address. They are not part of a longer word, "
    "or of a longer row of groups.">;
def Vyre_DetectJwtOp : Vyre_Detector<"jwt", "Finds JSON Web Tokens (RFC 7519)",
    "A token has three or five parts of base64url. The first must start as a JSON object does, "
    "and have `\"alg\"`; the JSON is not parsed, and no signature is verified.">;
def Vyre_DetectPemBlockOp : Vyre_Detector<"pem_block", "Finds blocks of PEM (RFC 7468)",
    "Both boundaries have the same label, of up to 255 bytes, with only base64 and white "
    "space between them.">;

class Vyre_Signature<string name, string what, string text>
    : Vyre_Detector<name, "Finds signatures of " # what, text>;

defvar Vyre_Escapes = " Case is ignored, and most punctuation may be escaped as in a URL.";

def Vyre_DetectSqlInjectionOp : Vyre_Signature<"sql_injection", "SQL injection", !strconcat(
    "They are unions, tautologies, subqueries, stacked statements, delays, and functions "
    "that leak data.", Vyre_Escapes)>;
def Vyre_DetectCommandInjectionOp : Vyre_Signature<
    "command_injection", "commands injected into a shell", !strconcat(
    "They are a separator or a substitution, and then a command that probes often use.",
    Vyre_Escapes)>;
def Vyre_DetectXssOp : Vyre_Signature<"xss", "cross-site scripting", !strconcat(
    "They are tags, handlers and schemes that run scripts, so most web pages match too.",
    Vyre_Escapes)>;
def Vyre_DetectXxeOp : Vyre_Signature<"xxe", "external entities in XML", !strconcat(
    "They are entities, document types and inclusions that name a file or a server.",
    Vyre_Escapes)>;
def Vyre_DetectSsrfOp : Vyre_Signature<"ssrf", "server-side request forgery", !strconcat(
    "They are parameters that name a loopback or private address, any URL of a link-local "
    "one, and `gopher` or `dict` with a port.", Vyre_Escapes)>;
def Vyre_DetectLfiOp : Vyre_Signature<"lfi", "local file inclusion", !strconcat(
    "They are PHP's wrappers, paths to the system's files, and a name that `%00` cuts.",
    Vyre_Escapes)>;
def Vyre_DetectRfiOp : Vyre_Signature<"rfi", "remote file inclusion", !strconcat(
    "They are a URL in a parameter that usually names a file, or one of a script that ends "
    "with `?` or `%00`.", Vyre_Escapes)>;
def Vyre_DetectPathTraversalOp : Vyre_Signature<"path_traversal", "path traversal",
    "They are `../` twice in a row, at the start of a parameter, or with any part escaped.">;
def Vyre_DetectObfuscatedJsOp : Vyre_Signature<"obfuscated_js", "obfuscated JavaScript",
    "They are packers' preambles, code that is decoded and run, names such as `_0x1a2b`, "
    "and plain ASCII written as escapes or codes.">;
def Vyre_DetectPackedBinaryOp : Vyre_Signature<"packed_binary", "packed executables",
    "They are the marks and section names of UPX, ASPack, MPRESS, Themida, VMProtect and "
    "a few others.">;
def Vyre_DetectXorSingleByteOp : Vyre_Signature<"xor_single_byte", "text under XOR with one byte",
    "They are strings that programs often have, such as the DOS stub's message and `http://`, "
    "under any key but 0.">;
