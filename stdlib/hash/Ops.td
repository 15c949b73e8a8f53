//===- Ops.td - Hashes of messages -------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_Messages : Vyre_Input<"data", Vyre_I8, "One message, or the bytes of a batch">;
def Vyre_Offsets : Vyre_BatchInput<"The n + 1 bounds of a batch of n messages">;

let role = "Resume" in
class Vyre_Resume<Vyre_Element element>
    : Vyre_Input<"resume", element, "The partial result for the pieces before", true>;
let role = "Partial" in
def Vyre_Partial : Vyre_Flag<"partial", "More pieces follow: give a state to resume">;
let role = "Digest" in
class Vyre_Digest<Vyre_Element element, string summary>
    : Vyre_Output<"hash", element, summary>;

class Vyre_HashOp<string name, string expansion, Vyre_Element element,
                  int blockSize, string text,
                  list<Vyre_OperandPort> parameters = []>
    : Vyre_PortedOp<
          "hash." # name, "hash::" # expansion,
          !listconcat(
              [Vyre_Messages], !filter(port, parameters, !not(port.isOptional)),
              [Vyre_Offsets], !filter(port, parameters, port.isOptional),
              [Vyre_Resume<element>]),
          [Vyre_Partial], [Vyre_Digest<element, "The digest of each message">]> {
  let description = text # "\n\nBatches and pieces are as for `vyre.hash.xxhash64`"
      # !if(!eq(blockSize, 1), ".",
            ", with blocks of " # blockSize # " bytes.")
      # "\n\n```mlir\n%hash = vyre.hash." # name # " %data"
      # !interleave(!foreach(port, parameters,
            !if(port.isOptional, " " # port.name # "(%" # port.name # ")",
                ", %" # port.name)), "") # "\n```";
  let findCut = "hash::cutAtBlock<" # blockSize # ">";
}

def Vyre_HashXXHash64Op : Vyre_HashOp<
    "xxhash64", "expandXXHash64", Vyre_I64, 32, "",
    [Vyre_ScalarInput<"seed", I64, "The seed; by default, 0">]> {
  let summary = "Hashes one message or a batch with XXH64";
  let description = [{
    Without `offsets`, all of `data` is one message. With them, message `i` is
    the bytes from `offsets[i]` up to `offsets[i + 1]`, of any length and
    alignment. Offsets are clamped to `data`, a descending pair is an empty
    message, and fewer than two offsets are no message.

    One message may come in pieces. Hash each but the last with `partial`, and
    give the result to the next as `resume`; an empty one starts a message. A
    partial piece is a whole number of blocks, here of 32 bytes. The run fails
    with a message if a piece breaks these rules, or if a state comes from
    another op or another seed.

    XXH64 is serial within a message, so one message alone is faster on a CPU.
    In a batch, a message of up to 1 KiB takes one invocation, one of up to
    32 KiB takes four, and a longer one takes a workgroup. A batch needs 4 bytes
    of scratch for each message. Only a message that is alone is cut into short
    dispatches: give one of a GiB or more that way on a GPU with a watchdog.

    ```mlir
    %each = vyre.hash.xxhash64 %data offsets(%offsets) seed(%seed)
    %state = vyre.hash.xxhash64 %head {partial}
    %whole = vyre.hash.xxhash64 %tail resume(%state)
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Serial within a message
//===----------------------------------------------------------------------===//

class Vyre_SerialHashOp<string name, string expansion, Vyre_Element element,
                        int blockSize, string title, string text = "",
                        list<Vyre_OperandPort> parameters = []>
    : Vyre_HashOp<name, expansion, element, blockSize, !strconcat(text,
          "A message takes one invocation, so one alone is much faster on a "
          "CPU. Each MiB of the longest takes a submission."), parameters> {
  let summary = "Hashes one message or a batch with " # title;
}

def Vyre_HashXXHash3Op : Vyre_SerialHashOp<
    "xxhash3_64", "expandXXHash3", Vyre_I64, 64, "the 64-bit XXH3",
    "A last piece that resumes has more than 240 bytes. ",
    [Vyre_ScalarInput<"seed", I64, "The seed; by default, 0">]>;
def Vyre_HashFnv1a32Op : Vyre_SerialHashOp<
    "fnv1a32", "expandFnv1a32", Vyre_I32, 32, "the 32-bit FNV-1a">;
def Vyre_HashMurmur3Op : Vyre_SerialHashOp<
    "murmur3_32", "expandMurmur3", Vyre_I32, 32, "the 32-bit MurmurHash3", "",
    [Vyre_ScalarInput<"seed", I32, "The seed; by default, 0">]>;
def Vyre_HashSipHash13Op : Vyre_SerialHashOp<
    "siphash13", "expandSipHash13", Vyre_I64, 32, "SipHash-1-3", "",
    [Vyre_Input<"key", Vyre_I8, "16 bytes">]>;

class Vyre_DigestOp<string name, int blockSize, string title, int size,
                    string text = "">
    : Vyre_SerialHashOp<name, "expandDigest", Vyre_I8, blockSize, title,
                        !strconcat("A digest has ", !cast<string>(size),
                                   " bytes. ", text)>;

defvar Vyre_NotEmpty = "A last piece that resumes is not empty. ";

def Vyre_HashMd5Op : Vyre_DigestOp<"md5", 64, "MD5", 16>;
def Vyre_HashSha1Op : Vyre_DigestOp<"sha1", 64, "SHA-1", 20>;
def Vyre_HashSha224Op : Vyre_DigestOp<"sha224", 64, "SHA-224", 28>;
def Vyre_HashSha256Op : Vyre_DigestOp<"sha256", 64, "SHA-256", 32>;
def Vyre_HashSha384Op : Vyre_DigestOp<"sha384", 128, "SHA-384", 48>;
def Vyre_HashSha512Op : Vyre_DigestOp<"sha512", 128, "SHA-512", 64>;
def Vyre_HashSha3With256Op : Vyre_DigestOp<"sha3_256", 136, "SHA3-256", 32>;
def Vyre_HashSha3With512Op : Vyre_DigestOp<"sha3_512", 72, "SHA3-512", 64>;
def Vyre_HashRipemd160Op : Vyre_DigestOp<"ripemd160", 64, "RIPEMD-160", 20>;
def Vyre_HashBlake2bOp
    : Vyre_DigestOp<"blake2b", 128, "BLAKE2b", 64, Vyre_NotEmpty>;
def Vyre_HashBlake2sOp
    : Vyre_DigestOp<"blake2s", 64, "BLAKE2s", 32, Vyre_NotEmpty>;

def Vyre_HashHmacOp : Vyre_PortedOp<
    "hash.hmac", "hash::expandHmac",
    [Vyre_Messages, Vyre_Input<"key", Vyre_I8, "Of any length">, Vyre_Offsets],
    [Vyre_Choice<"algorithm",
                 ["sha256", "md5", "sha1", "sha224", "sha384", "sha512",
                  "sha3_256", "sha3_512", "ripemd160", "blake2b", "blake2s", "blake3"],
                 "The hash">],
    [Vyre_Digest<Vyre_I8, "The code of each message">]> {
  let summary = "The HMAC of one message or a batch (RFC 2104)";
  let description = [{
    Batches are as for `vyre.hash.xxhash64`. A message takes one invocation, and
    the op makes no promise against side channels.

    ```mlir
    %codes = vyre.hash.hmac %data, %key offsets(%offsets) {algorithm = "sha1"}
    ```
  }];
}

//===----------------------------------------------------------------------===//
// Parallel within a message
//===----------------------------------------------------------------------===//

let summary = "Hashes one message or a batch with BLAKE3" in
def Vyre_HashBlake3Op : Vyre_HashOp<
    "blake3", "expandBlake3", Vyre_I8, 1024,
    !strconcat("A digest has 32 bytes. ", Vyre_NotEmpty, "One message alone is "
               "spread over the device, with a sixteenth of its size in scratch. "
               "In a batch, each takes one invocation.")>;

let summary = "Hashes one message or a batch with BLAKE3 and a key" in
def Vyre_HashKeyedBlake3Op : Vyre_HashOp<
    "blake3_keyed", "expandKeyedBlake3", Vyre_I8, 1024,
    "It runs as `vyre.hash.blake3` does. Every piece of a message needs the same key.",
    [Vyre_Input<"key", Vyre_I8, "32 bytes">]>;

let summary = "Derives a key from one message or each of a batch with BLAKE3" in
def Vyre_HashBlake3DeriveKeyOp : Vyre_HashOp<
    "blake3_derive_key", "expandBlake3DeriveKey", Vyre_I8, 1024,
    "The message is the key material. It runs as `vyre.hash.blake3` does. Every piece "
    "of a message needs the same context.",
    [Vyre_Input<"context", Vyre_I8, "A fixed text that names the key's purpose">]>;

class Vyre_ChecksumOp<string name, string expansion, string title>
    : Vyre_HashOp<name, expansion, Vyre_I32, 1,
                  "One message alone is spread over the device. In a batch, one "
                  "of up to 4 KiB takes an invocation, and a longer one a "
                  "workgroup."> {
  let summary = "Sums one message or a batch with " # title;
}

def Vyre_HashCrc32Op : Vyre_ChecksumOp<"crc32", "expandCrc32", "zlib's CRC-32">;
def Vyre_HashCrc32cOp
    : Vyre_ChecksumOp<"crc32c", "expandCrc32c", "Castagnoli's CRC-32">;
def Vyre_HashAdler32Op : Vyre_ChecksumOp<"adler32", "expandAdler32", "Adler-32">;

def Vyre_HashRollingOp : Vyre_PortedOp<
    "hash.rolling", "hash::expandRolling",
    [Vyre_Input<"data", Vyre_I8, "The bytes to hash">,
     Vyre_ScalarInput<"window", I32, "The bytes in a window", false>,
     Vyre_ScalarInput<"base", I32, "By default, 257">], [],
    [Vyre_Output<"hashes", Vyre_I32, "One for each place that a window fits">]> {
  let summary = "The Rabin-Karp hash of every window of some bytes";
  let description = [{
    A window's hash is its bytes as the digits of a number in `base`, the first
    highest, modulo 2^32. The time does not depend on `window`. Scratch is a
    word for each byte.

    ```mlir
    %hashes = vyre.hash.rolling %data window(%size)
    ```
  }];
}
