add_vyre_library(VyreBlocks KERNELS
  SOURCES
    Blake.cpp
    BlockHash.cpp
    Chains.cpp
    Checksum.cpp
    Device.cpp
    Keccak.cpp
    LookBack.cpp
    MerkleDamgard.cpp
    Monoid.cpp
    Quads.cpp
    Rewrite.cpp
    Scan.cpp
    Segments.cpp
    Select.cpp
    Status.cpp
    Streams.cpp
    TableHashes.cpp
    Tiles.cpp
    XXHash3.cpp
  LINK VyreBuilder VyreSchema)
