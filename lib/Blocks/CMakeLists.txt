add_vyre_library(VyreBlocks
  SOURCES
    Device.cpp
    LookBack.cpp
    Monoid.cpp
    Scan.cpp
    Tiles.cpp
  LINK VyreBuilder VyreSchema)
