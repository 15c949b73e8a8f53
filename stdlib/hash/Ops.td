//===- Ops.td - Hashes of messages -------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_HashXXHash64Op : Vyre_PortedOp<
    "hash.xxhash64", "hash::expandXXHash64",
    [Vyre_Input<"data", Vyre_I8, "One message, or the bytes of a batch">,
     Vyre_Input<"offsets", Vyre_I32, "The n + 1 bounds of a batch of n messages",
                /*optional=*/true>,
     Vyre_ScalarInput<"seed", I64, "The seed; by default, 0">],
    [],
    [Vyre_Output<"hash", Vyre_I64, "The digest of each message">]> {
  let summary = "Hashes one message or a batch with XXH64";
  let description = [{
    Without `offsets`, all of `data` is one message. With them, message `i` is
    the bytes from `offsets[i]` up to `offsets[i + 1]`, of any length and
    alignment. Offsets are clamped to `data`, a descending pair is an empty
    message, and fewer than two offsets are no message.

    XXH64 is serial within a message, so one message alone is faster on a CPU.
    In a batch, a message of up to 1 KiB takes one invocation, one of up to
    32 KiB takes four, and a longer one takes a workgroup. A batch needs 4 bytes
    of scratch for each message.

    ```mlir
    %one = vyre.hash.xxhash64 %data
    %each = vyre.hash.xxhash64 %data offsets(%offsets) seed(%seed)
    ```
  }];
}
