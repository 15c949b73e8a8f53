//===- Ops.td - Ciphers ------------------------------------*- tablegen -*-===//

include "vyre/Dialect/LibraryOp.td"

def Vyre_CryptoChaCha20Op : Vyre_PortedOp<
    "crypto.chacha20", "crypto::expandChaCha20",
    [Vyre_Input<"data", Vyre_I8, "Plain text or cipher text">,
     Vyre_Input<"key", Vyre_I8, "32 bytes">,
     Vyre_Input<"nonce", Vyre_I8, "12 bytes">,
     Vyre_ScalarInput<"counter", I32, "The first block's counter (default 0)">],
    [],
    [Vyre_Output<"bytes", Vyre_I8, "The data, encrypted or decrypted">]> {
  let summary = "Encrypts or decrypts with ChaCha20 (RFC 8439)";
  let description = [{
    The run fails with a message if the key or the nonce has another size, or if
    the counter would wrap. The op does not authenticate, and does not wipe the
    key from the device.

    ```mlir
    %cipher = vyre.crypto.chacha20 %plain, %key, %nonce counter(%one)
    ```
  }];
}
