add_vyre_library(VyreBlocks
  SOURCES
    Chains.cpp
    Device.cpp
    LookBack.cpp
    Monoid.cpp
    Quads.cpp
    Rewrite.cpp
    Scan.cpp
    Segments.cpp
    Select.cpp
    Status.cpp
    Streams.cpp
    Tiles.cpp
  LINK VyreBuilder VyreSchema)
