add_vyre_library(VyreBlocks
  SOURCES
    Chains.cpp
    Device.cpp
    LookBack.cpp
    Monoid.cpp
    Scan.cpp
    Status.cpp
    Streams.cpp
    Tiles.cpp
  LINK VyreBuilder VyreSchema)
