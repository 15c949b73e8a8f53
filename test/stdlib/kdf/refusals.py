# RUN: python3 %s
"""Parameters that no key can be derived with."""
from shell import refuses

refuses("--op kdf.hkdf --param length=8161", "'length' is at most 8160 with sha256")
refuses("--op kdf.hkdf --input key_offsets=0,0 --input info_offsets=0,0,0",
        "'key_offsets' and 'info_offsets' differ in length")
refuses("--op kdf.pbkdf2 --input salt= --param iterations=0", "'iterations' must be positive")
for param, phrase in [("passes=0", "'passes' must be positive"), ("lanes=0", "must be positive"),
                      ("memory=31", "8 KiB for each lane"), ("memory=4194304", "under 4 GiB"),
                      ("length=3", "from 4 to 65536")]:
    refuses(f"--op kdf.argon2id --input salt= --param {param}", phrase)
