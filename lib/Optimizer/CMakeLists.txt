add_vyre_library(VyreOptimizer PCH
  SOURCES
    Footprint.cpp
    FuseMaps.cpp
    RemoveDeadOutputs.cpp
    RemoveGuards.cpp
    RemoveZeroing.cpp
    UnrollLoops.cpp
    WidenAccesses.cpp
  LINK VyreTransforms VyreSchema)
