//===- Ops.td - Key derivation -----------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

class Vyre_OffsetsOf<string input>
    : Vyre_Input<input # "_offsets", Vyre_Index,
                 "The n + 1 bounds that cut '" # input # "' for a batch of n", true>;

def Vyre_HmacAlgorithm : Vyre_Choice<
    "algorithm", ["sha256", "sha1", "sha224", "sha384", "sha512"], "HMAC's hash">;
def Vyre_Password : Vyre_Input<"password", Vyre_I8, "Any bytes">;
def Vyre_DerivedKeys : Vyre_Output<"bytes", Vyre_I8, "'length' bytes for each item">;

def Vyre_HkdfOp : Vyre_PortedOp<
    "kdf.hkdf", "kdf::expandHkdf",
    [Vyre_Input<"key", Vyre_I8, "The input keying material">,
     Vyre_Input<"salt", Vyre_I8, "By default, none", true>,
     Vyre_Input<"info", Vyre_I8, "What the key is for; by default, nothing", true>,
     Vyre_OffsetsOf<"key">, Vyre_OffsetsOf<"salt">, Vyre_OffsetsOf<"info">,
     Vyre_ScalarInput<"length", I32, "The bytes to derive; by default, those of a digest">],
    [Vyre_HmacAlgorithm], [Vyre_DerivedKeys]> {
  let summary = "Derives one key or a batch with HKDF (RFC 5869)";
  let description = [{
    It extracts and then expands. `length` is at most that of 255 digests.

    An input that has offsets is cut by them as for `vyre.hash.xxhash64`, and one that
    has none is shared by all items. With no offsets at all there is one item. The run
    fails with a message if two lists of offsets differ in length, or if the inputs have
    2 GiB or more.

    An item takes one invocation, so one alone is faster on a CPU. The op makes no
    promise against side channels, and does not wipe the device's memory.

    ```mlir
    %keys = vyre.kdf.hkdf %secret salt(%salt) info(%names) info_offsets(%bounds) length(%n)
    ```
  }];
}

def Vyre_Pbkdf2Op : Vyre_PortedOp<
    "kdf.pbkdf2", "kdf::expandPbkdf2",
    [Vyre_Password, Vyre_Input<"salt", Vyre_I8, "Any bytes">,
     Vyre_ScalarInput<"iterations", I32, "At least 1", false>,
     Vyre_OffsetsOf<"password">, Vyre_OffsetsOf<"salt">,
     Vyre_ScalarInput<"length", I32, "The bytes to derive; by default, those of a digest">],
    [Vyre_HmacAlgorithm], [Vyre_DerivedKeys]> {
  let summary = "Derives one key or a batch with PBKDF2 (RFC 8018)";
  let description = [{
    Batches and side channels are as for `vyre.kdf.hkdf`. Each digest of each key takes
    one invocation, so one password alone is much faster on a CPU. Every few thousand
    iterations take a submission.

    ```mlir
    %keys = vyre.kdf.pbkdf2 %passwords, %salt iterations(%n) password_offsets(%bounds)
    ```
  }];
}

def Vyre_Argon2idOp : Vyre_PortedOp<
    "kdf.argon2id", "kdf::expandArgon2id",
    [Vyre_Password, Vyre_Input<"salt", Vyre_I8, "Any bytes; RFC 9106 recommends 16">,
     Vyre_Input<"secret", Vyre_I8, "A key; by default, none", true>,
     Vyre_Input<"associated", Vyre_I8, "Associated data; by default, none", true>,
     Vyre_OffsetsOf<"password">, Vyre_OffsetsOf<"salt">,
     Vyre_OffsetsOf<"secret">, Vyre_OffsetsOf<"associated">,
     Vyre_ScalarInput<"memory", I32, "The KiB for each item; by default, 65,536">,
     Vyre_ScalarInput<"passes", I32, "At least 1; by default, 3">,
     Vyre_ScalarInput<"lanes", I32, "At least 1; by default, 4">,
     Vyre_ScalarInput<"length", I32, "The bytes to derive, from 4 to 65,536; by default, 32">,
     Vyre_ScalarInput<"batch_memory", I32,
                      "The KiB that a batch may fill at once; by default, 1,048,576">],
    [], [Vyre_DerivedKeys]> {
  let summary = "Derives one key or a batch with Argon2id (RFC 9106)";
  let description = [{
    Batches and side channels are as for `vyre.kdf.hkdf`. `memory` is at least 8 KiB for
    each lane, and must fit in one buffer.

    A lane takes a workgroup of 32, so one password alone is faster on a CPU. As many
    items as fit in `batch_memory` run at once, and the rest wait their turn. It changes
    only the speed; lower it if the device's largest buffer is under 1 GiB.

    ```mlir
    %tags = vyre.kdf.argon2id %passwords, %salts password_offsets(%a) salt_offsets(%b)
        memory(%kibibytes) passes(%two) lanes(%one)
    ```
  }];
}
